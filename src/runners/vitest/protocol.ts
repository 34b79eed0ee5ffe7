import type { Evaluation } from '../javascript/coverage.ts';
import type { TestName, Trace, UnitResult } from '../result-types.ts';
import type { Listing, RunRequest, ScreenRequest } from '../session-types.ts';

// Three kinds of process take part: tdd holds the session, the host holds Vitest, and Vitest's workers run the tests.

/** What the session asks of the host, whose two arguments are the checkout and the folder of the project's Vitest. */
export interface HostApi {
  open(setup: HostSetup): Promise<void>;
  update(changes: readonly PathChange[]): boolean;
  list(): Promise<Listing>;
  /** A host that is `spent` has shut Vitest down, and cannot be used again. */
  run(request: RunRequest): Promise<{ results: UnitResult[]; spent: boolean }>;
  related(paths: readonly string[]): Promise<string[]>;
  screen(request: ScreenRequest): Promise<(TestName | null)[]>;
}

/** Paths are absolute, except `dir`. */
export interface HostSetup {
  readonly dir: string;
  readonly args: readonly string[];
  /** The host may have started before the files that some of these come from were there. */
  readonly env: Readonly<Record<string, string>>;
  readonly preload: string;
  /** An empty folder that lasts as long as the host. */
  readonly temp: string;
  /** Where `tsc` notes what it has checked. It lasts as long as the checkout. */
  readonly typeRecord: string;
}

export interface PathChange {
  readonly path: string;
  /** The file was added or deleted. */
  readonly moved: boolean;
}

/** The variable that gives a worker its `WorkerSetup`, as JSON. */
export const WORKER_SETUP = 'TDD_VITEST_WORKER';

export interface WorkerSetup {
  readonly root: string;
  /** The current run's `Orders`, as JSON. */
  readonly ordersFile: string;
  /** Where workers write their records, one JSON file each. */
  readonly records: string;
}

export interface Orders {
  /** The absolute paths whose coverage is wanted. */
  readonly cover: readonly string[];
  /** See `RunRequest.shared`. */
  readonly shared: boolean;
}

/** A worker writes one as it starts on a test file, and another with `seen` once that has run. */
export interface WorkerRecord {
  readonly file: string;
  readonly project: string;
  readonly seen?: {
    readonly trace: Trace;
    /** See `UnitResult.tidy`. */
    readonly tidy: boolean;
    /** By absolute path. A source map may still be inside the code. */
    readonly evaluations: Readonly<Record<string, readonly Evaluation[]>>;
  };
}
