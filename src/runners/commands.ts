import type { Tree } from '../git/tree.ts';
import { stringsIn } from '../system/json.ts';
import type { Command } from '../system/process.ts';
import { offerManager } from './javascript/dependencies/build.ts';
import { fingerprint } from './javascript/dependencies/fingerprint.ts';
import { managerOf } from './javascript/dependencies/manager.ts';
import { scriptEnv } from './javascript/environment.ts';
import { manifestOf } from './javascript/harness.ts';
import { hasPackage, readPackage, workspaceRoot } from './javascript/packages.ts';
import type { Runner, Workspace } from './types.ts';

// Whatever a project's language, a command line in its policy may call the programs of its npm packages, as a script in
// package.json may. This is the one place where code that is not about JavaScript comes to know of them.

/** The part of a runner that installs those packages, where the project has any. */
export const commandPackages: Pick<Runner, 'manifest' | 'fingerprint' | 'provide'> = {
  manifest: manifestOf([]),
  fingerprint,
  async provide(project, workspace) {
    if (!hasPackage(workspace.tree, project.dir)) return;
    const { provide } = await import('./javascript/dependencies/provide.ts');
    await provide(project, { pretest: [], runnerPackage: undefined }, workspace);
  },
};

/** The environment of a command line, such as `prepare`, in the folder `dir` of a checkout. */
export async function commandEnv(dir: string, line: string, workspace: Workspace): Promise<Record<string, string>> {
  await offerManager(dir, line, workspace);
  return scriptEnv(dir, 'test', workspace);
}

/** The scripts in `dir` whose names match, called through the project's own package manager. */
export async function packageScripts(tree: Tree, dir: string, wanted: RegExp): Promise<Command[]> {
  if (!hasPackage(tree, dir)) return [];
  const scripts = stringsIn((await readPackage(tree, dir)).manifest['scripts']);
  const { name: manager } = await managerOf(tree, await workspaceRoot(tree, dir));
  const names = [...scripts.keys()].filter((name) => wanted.test(name));
  // `bun test` is Bun's own runner, and not the script.
  return names.map((name) => (name === 'test' && manager !== 'bun' ? [manager, name] : [manager, 'run', name]));
}
