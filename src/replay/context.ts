import type { Tree } from '../git/tree.ts';
import type { Project } from '../runners/types.ts';
import type { Cache } from './cache.ts';
import type { WorkerPool } from './pool.ts';

/** What the suites of one replay share. A suite is one project's tests. */
export interface SuiteContext {
  readonly cache: Cache;
  readonly workers: WorkerPool;
  readonly full: boolean;
  /** The tests of two checkouts share no file, so only the network can bring them together. */
  readonly checkoutsAreSealed: boolean;
  readonly timeoutSeconds: number;
  /** Source files whose coverage every run records, so that later trees can be selected by function. */
  readonly watched: Set<string>;
  readonly stats: { ran: number; reused: number };
  projects(tree: Tree): Promise<Project[]>;
}
