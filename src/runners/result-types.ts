import type { Span } from '../syntax/types.ts';

// What a run gives. Every path is relative to the root of the repository, with forward slashes.

export interface UnitResult {
  readonly unit: string;
  readonly files: readonly FileResult[];
  readonly trace: Trace;
  /** For each file of `cover` that the unit loaded. Undefined where the runner cannot measure it. */
  readonly coverage?: Readonly<Record<string, Coverage>>;
  /** From a runner that compiles: the files of `cover` that compiled, in the form in which other units use them. */
  readonly compiled?: readonly string[];
  /** From a runner that can let units share a process: this one's process holds nothing that another unit would see. */
  readonly tidy?: boolean;
  /** Set by the engine: it comes from such a shared process. */
  readonly shared?: boolean;
  readonly milliseconds: number;
}

export interface FileResult {
  readonly file: string;
  /** In the order of the source. Tests that a failure of the file kept from running are left out. */
  readonly tests: readonly TestResult[];
  /** The file did not load, a hook around its tests failed, the run was cut short, or an error went unhandled. */
  readonly failure?: Failure;
}

/** The titles of the enclosing suites, then the test's own. */
export type TestName = readonly string[];

export interface TestResult {
  readonly name: TestName;
  /** As the runner counts it: an expected failure that fails has passed. */
  readonly status: 'passed' | 'failed' | 'skipped';
  readonly failure?: Failure;
  /** Skipped, and in none of the runner's own counts: only the source shows it, since the build leaves it out. */
  readonly leftOut?: boolean;
  /** Why it was skipped, where the runner says. */
  readonly skipReason?: string;
  /** It passed only on one of the runner's own retries. */
  readonly retried?: boolean;
}

export interface Failure {
  /**
   * `missing`: a module, export, function or other symbol does not exist, at compile time or at run time.
   * `syntax`: a file does not parse. `exception`: anything else that was thrown, other compile errors included.
   */
  readonly kind: 'assertion' | 'exception' | 'missing' | 'syntax' | 'timeout';
  /** The runner's own words, without colour, stack frames or scratch paths. */
  readonly message: string;
  /** Of a file: its tests ran to their end, and the error came from work that one of them left running. */
  readonly unhandled?: boolean;
  /** Of a file: its run had to be stopped, so the runner said nothing. */
  readonly neverEnded?: boolean;
  /** The runner's diff or code frame, if the message lacks it. */
  readonly detail?: string;
  /** Where it was thrown, or the file that does not parse: the nearest place in the tree. */
  readonly file?: string;
  readonly line?: number;
}

/** What a result depends on. It holds for any tree in which these paths are the same. */
export interface Trace {
  /** Modules that were run. With coverage, a change inside a function that was never entered does not count. */
  readonly loads: readonly string[];
  /** Files that were read, compiled or looked for, found or not. The runner's config and snapshots belong here. */
  readonly reads: readonly string[];
  /**
   * Folders that were listed: a file added or deleted at any depth counts. The root is `'.'`. And modules whose members
   * a library may have listed: a function added or deleted counts.
   */
  readonly lists: readonly string[];
  /** The installed packages that were loaded or looked for, by name. With `*` among them, or no list, any may have been. */
  readonly packages?: readonly string[];
  /**
   * What else it may have read unseen. `data`: any file but code and prose, through a plugin. `tree`: any file, as when
   * it did not load or the runner cannot be traced. `subprocess`: the same, and coverage misses what the child ran.
   */
  readonly beyond: 'nothing' | 'data' | 'tree' | 'subprocess';
  /** Files and folders that the file system shows no program to have read. `beyond` leaves out edits to them. */
  readonly unread?: readonly string[];
}

/** Sorted spans of a file's text, as `Tree.text` gives it. Text in neither list is unknown. */
export interface Coverage {
  readonly ran: readonly Span[];
  readonly unrun: readonly Span[];
}
