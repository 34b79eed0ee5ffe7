import { coldRunner, foldersWith } from '../cold/define.ts';
import { exactPattern } from '../name-pattern.ts';
import { installedPackages, provideVendor } from './vendor.ts';

export const runner = coldRunner({
  name: 'phpunit',
  program: /^(php )?(\S*\/)?phpunit /,
  harness: /(^|\/)(phpunit(\.dist)?\.xml(\.dist)?|tests?\/bootstrap\.php)$/,
  version: ['php', '--version'],
  installed: installedPackages,

  async folders(tree) {
    const manifests = await Promise.all(
      foldersWith(tree, /^composer\.json$/).map(async (dir) => ({
        dir,
        text: (await tree.text(dir === '.' ? 'composer.json' : `${dir}/composer.json`)) ?? '',
      })),
    );
    const using = (name: string): string[] =>
      manifests.filter(({ text }) => text.includes(`"${name}"`)).map(({ dir }) => dir);
    // Pest reads PHPUnit's config, but PHPUnit cannot run its tests.
    return [...foldersWith(tree, /^phpunit(\.dist)?\.xml(\.dist)?$/), ...using('phpunit/phpunit')].filter(
      (dir) => !using('pestphp/pest').includes(dir),
    );
  },

  command: ({ settings }, only) => [
    'vendor/bin/phpunit',
    ...settings.args,
    ...(only ? ['--filter', `/${exactPattern(only.join('::')).slice(1)}/`] : []),
  ],
  provide: provideVendor,
  tool: async (project, workspace) => (await import('./tool.ts')).phpunitTool(project, workspace),
});
