import fs from 'node:fs';
import path from 'node:path';
import { readInside, writeInside } from '../../sandbox/files.ts';
import { remember, unique } from '../../system/collections.ts';
import { digest } from '../../system/digest.ts';
import { run } from '../../system/process.ts';
import { createScratch } from '../../system/scratch.ts';
import { borrowFiles } from '../borrow.ts';
import { launchForStreams, timeLimit } from '../launch.ts';
import { isWritable, markUsed } from '../store.ts';
import type { Workspace } from '../types.ts';
import type { Toolchain } from './toolchain.ts';
import type { GoProject } from './types.ts';

// Tests can write to Go's build cache, so each branch has its own. The standard library and the dependencies take most
// of a cold build, so they are compiled once, by a module of ours, into a cache that branches can only read.

/** A module that only imports packages. */
interface Seed {
  readonly imports: readonly string[];
  readonly files: Readonly<Record<string, string>>;
}

interface Imported {
  readonly name: string;
  /** Its module's path and version, as a go.mod gives them. Empty for the standard library. */
  readonly module: string;
}

/** The flags that change how the standard library is compiled, and that cannot name a program to run. */
const HARMLESS_FLAG = /^-(?:tags|race|msan|asan|trimpath)(?:=|$)/;

const seedings = new Map<string, Promise<void>>();

/** Gives the branch's build cache the compiled packages of others that the project is built from. */
export function seedBuildCache(project: GoProject, toolchain: Toolchain, workspace: Workspace): Promise<void> {
  const shared = sharedCache(toolchain, workspace);
  const key = digest(shared, toolchain.settings, workspace.buildCache, project);
  return remember(seedings, key, async () => {
    if (!isWritable(shared)) return;
    markUsed(path.dirname(shared));
    // What the branch comes to import later, it compiles for itself.
    const seeded = path.join(workspace.buildCache, `go-seeded-${key}`);
    if (readInside(seeded) === undefined) {
      const imported = await importedPackages(project, toolchain, workspace);
      const seeds = [standardSeed(imported), await dependencySeed(imported, project, workspace)];
      for (const seed of seeds) if (seed) await compileOnce(seed, project, toolchain, workspace);
      writeInside(seeded, '');
    }
    borrowFiles(shared, branchCache(toolchain, workspace), (name) => name.endsWith('.txt'));
  });
}

/** It holds links into one shared cache, and the sandbox shows only that one. So each release of Go has its own. */
export function branchCache({ settings }: Pick<Toolchain, 'settings'>, { buildCache }: Workspace): string {
  return path.join(buildCache, `go-${releaseOf(settings)}`);
}

export function sharedCache({ settings }: Pick<Toolchain, 'settings'>, { store }: Workspace): string {
  return path.join(store, 'go', releaseOf(settings), 'cache');
}

/** Go keys each entry by all else that decides it, so other flags or another module cache can share a folder. */
function releaseOf({ GOVERSION, GOROOT }: Toolchain['settings']): string {
  return digest(GOVERSION, GOROOT);
}

/** Those that another module may import. They bring the internal ones along. */
async function importedPackages(project: GoProject, { go, env }: Toolchain, workspace: Workspace): Promise<Imported[]> {
  const { buildFlags, patterns } = project.settings;
  const command = [
    go,
    'list',
    '-e',
    '-deps',
    '-test',
    '-f={{if .Standard}}{{.ImportPath}}{{else if .Module}}{{.ImportPath}} {{.Module.Path}} {{.Module.Version}}{{end}}',
    ...buildFlags,
    ...patterns,
  ];
  const limit = timeLimit(workspace.timeouts.run);
  const { stdout } = await launchForStreams(command, { project, workspace, limit, env });
  const isPublic = (name: string): boolean => /^[\w./~-]+$/.test(name) && !/\b(internal|cmd|vendor)\b/.test(name);
  return unique(stdout.split('\n'))
    .sort()
    .map((line) => line.split(' '))
    .flatMap(([name = '', ...module]) => (isPublic(name) ? { name, module: module.join(' ') } : []));
}

function standardSeed(imported: readonly Imported[]): Seed {
  const imports = imported.filter(({ name, module }) => module === '' && !name.includes('.')).map(({ name }) => name);
  return { imports, files: { 'go.mod': 'module seed\n\ngo 1.20\n' } };
}

/** Only the base chooses which modules are compiled into the shared cache. A branch compiles those that it adds. */
async function dependencySeed(
  imported: readonly Imported[],
  { dir }: GoProject,
  { base }: Workspace,
): Promise<Seed | undefined> {
  const [manifest, sums] = await Promise.all(['go.mod', 'go.sum'].map((name) => base.text(path.posix.join(dir, name))));
  if (manifest === undefined || sums === undefined) return undefined;
  const usesOwnFolders = manifest.includes('=>') || base.has(path.posix.join(dir, 'vendor/modules.txt'));
  const required = new Set(manifest.match(/\S+ v\d\S*/g));
  const imports = imported.filter(({ module }) => required.has(module)).map(({ name }) => name);
  return usesOwnFolders || imports.length === 0
    ? undefined
    : { imports, files: { 'go.mod': manifest, 'go.sum': sums } };
}

async function compileOnce(seed: Seed, project: GoProject, toolchain: Toolchain, workspace: Workspace): Promise<void> {
  const flags = project.settings.buildFlags.filter((flag) => HARMLESS_FLAG.test(flag));
  const receipt = path.join(sharedCache(toolchain, workspace), '..', digest(seed, flags, toolchain.settings));
  if (fs.existsSync(receipt)) return;
  if (await compile(seed, flags, toolchain, workspace)) fs.writeFileSync(receipt, '');
}

/** A failure only leaves the work to the branch's own build. */
async function compile(
  { imports, files }: Seed,
  flags: readonly string[],
  toolchain: Toolchain,
  workspace: Workspace,
): Promise<boolean> {
  const module = createScratch();
  fs.mkdirSync(path.join(module.path, 'tmp'));
  const lines = ['package seed', ...imports.map((name) => `import _ "${name}"`)];
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(module.path, name), text);
  fs.writeFileSync(path.join(module.path, 'seed_test.go'), lines.join('\n'));
  const { go, settings } = toolchain;
  const GOCACHE = sharedCache(toolchain, workspace);
  const read = [settings['GOROOT'] ?? go, settings['GOMODCACHE'] ?? []].flat();
  // With `-exec=true` the program is built and never started, so no dependency's code runs.
  const { code } = await run([go, 'test', '-count=1', '-cover', '-exec=true', ...flags], {
    sandbox: workspace.sandbox.forInstall({ read, write: [module.path, GOCACHE] }),
    cwd: module.path,
    // A branch can set the tests' variables, so none of those is given.
    env: {
      ...settings,
      GOCACHE,
      GOTOOLCHAIN: 'local',
      GOWORK: 'off',
      GOPROXY: 'off',
      PATH: process.env['PATH'],
      TMPDIR: path.join(module.path, 'tmp'),
    },
    timeoutSeconds: workspace.timeouts.install,
  });
  module.remove();
  return code === 0;
}
