import { posix } from 'node:path';
import { javascriptRunner } from '../javascript/define.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import { exactPattern } from '../name-pattern.ts';
import type { TestName } from '../result-types.ts';
import { bootSession, startSession } from './session.ts';

const RUN_COMMANDS = new Set(['run', 'watch', 'dev']);
const OTHER_COMMANDS = new Set(['bench', 'doctor', 'init', 'list', 'related', 'typecheck']);

export const runner = javascriptRunner({
  name: 'vitest',
  packageName: 'vitest',
  testModule: 'vitest',
  isTraced: true,
  configFile: /^vitest(\.[\w-]+)*\.(config|workspace|projects)(\.[\w-]+)*\.([cm]?[jt]s|json)$/,
  manifestKeys: [],
  argumentsIn([program, ...args]) {
    if (program !== 'vitest' || OTHER_COMMANDS.has(args[0] ?? '')) return undefined;
    return args.slice(RUN_COMMANDS.has(args[0] ?? '') ? 1 : 0);
  },
  command,
  start: startSession,
  boot: bootSession,
});

function command({ dir, settings }: JavaScriptProject, units: readonly string[] = [], only?: TestName): string[] {
  const files = units.filter((unit) => unit !== '.').map((unit) => posix.relative(`/${dir}`, `/${unit}`));
  // Versions join the titles of suites in different ways.
  const pattern = only?.map((title) => exactPattern(title).slice(1, -1)).join(' (> )?');
  const flags = settings.args.filter((arg) => !/^(--watch|-w|--ui)$/.test(arg));
  // The files come first, as a flag such as `--coverage` would take one for its value.
  return [
    'npx',
    '--no',
    '--',
    'vitest',
    'run',
    ...files,
    ...flags,
    ...(pattern === undefined ? [] : ['-t', `${pattern}$`]),
  ];
}
