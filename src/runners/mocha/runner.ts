import { javascriptRunner } from '../javascript/define.ts';
import { exactPattern } from '../name-pattern.ts';

export const runner = javascriptRunner({
  name: 'mocha',
  packageName: 'mocha',
  testModule: 'mocha',
  isTraced: true,
  configFile: /^(\.mocharc(\.\w+)*\.([cm]?js|jsonc?|ya?ml)|mocha\.opts)$/,
  manifestKeys: ['mocha'],
  argumentsIn: ([program = '', ...args]) => (/^_?mocha$/.test(program) ? args : undefined),

  command: ({ settings }, _units, only) => [
    'npx',
    '--no',
    '--',
    'mocha',
    ...settings.args,
    ...(only ? ['--grep', exactPattern(only.join(' '))] : []),
  ],
  start: async (project, workspace) => (await import('./tool.ts')).startSession(project, workspace),
});
