import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { readData } from '../../../git/data.ts';
import type { Tree } from '../../../git/tree.ts';
import { foldersOf } from '../../../system/folders.ts';
import { type Json, objectIn, stringsIn } from '../../../system/json.ts';
import { spellingsOf } from '../paths.ts';
import { RUNNER_MODULES } from './meanings.ts';

const TYPESCRIPT_CONFIG = /^[jt]sconfig(?:\.\w+)*\.json$/;

/** The files that an import names. Several, where an alias that only a bundler knows could mean any of them. */
export async function resolve(specifier: string, file: string, tree: Tree): Promise<string[]> {
  const from = specifier.replace(/\?.*$/, '');
  if (isBuiltin(from)) return [];
  const firstOf = (paths: readonly string[]): string[] =>
    paths
      .flatMap(spellingsOf)
      .filter((path) => tree.has(path))
      .slice(0, 1);
  if (/^\.\.?(?:\/|$)/.test(from)) {
    const named = posix.join(posix.dirname(file), from);
    return firstOf([...(await mainOf(named, tree)), named]);
  }
  if (from.startsWith('/')) return firstOf(foldersOf(file).map((folder) => posix.join(folder, from)));

  const mapped = await Promise.all(foldersOf(file).map((folder) => aliasesIn(tree, folder, from)));
  const found = firstOf(mapped.flat());
  if (found.length > 0 || (await isDeclared(from, file, tree))) return found;
  return byEnding(from, tree);
}

export async function shipsWithRunner(file: string, tree: Tree): Promise<boolean> {
  const [manifest = {}] = await manifestsOver(file, tree);
  return namesUnder(manifest, ['dependencies', 'peerDependencies']).some((name) => RUNNER_MODULES.test(name));
}

/** The entry point of a folder that is a package. */
async function mainOf(folder: string, tree: Tree): Promise<string[]> {
  const { main } = await manifestIn(tree, folder);
  return typeof main === 'string' ? [posix.join(folder, main)] : [];
}

/** Where the `imports` of a folder's package, and the `paths` of its TypeScript configs, send a name. */
async function aliasesIn(tree: Tree, folder: string, from: string): Promise<string[]> {
  const targets = mapThrough(objectIn((await manifestIn(tree, folder)).imports), from);
  for (const name of tree.list(folder).filter((one) => TYPESCRIPT_CONFIG.test(one))) {
    const config = objectIn(parse((await tree.text(posix.join(folder, name))) ?? ''));
    const { paths, baseUrl } = objectIn(config.compilerOptions);
    const base = typeof baseUrl === 'string' ? baseUrl : undefined;
    const mapped = [...mapThrough(objectIn(paths), from), ...(base === undefined ? [] : [from])];
    targets.push(...mapped.map((target) => posix.join(base ?? '.', target)));
  }
  return targets.map((target) => posix.join(folder, target));
}

function mapThrough(aliases: Json, from: string): string[] {
  return Object.entries(aliases).flatMap(([pattern, value]) => {
    const [head = '', tail] = pattern.split('*');
    if (tail === undefined ? from !== head : !from.startsWith(head) || !from.endsWith(tail)) return [];
    const rest = from.slice(head.length, from.length - (tail?.length ?? 0));
    return targetsIn(value).map((target) => target.replace('*', () => rest));
  });
}

function targetsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return (Array.isArray(value) ? value : Object.values(objectIn(value))).flatMap(targetsIn);
}

async function isDeclared(from: string, file: string, tree: Tree): Promise<boolean> {
  const fields = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
  const names = (await manifestsOver(file, tree)).flatMap((manifest) => namesUnder(manifest, fields));
  return names.some((name) => from === name || from.startsWith(`${name}/`));
}

/** `@fixtures/scores.json` by its whole path, or else by the name of the file, where that has an extension. */
function byEnding(from: string, tree: Tree): string[] {
  if (!/^[@~#$]/.test(from)) return [];
  const whole = from.replace(/^[@~#$]\/?/, '');
  const endings = [spellingsOf(whole), posix.extname(whole) ? [whole.slice(whole.indexOf('/') + 1)] : []];
  const paths = tree.paths();
  const matches = endings.map((some) => paths.filter((path) => some.some((one) => `/${path}`.endsWith(`/${one}`))));
  return matches.find((some) => some.length > 0) ?? [];
}

/** The nearest first. */
function manifestsOver(file: string, tree: Tree): Promise<Json[]> {
  const folders = foldersOf(file).filter((folder) => tree.has(posix.join(folder, 'package.json')));
  return Promise.all(folders.map((folder) => manifestIn(tree, folder)));
}

/** One that does not parse is the runner's to report, and maps nothing. */
function manifestIn(tree: Tree, folder: string): Promise<Json> {
  return readData(tree, posix.join(folder, 'package.json')).catch(() => ({}));
}

function namesUnder(manifest: Json, fields: readonly string[]): string[] {
  return fields.flatMap((field) => [...stringsIn(manifest[field]).keys()]);
}
