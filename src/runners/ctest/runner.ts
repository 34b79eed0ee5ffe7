import { isWithin } from '../../system/folders.ts';
import type { Tree } from '../../git/tree.ts';
import { digest } from '../../system/digest.ts';
import {
  type ColdProject,
  coldProjects,
  configureCold,
  foldersWith,
  foldersWithText,
  outermost,
  versionOf,
} from '../cold/project.ts';
import { defineRunner } from '../define.ts';
import { standingOf } from '../layout.ts';
import { exactPattern } from '../name-pattern.ts';
import { manifest } from './manifest.ts';

const ENABLES = /^\s*(enable_testing\s*\(|include\s*\(\s*CTest\s*\))/im;

export const runner = defineRunner<ColdProject>({
  name: 'ctest',
  configure: (settings) => configureCold('ctest', /^ctest /, settings),
  manifest,
  fingerprint: async (_project, host) =>
    digest(await versionOf(['cmake', '--version'], host), await versionOf(['c++', '--version'], host)),

  detect: async (tree) => coldProjects('ctest', await projectFolders(tree)),

  command: ({ settings }, _units, only) => [
    'ctest',
    '--test-dir',
    'build',
    ...settings.args,
    ...(only ? ['-R', exactPattern(only.join('.'))] : []),
  ],
  start: async (project, workspace) => (await import('./tool.ts')).startSession(project, workspace),
});

async function projectFolders(tree: Tree): Promise<string[]> {
  const enabling = await foldersWithText(tree, manifest.name, (text) => ENABLES.test(text));
  return outermost(foldersWith(tree, manifest.name)).filter((dir) =>
    enabling.some((inner) => isWithin(dir, inner) && standingOf(inner, false) !== 'sample'),
  );
}
