import { POLICY_FILE } from '../config/parse.ts';
import type { Repository } from '../git/repository.ts';
import type { Tree } from '../git/tree.ts';
import { readWorkingTree } from '../git/working-tree.ts';
import type { Project } from '../runners/types.ts';
import { TddError } from '../system/errors.ts';

/** The files on disk, since a new project has committed nothing. It may not ignore its dependencies yet either. */
export function filesOnDisk(repository: Repository): Promise<Tree> {
  return readWorkingTree(repository, (file) => !/(^|\/)(node_modules|\.?venv|target)\//.test(file));
}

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
