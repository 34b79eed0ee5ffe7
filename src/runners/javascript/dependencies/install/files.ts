import { posix } from 'node:path';
import { readData } from '../../../../git/data.ts';
import type { Tree } from '../../../../git/tree.ts';
import { digest } from '../../../../system/digest.ts';
import { isWithin, joinFolder } from '../../../../system/folders.ts';
import { objectIn, withoutKeys } from '../../../../system/json.ts';
import { DEPENDENCY_FIELDS, DESCRIPTIVE_FIELDS } from '../../packages.ts';
import { lockedIn } from '../lockfiles/read.ts';
import { isBerry, type Manager } from '../manager.ts';
import type { Needs } from '../needs.ts';

/** The contents of files, by their paths in the repository. */
export type Files = ReadonlyMap<string, Buffer>;

/** The project's own scripts need its source, so they run in each checkout. The rest would refuse this machine's tools. */
const LEFT_OUT = ['scripts', 'packageManager', 'engines', 'devEngines'];
/** They say what the project offers, or set up a tool. No package manager reads them. */
const NOT_FOR_INSTALLS = [
  'type',
  'main',
  'module',
  'browser',
  'types',
  'typings',
  'exports',
  'imports',
  'files',
  'sideEffects',
  'jest',
  'mocha',
  'ava',
  'c8',
  'nyc',
  'babel',
  'eslintConfig',
  'prettier',
  'lint-staged',
  'size-limit',
];
const SETTINGS = ['.npmrc', '.yarnrc', '.yarnrc.yml', 'bunfig.toml', '.pnpmfile.cjs', '.pnpmfile.mjs'];

/** The files that tell a manager where to fetch from, and the code that they have it run: a committed Yarn, plugins. */
export async function settingsFiles(tree: Tree, root: string): Promise<Files> {
  const { yarnPath, plugins } = await readData(tree, posix.join(root, '.yarnrc.yml'));
  const code = [yarnPath, ...[plugins ?? []].flat().map((plugin) => objectIn(plugin).path ?? plugin)];
  const names = [...SETTINGS, ...code.filter((name) => typeof name === 'string')];
  return filesIn(
    tree,
    names.map((name) => joinFolder(root, name)).filter((file) => isWithin('.', file)),
  );
}

/** The rest of what an install reads. None of it is the project's source, so the result serves other trees too. */
export async function packageFiles(tree: Tree, needs: Needs, manager: Manager): Promise<Files> {
  const files = await filesIn(tree, [...needs.inputs, workspaceFile(needs), manager.lockfile ?? []].flat());
  for (const { dir, manifest } of needs.packages) {
    const text = JSON.stringify(withoutKeys(manifest, LEFT_OUT), undefined, 2);
    files.set(posix.join(dir, 'package.json'), Buffer.from(text));
  }
  // Yarn takes the nearest folder with a lockfile for the project.
  if (isBerry(manager) && !manager.lockfile) files.set(posix.join(needs.root, 'yarn.lock'), Buffer.alloc(0));
  return files;
}

/** Names what an install of the tree would bring. A release, which changes only the project's own versions, keeps it. */
export async function installKey(tree: Tree, needs: Needs, manager: Manager): Promise<string> {
  const locked = await lockedIn(tree, manager);
  const opaque = [...needs.inputs, ...(await settingsFiles(tree, needs.root)).keys()];
  if (manager.lockfile && !locked) opaque.push(manager.lockfile);
  const irrelevant = [...LEFT_OUT, ...NOT_FOR_INSTALLS, ...DESCRIPTIVE_FIELDS, ...DEPENDENCY_FIELDS];
  const manifests = needs.packages.map(({ dir, manifest }) => {
    const linked = needs.links.filter(({ from }) => from === dir).map(({ name }) => name);
    const fetched = DEPENDENCY_FIELDS.map((field) => withoutKeys(objectIn(manifest[field]), linked));
    return [dir, withoutKeys(manifest, irrelevant), fetched];
  });
  return digest(
    manager,
    manifests,
    needs.links.map(({ from, name, to }) => [from, name, to.dir]),
    await readData(tree, workspaceFile(needs)),
    opaque.map((file) => [file, tree.entry(file)?.oid]),
    locked && [locked.settings, locked.imports, [...locked.packages].map(([key, { entry }]) => [key, entry])],
  );
}

export function workspaceFile({ root }: Pick<Needs, 'root'>): string {
  return posix.join(root, 'pnpm-workspace.yaml');
}

async function filesIn(tree: Tree, paths: readonly string[]): Promise<Map<string, Buffer>> {
  const files = new Map<string, Buffer>();
  for (const file of paths) {
    const bytes = await tree.bytes(file);
    if (bytes) files.set(file, bytes);
  }
  return files;
}
