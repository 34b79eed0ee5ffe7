import { posix } from 'node:path';
import type { Tree } from '../git/tree.ts';
import { languageOf, outlineOf } from '../syntax/index.ts';
import { resolve } from '../syntax/javascript/habits/resolve.ts';
import { codeWhere } from '../syntax/mentions.ts';
import type { Import } from '../syntax/types.ts';
import { foldersOf } from '../system/folders.ts';
import { moduleName } from './naming.ts';

/** The files that import `file`, of those that are `wanted`. */
export async function importersOf(tree: Tree, file: string, wanted: (file: string) => boolean): Promise<string[]> {
  const name = moduleWords(file).at(-1) ?? '';
  const importers: string[] = [];
  const isOther = (other: string): boolean => other !== file && wanted(other);
  for (const other of await codeWhere(tree, isOther, (text) => text.includes(name))) {
    const imports = (await outlineOf(tree, other))?.imports ?? [];
    const answers = await Promise.all(imports.map((one) => leadsTo(tree, other, one, file)));
    if (answers.includes(true)) importers.push(other);
  }
  return importers;
}

/** The files that an import's path may mean, the likeliest first. */
export async function modulesOf(tree: Tree, importer: string, from: string): Promise<string[]> {
  if (languageOf(importer)?.name === 'javascript') return resolve(from, importer, tree);
  if (importer.endsWith('.py')) return pythonModules(tree, importer, from);
  if (!importer.endsWith('.go') || !/^[^/]+\.[^/]+\//.test(from)) return [];
  const folders = from.split('/').map((_, at, words) => words.slice(at).join('/'));
  const folder = folders.find((one) => tree.hasFolder(one));
  return folder === undefined ? [] : goFilesIn(tree, folder);
}

/** The files of a package, less its tests. */
export function goFilesIn(tree: Tree, folder: string): string[] {
  const names = tree.list(folder).filter((name) => /(?<!_test)\.go$/.test(name));
  return names.map((name) => posix.join(folder, name));
}

/** A path with no leading dot starts at some folder above the importer that is no package. */
function pythonModules(tree: Tree, importer: string, from: string): string[] {
  const dots = /^\.*/.exec(from)?.[0].length ?? 0;
  const path = from.slice(dots).replaceAll('.', '/');
  const above = foldersOf(importer);
  const roots =
    dots > 0 ? above.slice(dots - 1, dots) : above.filter((one) => !tree.has(posix.join(one, '__init__.py')));
  const stems = roots.map((root) => posix.join(root, path));
  return stems.flatMap((stem) => [`${stem}/__init__.py`, `${stem}.py`]).filter((file) => tree.has(file));
}

async function leadsTo(tree: Tree, importer: string, { from, names }: Import, file: string): Promise<boolean> {
  if (languageOf(importer)?.name === 'javascript') {
    return (await resolve(from, importer, tree)).includes(file);
  }
  const target = moduleWords(file);
  const written = from.split(/[./:\\]+/).filter((word) => word !== '' && word !== 'crate');
  const isNeighbour = posix.dirname(importer) === posix.dirname(file);
  // `from shop import cart` may name the module `shop` or the module `shop.cart`.
  return [written, ...names.map((name) => [...written, name])].some((words) => {
    const shared = Math.min(words.length, target.length);
    const isWholePath = shared > 1 || isNeighbour || (shared === target.length && !from.startsWith('.'));
    return shared > 0 && isWholePath && words.slice(-shared).join() === target.slice(-shared).join();
  });
}

/** The path by which other code names a file. Go names the folder. */
function moduleWords(file: string): string[] {
  const folders = file.split('/').slice(0, -1);
  const standsForFolder = file.endsWith('.go') || moduleName(file) !== posix.parse(file).name;
  return standsForFolder ? folders : [...folders, moduleName(file)];
}
