import { posix } from 'node:path';
import { readData } from '../git/data.ts';
import type { Tree } from '../git/tree.ts';
import { belongsToTests, isTestName, listedIn } from '../model/paths.ts';
import { literally } from '../syntax/kit/names.ts';
import { codeWhere } from '../syntax/mentions.ts';
import { foldersOf } from '../system/folders.ts';
import type { Json } from '../system/json.ts';
import { importersOf } from './importers.ts';
import { hasManifest, projectOf } from '../runners/manifests.ts';

/** Folders at the top of a project, and what a report calls a file in one. */
const FOLDERS: readonly [RegExp, string][] = [
  [/^(?:scripts?|tools?|tooling|hack|ci|xtask|dev|devtools|misc)$/i, 'a script'],
  [/^_?(?:examples?|samples?|demos?|playgrounds?|sandbox)$/i, 'an example'],
  [/^(?:docs?|docs?[-_]\w+|documentation|website|site)$/i, 'part of the docs'],
  [/^(?:bench|benches|benchmarks?|perf|fuzz)$/i, 'a benchmark'],
];
const MIGRATION = /(?:^|\/)(?:migrations?|migrate|alembic)\/(?:.*\/)?(?:versions\/|v?\d|env\.py$)/i;
const LOOSE_SCRIPT =
  /^(?:[^/]+\.(?:sh|bash|zsh|ps1)|(?:build|release|publish|bench\w*|examples?|demo)\.(?:[cm]?[jt]s|py))$/;
const IN_NO_BUILD = /^\/\/go:build (?:ignore|mage|tools)\s*$/m;
const PYTHON_PACKAGE = /^__init__\.py$/;
const TOOL_CONFIG =
  /^(\..+|.+\.(config|conf)(\.\w+)?\.\w+|(gulp|grunt|danger)file\.\w+|setup\.py|build\.rs|noxfile\.py|manage\.py|.+\.gradle\.kts)$/i;

/** What a file of code is, where it is no part of the product: "a script". Undefined for the product's own code. */
export async function roleBesideProduct(tree: Tree, file: string): Promise<string | undefined> {
  if (file.endsWith('.go') && IN_NO_BUILD.test((await tree.text(file)) ?? '')) return 'a script';
  const role = await suggestedRole(tree, file);
  return role !== undefined && !(await isLoaded(tree, file, new Set([file]))) ? role : undefined;
}

/** Code that sets a tool up: in a dot folder at the root, or named as a config beside a manifest. */
export function isToolConfig(tree: Tree, file: string): boolean {
  const folder = posix.dirname(file);
  const isBesideManifest = folder === '.' || hasManifest(tree, folder);
  return file.startsWith('.') || (TOOL_CONFIG.test(posix.basename(file)) && isBesideManifest);
}

/** What the file's place says of it. */
async function suggestedRole(tree: Tree, file: string): Promise<string | undefined> {
  if (MIGRATION.test(file)) return 'a migration';
  if (LOOSE_SCRIPT.test(file) || (await isProgramAtRoot(tree, file))) return 'a script';
  const isAtTop = (folder: string): boolean => !folder.includes('/') || hasManifest(tree, posix.dirname(folder));
  for (const folder of foldersOf(file).slice(0, -1).filter(isAtTop)) {
    const role = FOLDERS.find(([name]) => name.test(posix.basename(folder)))?.[1];
    if (role !== undefined) return role;
  }
  return (await isUnpublished(tree, file)) ? 'not published' : undefined;
}

/** A file at the root that is made to be run by hand, and is not named as an application's start is. */
async function isProgramAtRoot(tree: Tree, file: string): Promise<boolean> {
  if (file.includes('/') || /^(?:_*main_*|index|app|cli|server|run|bot)\./.test(file)) return false;
  const hasOtherSource = tree.hasFolder('src') || tree.find(PYTHON_PACKAGE).some((one) => !belongsToTests(one));
  return hasOtherSource && /^#!|^if __name__ ==/m.test((await tree.text(file)) ?? '');
}

/** A package that ships its source as it is says in `files` which that is. One that ships a build does not. */
async function isUnpublished(tree: Tree, file: string): Promise<boolean> {
  const project = projectOf(tree, file);
  const { files, main, exports } = await packageIn(tree, project);
  if (!Array.isArray(files) || !/\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/.test(file)) return false;
  const entries = pathsIn([main, exports]).filter((entry) => /\.[cm]?js$/.test(entry));
  const isSource = (entry: string): boolean =>
    !/^(?:dist|build|out)\//.test(entry) && tree.has(posix.join(project, entry));
  const isListed = listedIn(pathsIn(files).filter((glob) => !glob.startsWith('!')));
  return entries.length > 0 && entries.every(isSource) && !isListed(posix.relative(project, file));
}

/** Whether the product or its tests use a file, at any remove. That outranks its path. */
async function isLoaded(tree: Tree, file: string, seen: Set<string>): Promise<boolean> {
  const hasOwnTests = file.endsWith('.go') && tree.list(posix.dirname(file)).some(isTestName);
  if (hasOwnTests || (await isEntry(tree, file)) || (await isNamedInString(tree, file))) return true;
  const mayLoad = (other: string): boolean => !seen.has(other) && !isToolConfig(tree, other);
  for (const importer of await importersOf(tree, file, mayLoad)) {
    if (belongsToTests(importer) || (await suggestedRole(tree, importer)) === undefined) return true;
    if (await isLoaded(tree, importer, seen.add(importer))) return true;
  }
  return false;
}

/** The manifest offers the file to users. */
async function isEntry(tree: Tree, file: string): Promise<boolean> {
  const project = projectOf(tree, file);
  if (project !== '.' && (await suggestedRole(tree, posix.join(project, '-'))) !== undefined) return false;
  const local = posix.relative(project, file);
  const { bin, main, exports } = await packageIn(tree, project);
  const python = (await tree.text(posix.join(project, 'pyproject.toml'))) ?? '';
  const module = local.replace(/\.py$/, '').replaceAll('/', '.');
  return pathsIn([bin, main, exports]).includes(local) || python.includes(`"${module}:`);
}

/** A test that starts the file as a program, or source that works out a path into its folder. */
async function isNamedInString(tree: Tree, file: string): Promise<boolean> {
  const byName = new RegExp(`['"\`/]${literally(posix.basename(file))}['"\` ]`);
  const byFolder = new RegExp(`\\.\\./${literally(posix.basename(posix.dirname(file)))}/(?:\\$\\{|['"] *\\+)`);
  const users = await codeWhere(
    tree,
    (other) => other !== file,
    (text) => byName.test(text) || byFolder.test(text),
  );
  for (const user of users) {
    const text = (await tree.text(user)) ?? '';
    const namesFolder = !file.includes('/') || text.includes(posix.basename(posix.dirname(file)));
    if (isTestName(user) ? namesFolder : byFolder.test(text) && !(await suggestedRole(tree, user))) return true;
  }
  return false;
}

/** One that does not parse is the runner's to report. */
function packageIn(tree: Tree, folder: string): Promise<Json> {
  return readData(tree, posix.join(folder, 'package.json')).catch(() => ({}));
}

function pathsIn(value: unknown): string[] {
  if (typeof value === 'string') return [posix.normalize(value)];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(pathsIn) : [];
}
