import { posix } from 'node:path';
import { isWithin } from '../../system/folders.ts';
import { coldRunner, foldersWith, outermost, versionOf } from '../cold/define.ts';
import { standingOf } from '../javascript/detect/layout.ts';
import { exactPattern } from '../name-pattern.ts';
import { manifest } from './manifest.ts';

const ENABLES = /^\s*(enable_testing\s*\(|include\s*\(\s*CTest\s*\))/im;

export const runner = coldRunner({
  name: 'ctest',
  program: /^ctest /,
  manifest,
  version: ['cmake', '--version'],
  installed: (_project, host) => versionOf(['c++', '--version'], host),

  async folders(tree) {
    const enabling = await Promise.all(
      tree
        .find(manifest.name)
        .map(async (file) => (ENABLES.test((await tree.text(file)) ?? '') ? [posix.dirname(file)] : [])),
    );
    return outermost(foldersWith(tree, manifest.name)).filter((dir) =>
      enabling.flat().some((inner) => isWithin(dir, inner) && standingOf(inner, false) !== 'sample'),
    );
  },

  command: ({ settings }, only) => [
    'ctest',
    '--test-dir',
    'build',
    ...settings.args,
    ...(only ? ['-R', exactPattern(only.join('.'))] : []),
  ],
  tool: async (project, workspace) => (await import('./tool.ts')).ctestTool(project, workspace),
});
