import type { ThrownError } from '../reports/thrown.ts';
import type { Script } from '../node-test/records.ts';
import type { TestResult, Trace } from '../result-types.ts';

// Paths are absolute here.

/** The variable that holds the `Task`, as JSON. */
export const TASK_VARIABLE = 'TDD_MOCHA';

export interface Task {
  readonly root: string;
  /** The folder of the package. */
  readonly mocha: string;
  /** The file that gets the `Report`. */
  readonly report: string;
  /** A file that holds, as JSON, the paths whose coverage is wanted. Without it, the files are only listed. */
  readonly cover?: string;
}

export interface Report {
  /** The files that Mocha collected. Undefined where it did not get that far. */
  readonly collected: readonly string[] | undefined;
  /** The modules that its options require, as they are written. */
  readonly required: readonly string[];
  /** What was thrown by one of those. */
  readonly setupError: ThrownError | undefined;
  readonly files: readonly FileReport[];
  /** `files` holds only those that stopped the run. */
  readonly stopped: boolean;
  readonly trace: Trace;
  readonly scripts: readonly Script[];
}

export interface FileReport {
  readonly file: string;
  readonly tests: readonly TestReport[];
  readonly error?: ThrownError | undefined;
}

export interface TestReport extends Omit<TestResult, 'failure'> {
  readonly error?: ThrownError;
}
