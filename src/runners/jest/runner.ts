import { posix } from 'node:path';
import { javascriptRunner } from '../javascript/define.ts';
import { installedVersion } from '../javascript/dependencies/installed.ts';
import { exactPattern } from '../name-pattern.ts';
import type { Runner } from '../types.ts';

const DECLARATIONS = /\.d\.[cm]?ts$/;
const INTERACTIVE = /^(--watch(All)?(=.*)?|-u|--update-?[sS]napshot)$/;

const general = javascriptRunner({
  name: 'jest',
  packageName: 'jest',
  testModule: '@jest/globals',
  configFile: /^jest([.-][\w-]+)*[.-](config|preset)(\.[\w-]+)*\.([cm]?[jt]s|json)$/,
  manifestKeys: ['jest'],

  argumentsIn: ([program, ...args]) => (program === 'jest' ? args : undefined),

  command({ dir, settings: { args, nodeArgs } }, units, only) {
    const paths = units?.includes('.') ? undefined : units?.map((unit) => posix.relative(`/${dir}`, `/${unit}`));
    return [
      'npx',
      '--no',
      ...(nodeArgs.length > 0 ? [`--node-options=${nodeArgs.join(' ')}`] : []),
      '--',
      'jest',
      // With exact paths, a pattern of the script's would be read as a path too.
      ...args.filter((arg, at) => !INTERACTIVE.test(arg) && !(paths && isPattern(args, at))),
      '--ci',
      '--coverage=false',
      ...(only ? [`--testNamePattern=${exactPattern(only.join(' '))}`] : []),
      ...(paths ? ['--runTestsByPath', ...paths] : []),
    ];
  },

  async start(project, workspace) {
    if (Number.parseInt(installedVersion(workspace.root, project.dir, 'jest')) < 29) {
      return (await import('./old.ts')).oldSession(project, workspace);
    }
    const { JestSession } = await import('./session.ts');
    return JestSession.start(project, workspace, runner.reaches);
  },
});

export const runner: Runner = {
  ...general,
  // ts-jest sees ambient types that no file imports.
  reaches: (change, trace, project) => DECLARATIONS.test(change.path) || general.reaches(change, trace, project),
};

/** Words before the first option are patterns. A later one may be an option's value. */
function isPattern(args: readonly string[], at: number): boolean {
  return !args.slice(0, at + 1).some((arg) => arg.startsWith('-'));
}
