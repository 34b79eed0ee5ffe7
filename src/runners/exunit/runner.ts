import { coldRunner, foldersWith, outermost } from '../cold/define.ts';

export const runner = coldRunner({
  name: 'exunit',
  program: /^mix test /,
  harness: /(^|\/)(test\/test_helper|config\/test)\.exs$/,
  manifest: { name: /^mix\.(exs|lock)$/, restoreHarness: (_path, _earlier, later) => later },
  version: ['elixir', '--version'],
  // An umbrella runs the tests of its apps.
  folders: (tree) => outermost(foldersWith(tree, /^mix\.exs$/)),
  command: ({ settings }, only) => [
    'mix',
    'test',
    ...settings.args,
    ...(only ? ['--only', `test:test ${only.slice(1).join(' ')}`] : []),
  ],
  tool: async (project, workspace) => (await import('./tool.ts')).exunitTool(project, workspace),
});
