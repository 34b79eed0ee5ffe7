import { POLICY_FILE } from '../config/parse.ts';
import type { Project } from '../runners/types.ts';
import { TddError } from '../system/errors.ts';

/** "vitest in web, and pytest". */
export function describeProjects(projects: readonly Project[]): string {
  const describe = ({ runner, dir }: Project): string =>
    `${runner === 'command' ? 'your command' : runner}${dir === '.' ? '' : ` in ${dir}`}`;
  return new Intl.ListFormat('en').format(projects.map(describe));
}

export function noRunner(): TddError {
  const example =
    '{ "framework": { "testCommand": "make test", "report": { "format": "junit", "path": "junit.xml" } } }';
  return new TddError(
    'No test runner was found.',
    `Add a test script that runs a known runner, or name the command in ${POLICY_FILE}: ${example}`,
  );
}
