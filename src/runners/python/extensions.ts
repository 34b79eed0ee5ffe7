import path from 'node:path';
import type { Tree } from '../../git/tree.ts';
import { run } from '../../system/process.ts';
import { inherited } from '../compiled/settings.ts';
import { requireSuccess } from '../launch.ts';
import type { Workspace } from '../types.ts';
import { environmentFor } from './environment.ts';
import { install } from './install/install.ts';
import { hostsIn } from './install/lockfile.ts';
import { subjectOf } from './install/plan.ts';
import { COMPILERS } from './install/settings.ts';
import type { Plan } from './install/types.ts';
import { packagesIn } from './project/packages.ts';
import { textsIn, tomlAt, valueAt } from './project/toml.ts';
import type { PythonProject } from './types.ts';

/** Compiles the extensions that setuptools would for an editable install, beside their source in the checkout. */
export async function buildExtensions(project: PythonProject, dir: string, workspace: Workspace): Promise<void> {
  const { tree, root, temp, timeouts } = workspace;
  const names = (await packagesIn(tree, [dir])).map(({ name }) => name);
  const { interpreter: base } = await environmentFor(project, names, workspace);
  const subject = await subjectOf(project, tree, base.release);
  const plan = await buildTools(tree, dir);
  const start = tree.has(path.posix.join(dir, 'setup.py')) ? ['setup.py'] : ['-c', 'import setuptools as s; s.setup()'];
  const aside = ['--build-temp', '--build-lib'].map((flag) => `${flag}=${path.join(temp, 'extensions')}`);

  const build = async (): Promise<void> => {
    const { python } = await install({ project, subject, plan, base, neighbours: [], framework: undefined }, workspace);
    const exit = await run([python, '-B', ...start, 'build_ext', '--inplace', '--force', ...aside], {
      sandbox: workspace.sandbox.with({ read: [...base.folders, path.resolve(python, '../..')] }),
      cwd: path.join(root, dir),
      env: { ...inherited(COMPILERS), ...workspace.env },
      timeoutSeconds: timeouts.install,
    });
    requireSuccess(
      { ...exit, output: exit.output.replaceAll(`${root}/`, '') },
      'Compiling the extensions of the project',
      "Install a compiler and Python's headers, and make the extensions compile on every commit, reds included.",
    );
  };
  await workspace.build({ name: JSON.stringify(['extensions', dir, base.python]), mayFail: true, run: build });
}

/** An environment of its own, with what the project says that its build needs. */
async function buildTools(tree: Tree, dir: string): Promise<Plan> {
  const declared = textsIn(valueAt(await tomlAt(tree, dir, 'pyproject.toml'), 'build-system.requires'));
  const wanted = declared.length > 0 ? declared : ['setuptools'];
  return {
    inputs: [],
    paths: [],
    hosts: hostsIn(wanted),
    needs: undefined,
    attempts: ({ base, venv, python }) => [
      {
        steps: [
          [base, '-m', 'venv', venv],
          [python, '-m', 'pip', 'install', '--no-input', '--', ...wanted],
        ],
      },
    ],
  };
}
