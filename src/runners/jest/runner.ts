import { posix } from 'node:path';
import { isTestName } from '../../model/paths.ts';
import { javascriptRunner } from '../javascript/define.ts';
import { installedVersion } from '../javascript/dependencies/installed.ts';
import { isTested } from '../javascript/versions.ts';
import { exactPattern } from '../name-pattern.ts';
import type { Runner } from '../types.ts';
import { isAmbient, TYPESCRIPT_FILE } from './ambient.ts';
import { LAUNCHERS } from './launchers.ts';

/** The host uses private members of Jest, which any release may change. */
const KEPT_WARM = { 29: [0, 7], 30: [0, 5] } as const;
const DECLARATIONS = /\.d\.[cm]?ts$/;
const INTERACTIVE = /^(--watch(All)?(=.*)?|-u|--update-?[sS]napshot)$/;

const general = javascriptRunner({
  name: 'jest',
  packageName: 'jest',
  testModule: '@jest/globals',
  isTraced: true,
  configFile: /^jest([.-][\w-]+)*[.-](config|preset)(\.[\w-]+)*\.([cm]?[jt]s|json)$/,
  manifestKeys: ['jest'],

  argumentsIn: ([program, ...args]) => (program === 'jest' ? args : undefined),

  launchers: Object.keys(LAUNCHERS),

  command({ dir, settings: { args, nodeArgs, launcher = 'jest' } }, units, only) {
    const paths = units?.includes('.') ? undefined : units?.map((unit) => posix.relative(`/${dir}`, `/${unit}`));
    return [
      'npx',
      '--no',
      ...(nodeArgs.length > 0 ? [`--node-options=${nodeArgs.join(' ')}`] : []),
      '--',
      ...launcher.split(' '),
      // With exact paths, a pattern of the script's would be read as a path too.
      ...args.filter((arg, at) => !INTERACTIVE.test(arg) && !(paths && isPattern(args, at))),
      '--ci',
      ...(launcher === 'jest' ? [] : ['--watchAll=false']),
      '--coverage=false',
      ...(only ? [`--testNamePattern=${exactPattern(only.join(' '))}`] : []),
      ...(paths ? ['--runTestsByPath', ...paths] : []),
    ];
  },

  async start(project, workspace) {
    const version = installedVersion(workspace.root, project.dir, 'jest');
    if (project.settings.launcher || (version !== '' && !isTested(version, KEPT_WARM))) {
      return (await import('./cold.ts')).coldSession(project, workspace);
    }
    const { JestSession } = await import('./session.ts');
    return JestSession.start(project, workspace, runner.reaches);
  },
});

export const runner: Runner = {
  ...general,
  // ts-jest sees ambient types that no file imports.
  reaches: (change, trace, project) => DECLARATIONS.test(change.path) || general.reaches(change, trace, project),
  async reachesByText(file, { packages = ['*'] }, later) {
    const mayCheckTypes = packages.includes('typescript') || packages.includes('*');
    const text = mayCheckTypes && TYPESCRIPT_FILE.test(file) && !isTestName(file) ? await later.text(file) : undefined;
    return text !== undefined && isAmbient(text);
  },
};

/** Words before the first option are patterns. A later one may be an option's value. */
function isPattern(args: readonly string[], at: number): boolean {
  return !args.slice(0, at + 1).some((arg) => arg.startsWith('-'));
}
