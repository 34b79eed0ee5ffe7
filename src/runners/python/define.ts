import { posix } from 'node:path';
import type { ProjectSettings } from '../../config/schema.ts';
import type { Change, Tree } from '../../git/tree.ts';
import { ancestors, isWithin } from '../../system/folders.ts';
import { wordsOf } from '../compiled/settings.ts';
import { defineRunner } from '../define.ts';
import { ignoringNewVersion } from '../own-version.ts';
import type { TestName, Trace } from '../result-types.ts';
import type { Project, Runner } from '../types.ts';
import { manifest } from './manifest.ts';
import { detectProjects, PYTEST_CONFIG, withScripts } from './project/detect.ts';
import { tomlAt, valueAt } from './project/toml.ts';
import type { Framework, PythonProject } from './types.ts';

/** These never run a setup.py. A backend of the project's own may. */
const OTHER_BACKEND = /^(?:flit|hatchling|poetry|pdm|uv_build)/;

type Settings = PythonProject['settings'];

/** What sets one Python runner apart from the others. */
export interface Definition {
  readonly name: Framework;
  /** For a policy that names the runner and gives no command, where none is detected. */
  readonly usualArgs: readonly string[];
  /** Undefined where the words of the policy's command do not start this runner. */
  settingsIn(words: readonly string[], tree: Tree, dir: string): Promise<Settings | undefined>;
  /** Python's arguments to run these files, which are given from the project's folder, or all. */
  argsFor(args: readonly string[], files: readonly string[], only: TestName): string[];
}

const newVersions = ignoringNewVersion(() => import('./versioning.ts'));

export function definePythonRunner(definition: Definition): Runner {
  const { name } = definition;
  return defineRunner<PythonProject>({
    name,
    detect: async (tree) => (await detectProjects(tree)).filter(({ runner }) => runner === name),
    configure: (settings, tree) => configure(definition, settings, tree),
    isHarness: (path) => PYTEST_CONFIG.test(posix.basename(path)),
    manifest,
    reaches,
    async harmless(changes, trace, project, earlier, later) {
      const { bumpsOfUnusedPackages } = await import('./unused-packages.ts');
      const { editsOfUnusedSettings } = await import('./unused-settings.ts');
      return [
        ...(await newVersions(changes, trace, project, earlier, later)),
        ...(await bumpsOfUnusedPackages(changes, trace, [earlier, later])),
        ...(await editsOfUnusedSettings(changes, trace, [earlier, later])),
      ];
    },
    fingerprint: async (project, host) => (await import('./environment.ts')).fingerprint(project, host),

    command(project, units = [], only = []) {
      const { args, python = 'python3' } = project.settings;
      const files = units.map((unit) => posix.relative(project.dir, unit));
      return [python, ...definition.argsFor(args, files, only)];
    },

    async provide(project, workspace) {
      const dir = await folderWithExtensions(workspace.tree, project.dir);
      if (dir !== undefined) await (await import('./extensions.ts')).buildExtensions(project, dir, workspace);
    },

    place: async (project, command, workspace) =>
      (await import('./place.ts')).placeCommand(project, command as string[], workspace),

    start: async (project, workspace) => (await import('./session.ts')).startSession(project, workspace),
  });
}

async function configure(
  { name, usualArgs, settingsIn }: Definition,
  { dir, testRunner, testCommand }: ProjectSettings,
  tree: Tree,
): Promise<PythonProject | undefined> {
  const words = testCommand === undefined ? undefined : wordsOf(testCommand);
  const settings = words && (await settingsIn(words, tree, dir));
  if (settings) return withScripts({ runner: name, dir, settings }, tree);
  if (testRunner !== name) return undefined;
  const detected = (await detectProjects(tree)).find((project) => project.runner === name && project.dir === dir);
  return detected ?? withScripts({ runner: name, dir, settings: { args: usualArgs } }, tree);
}

/** The nearest folder, from the project's up, in which setuptools is told to compile something. */
async function folderWithExtensions(tree: Tree, projectDir: string): Promise<string | undefined> {
  for (const dir of ancestors(projectDir)) {
    const texts = await Promise.all(['setup.py', 'pyproject.toml'].map((name) => tree.text(posix.join(dir, name))));
    if (!/\bext[_-]modules\b/.test(texts.join('\n'))) continue;
    const backend = valueAt(await tomlAt(tree, dir, 'pyproject.toml'), 'build-system.build-backend');
    return OTHER_BACKEND.test(String(backend)) ? undefined : dir;
  }
  return undefined;
}

function reaches({ path, before, after }: Change, { loads, reads }: Trace, { dir }: Project): boolean {
  const [folder, name] = [posix.dirname(path), posix.basename(path)];
  if (posix.basename(folder) === 'requirements') return true;
  if (PYTEST_CONFIG.test(name) || manifest.name.test(name) || name === 'setup.py') {
    // Another member of a workspace has its version and its source folders there.
    return isWithin(dir, folder) || [dir, ...loads].some((file) => isWithin(folder, file));
  }
  if ((before && after) || !name.endsWith('.py')) return false;
  if (name === 'conftest.py' || name === '__init__.py')
    return [...loads, ...reads].some((file) => isWithin(folder, file));
  // A trace names each module that an import looked for, without its extension.
  return reads.includes(path.slice(0, -'.py'.length));
}
