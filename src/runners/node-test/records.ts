import type { Profiler } from 'node:inspector';
import type { ThrownError } from '../reports/thrown.ts';
import type { Trace } from '../result-types.ts';

/** The variable that holds a test process's `Task`, as JSON. */
export const TASK_VARIABLE = 'TDD_NODE_TEST';

export interface Task {
  readonly root: string;
  /** The file that gets a `ProcessRecord` on each line. */
  readonly report: string;
  /** A file that holds, as JSON, the absolute paths whose coverage is wanted. */
  readonly cover: string | undefined;
  /** The modules that Node loads first, and its other options from the environment. */
  readonly preloads: string;
}

/** A test or a suite has ended. Those inside it come first. */
export interface EndRecord {
  readonly type: 'end';
  /** Empty for the file's own hooks. */
  readonly name: readonly string[];
  readonly suite: boolean;
  /** It is skipped or marked as to do. */
  readonly marked: boolean;
  readonly error?: ThrownError;
  /** Node's word for the way in which it failed, and its message. */
  readonly failureType?: string;
  readonly reason?: string;
}

export interface Script {
  readonly file: string;
  readonly functions: readonly Profiler.FunctionCoverage[];
  /** What V8 compiled, where that may not be the file's own text. */
  readonly code?: string;
}

export type ProcessRecord =
  | EndRecord
  | { readonly type: 'start'; readonly name: readonly string[] }
  | { readonly type: 'uncaught'; readonly error: ThrownError }
  /** An error that belongs to no running test. */
  | { readonly type: 'stray'; readonly message: string }
  /** Every test has been reported. */
  | { readonly type: 'finished' }
  /** `process.exit` was called while tests may have been left. */
  | { readonly type: 'cut'; readonly stack: string }
  | { readonly type: 'trace'; readonly trace: Trace }
  | { readonly type: 'exit'; readonly scripts: readonly Script[] };

export type Write = (record: ProcessRecord) => void;
