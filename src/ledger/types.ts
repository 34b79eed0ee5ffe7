import type { Tree } from '../git/tree.ts';
import type { Outcomes } from '../replay/outcomes.ts';
import type { Failure, TestName } from '../runners/result-types.ts';
import type { TestCase } from '../syntax/types.ts';

/** `hidden`: its file did not load, or the run was cut short. `absent`: it is in the tree, and the runner passed it by. */
export type Outcome = 'passed' | 'failed' | 'skipped' | 'hidden' | 'absent';

/** A test's outcome on one tree. */
export interface TestRun {
  /** The tree that was run. For a marked red, it has the marker off. */
  readonly tree: Tree;
  readonly file: string;
  /** Empty for a failure of the file that no test of its own stands for. */
  readonly name: TestName;
  /** Which of the file's tests with this name it is, from 0. */
  readonly nth: number;
  /** Its source, where the syntax shows it. The rows of a table share one. */
  readonly case: TestCase | undefined;
  readonly outcome: Outcome;
  readonly failure?: Failure | undefined;
  /** Its file had an unhandled error on this tree. */
  readonly besideUnhandled?: boolean | undefined;
  /** It is a marked red, and the outcome is that with the marker off. */
  readonly marked?: boolean;
  /** It ran with the whole suite, in the processes and the order of the project's own command. */
  readonly whole?: boolean;
  /** The same tree with the other tests of its file emptied, where that is what was run. */
  readonly alone?: Tree;
}

/** A run, with what the commits up to it have shown. */
export interface Test extends TestRun {
  /** The same for as long as it is the same test. */
  readonly id: string;
  /** Its outcome when the runner last reported it. */
  readonly lastSeen: 'passed' | 'failed' | 'skipped' | undefined;
  readonly open?: Opening | undefined;
  /** The commit that last closed it, and what that closed. */
  readonly closedBy?: { readonly commit: string; readonly opening: Opening } | undefined;
  readonly flaky?: boolean;
}

export interface Opening {
  readonly cause: 'red' | 'regression' | 'base';
  /** Null at the base. */
  readonly commit: string | null;
  /** The latest tree on which it was open with the source as it was at the opening. */
  readonly source: Tree;
  /** Source has changed, beyond stubs, while it was open. */
  readonly sourceChanged: boolean;
  /** The blob of its file at the latest red in that file. */
  readonly fileAtRed: string | undefined;
}

/** The tests of one tree. */
export interface Ledger {
  readonly outcomes: Outcomes;
  /** The files that have mattered so far. Any other is as it was at the base, and `testsIn` reads it on demand. */
  readonly files: ReadonlyMap<string, readonly Test[]>;
  /** Reds that a merge dropped while they were open, and that have not come back. */
  readonly lost: readonly Test[];
  /** The ids of open reds that a commit deleted. That commit answers for them, and no merge that brings it in. */
  readonly deleted: readonly string[];
}

/** What became of one test in one commit. `fixed`: it was open, and passes; whether that earns credit is for the probes. */
export type Event = 'added' | 'opened' | 'fixed' | 'regressed' | 'disabled' | 'removed' | 'kept';

export interface Transition {
  readonly event: Event;
  readonly before: Test | undefined;
  readonly after: Test | undefined;
  /** The commit edits the test, or support that it uses. */
  readonly edited: boolean;
}
