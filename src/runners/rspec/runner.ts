import { coldRunner, foldersWith } from '../cold/define.ts';
import { gemsOf } from './gems.ts';

export const runner = coldRunner({
  name: 'rspec',
  program: /^(bundle exec )?(bin\/)?rspec /,
  harness: /(^|\/)(\.rspec|spec\/(spec|rails)_helper\.rb)$/,
  version: ['ruby', '--version'],
  installed: gemsOf,

  folders: (tree) => [
    ...foldersWith(tree, /^\.rspec$/),
    ...tree.find(/_spec\.rb$/).flatMap((file) => {
      const [found, dir = '.'] = /^(?:(.+?)\/)??spec\//.exec(file) ?? [];
      return found ? dir : [];
    }),
  ],

  command: ({ settings }, only) => [
    'rspec',
    ...settings.args,
    ...(only?.at(-1) ? ['--example', only.at(-1) ?? ''] : []),
  ],
  tool: async (project, workspace) => (await import('./tool.ts')).rspecTool(project, workspace),
});
