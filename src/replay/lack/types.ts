import type { Tree } from '../../git/tree.ts';
import type { Failure, TestName } from '../../runners/result-types.ts';
import type { UnitOutcome } from '../outcomes.ts';
import type { Replay } from '../replay.ts';

/** Something that tests need and a checkout does not have. No commit is to blame for it. */
export interface Lack {
  readonly kind: 'package' | 'submodule' | 'ignored-file' | 'lfs' | 'denied-path' | 'variable';
  /** The package, the path or the variable. */
  readonly name: string;
  /** Whole sentences, as a `TddError` takes them. */
  readonly cause: string;
  readonly remedy: string;
  readonly tests: readonly AffectedTest[];
}

export interface AffectedTest {
  readonly file: string;
  /** Undefined where the file failed as a whole. */
  readonly name: TestName | undefined;
  readonly status: 'failed' | 'skipped';
}

/** A test or a file that did not pass. */
export interface Unpassed extends AffectedTest {
  readonly unit: UnitOutcome;
  readonly failure: Failure | undefined;
  /** What the runner said of it. It may be empty. */
  readonly text: string;
}

export interface Search {
  readonly replay: Replay;
  readonly tree: Tree;
  readonly base: Tree | undefined;
  readonly unpassed: readonly Unpassed[];
}
