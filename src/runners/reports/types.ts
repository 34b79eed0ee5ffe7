import type { TestResult } from '../result-types.ts';

/** What a JUnit or TAP report says, before it is matched with the files of a tree. */
export interface Report {
  readonly cases: readonly ReportedCase[];
  /** Why the run seems to have been cut short. */
  readonly incomplete?: string;
  /** The test that was running when that happened. */
  readonly running?: Heading;
}

export interface ReportedCase {
  /** The names of the enclosing suites. One may be a file or a class. */
  readonly suites: readonly string[];
  /** Undefined where a suite failed outside its tests. */
  readonly title: string | undefined;
  readonly status: TestResult['status'];
  readonly retried?: boolean;
  readonly error?: ReportedError;
  /** What a failed test printed. */
  readonly output?: string;
  /** As written: absolute, or from the runner's folder. */
  readonly file?: string;
  readonly className?: string;
  readonly heading?: Heading;
}

/** A comment in which a TAP tool names a test, and then reports each assertion. The cases below it share one object. */
export interface Heading {
  readonly title: string;
}

export interface ReportedError {
  /** The class of what was thrown, if the report names it. */
  readonly type: string;
  readonly message: string;
  /** The stack, the diff, and whatever else came with it. */
  readonly text: string;
  /** The kind of failure that the report's structure implies, for a message that does not tell. */
  readonly presumed: 'assertion' | 'exception';
}
