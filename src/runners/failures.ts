import { TddError } from '../system/errors.ts';
import type { Trace } from './result-types.ts';
import type { Project } from './types.ts';

/** The trace of a result that may depend on any file. */
export const WHOLE_TREE: Trace = { loads: [], reads: [], lists: [], beyond: 'tree' };

/** A run passed its time limit. A probe may expect that: a seeded fault can loop for ever. */
export class RunTimeout extends TddError {
  constructor(project: Project, seconds: number, output?: string) {
    super(
      `${describeProject(project)} did not finish within ${seconds} seconds.`,
      'Find the test that hangs, or raise `timeouts.run` in .tdd.config.json.',
      output,
    );
  }
}

export function runnerCrashed(project: Project, output: string): TddError {
  return new TddError(
    `${describeProject(project)} stopped without a report.`,
    'Check out that commit, run its tests, and mend what the runner reports.',
    output,
  );
}

/** A crash says nothing of the code, so it is neither a red nor a pass. */
export function compilerCrashed(project: Project, output: string): TddError {
  return new TddError(
    `The compiler of ${describeProject(project)} crashed or could not start, so the tests did not run.`,
    'Check out that commit, build its tests, and mend what the compiler reports. It may need more memory or another version.',
    output,
  );
}

export function runnerMissing(project: Project, remedy: string, output?: string): TddError {
  return new TddError(`${describeProject(project)} is not installed.`, remedy, output);
}

export function describeProject({ runner, dir }: Project): string {
  return dir === '.' ? runner : `${runner} (in ${dir})`;
}
