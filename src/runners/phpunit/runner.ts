import type { Tree } from '../../git/tree.ts';
import { digest } from '../../system/digest.ts';
import {
  type ColdProject,
  coldProjects,
  configureCold,
  foldersWith,
  foldersWithText,
  versionOf,
} from '../cold/project.ts';
import { defineRunner } from '../define.ts';
import { exactPattern } from '../name-pattern.ts';
import { installedPackages, provideVendor } from './vendor.ts';

const MANIFEST = /^composer\.json$/;

export const runner = defineRunner<ColdProject>({
  name: 'phpunit',
  configure: (settings) => configureCold('phpunit', /^(php )?(\S*\/)?phpunit /, settings),
  isHarness: (path) => /(^|\/)(phpunit(\.dist)?\.xml(\.dist)?|tests?\/bootstrap\.php)$/.test(path),
  fingerprint: async (project, host) =>
    digest(await versionOf(['php', '--version'], host), installedPackages(project, host)),

  detect: async (tree) => coldProjects('phpunit', await projectFolders(tree)),

  command: ({ settings }, _units, only) => [
    'vendor/bin/phpunit',
    ...settings.args,
    ...(only ? ['--filter', `/${exactPattern(only.join('::')).slice(1)}/`] : []),
  ],
  provide: provideVendor,
  start: async (project, workspace) => (await import('./tool.ts')).startSession(project, workspace),
});

async function projectFolders(tree: Tree): Promise<string[]> {
  const using = (name: string): Promise<string[]> =>
    foldersWithText(tree, MANIFEST, (text) => text.includes(`"${name}"`));
  const dirs = [...foldersWith(tree, /^phpunit(\.dist)?\.xml(\.dist)?$/), ...(await using('phpunit/phpunit'))];
  // Pest reads PHPUnit's config, but PHPUnit cannot run its tests.
  const pest = await using('pestphp/pest');
  return dirs.filter((dir) => !pest.includes(dir));
}
