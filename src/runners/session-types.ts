import type { Change } from '../git/tree.ts';
import type { FileResult, TestName, Trace, UnitResult } from './result-types.ts';

// What the engine asks of a runner that has started. Every path is relative to the root of the repository.

/** A runner in a checkout, warm where it can be. Calls never overlap. */
export interface Session {
  /**
   * Another tree has been laid. Resolves false where the session cannot go on, as after a change to the runner's
   * config; the engine then starts a new one.
   */
  update(changes: readonly Change[]): Promise<boolean>;
  list(): Promise<Listing>;
  /** One result for each unit. Throws a `TddError` where the runner crashes, or a `RunTimeout`. */
  run(request: RunRequest): Promise<UnitResult[]>;
  /**
   * Builds the code that the project's own command builds and no test needs, such as a program or an example. It gives
   * a failed file for each part that does not compile.
   */
  buildUntested?(): Promise<FileResult[]>;
  /** The units that reach these files by the import graph. Only hooks use it, until there are traces. */
  related?(paths: readonly string[]): Promise<string[]>;
  /**
   * Tries many faults in one warm worker. It gives the name of a test that surely notices each, and null for any that
   * needs a run of its own.
   */
  screen?(request: ScreenRequest): Promise<(TestName | null)[]>;
  /** Also after a failure. It never throws. */
  close(): Promise<void>;
}

export interface Listing {
  /** A unit is the least that the runner runs: a test file, a package, or `'.'` for everything. */
  readonly units: readonly Unit[];
  /** Setup files and what the config imports. */
  readonly harness: readonly string[];
  /** The project runs one unit at a time, so two checkouts must not run it at once. */
  readonly serial: boolean;
  /**
   * The project's own command runs several units in one process, while an ordinary run keeps them apart. Only then is
   * a run ever asked to be `whole`.
   */
  readonly sharesProcess?: boolean;
  /** The project's own command runs one unit after another, so two of them may share a database. */
  readonly takesTurns?: boolean;
  /** There is code for `Session.buildUntested` to build. */
  readonly hasUntested?: boolean;
  /** A run keeps to one core, so a long one is better shared among checkouts. */
  readonly oneCore?: boolean;
  /** What the listing depends on, besides the names of the files in the tree. */
  readonly trace: Trace;
}

export interface Unit {
  readonly id: string;
  /** The files that hold its tests, as far as is known before a run. */
  readonly files: readonly string[];
}

export interface RunRequest {
  readonly units: readonly string[];
  /** Source files whose coverage is wanted. */
  readonly cover: ReadonlySet<string>;
  /** The run may stop at the first failure, and leave out the results of later units. */
  readonly bail: boolean;
  /**
   * `units` are all that were listed. Run them as the project's own command does: in the same processes and the same
   * order. The results serve this tree alone, so they need no coverage, and `WHOLE_TREE` will do for a trace.
   */
  readonly whole?: boolean;
  /** Each of `units` has been `tidy`, so they may share a process. Each result says whether that process still is. */
  readonly shared?: boolean;
  readonly timeoutSeconds: number;
}

export interface ScreenRequest {
  /** It passes on the tree that is laid. */
  readonly unit: string;
  readonly file: string;
  /** Versions of the file, with one fault each. */
  readonly texts: readonly string[];
}
