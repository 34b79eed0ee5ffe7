import { digest } from '../../system/digest.ts';
import { versionOf } from '../cold/project.ts';
import { javascriptRunner } from '../javascript/define.ts';
import { exactPattern } from '../name-pattern.ts';
import type { Runner } from '../types.ts';

const plain = javascriptRunner({
  name: 'bun',
  packageName: undefined,
  testModule: 'bun:test',
  // A bunfig.toml may only configure the package manager, so it must not count as a sign of this runner.
  configFile: /(?!)/,
  manifestKeys: [],
  argumentsIn: ([program, action, ...args]) => (program === 'bun' && action === 'test' ? args : undefined),
  command: ({ settings }, _units, only) => [
    'bun',
    'test',
    ...settings.args,
    ...(only ? ['-t', exactPattern(only.join(' '))] : []),
  ],
  start: async (project, workspace) => (await import('./tool.ts')).startSession(project, workspace),
});

export const runner: Runner = {
  ...plain,
  isHarness: (path) => /(^|\/)bunfig\.toml$/.test(path),
  fingerprint: async (project, host) =>
    digest(await plain.fingerprint(project, host), await versionOf(['bun', '--version'], host)),
};
