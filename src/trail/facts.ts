import type { Policy } from '../config/schema.ts';
import type { Tree } from '../git/tree.ts';
import type { Place } from '../history/places.ts';
import type { SupportCheck } from '../probes/dropped.ts';
import type { Following } from '../proofs/same-values.ts';
import type { Check } from '../syntax/types.ts';
import { changesProduct, type Edits } from '../history/edits.ts';
import type { Revision } from '../history/revision.ts';
import type { Ledger, TestRun, Test, Transition } from '../ledger/types.ts';
import type { RangeOptions } from '../model/options.ts';
import type { Claim, Difference, Phase, Report, UnprovenLines } from '../model/report.ts';
import type { Level, RuleId } from '../model/rule-ids.ts';

/** All that was recorded of a range. Rules are functions of it. */
export interface Trail {
  readonly policy: Policy;
  readonly levels: Readonly<Record<RuleId, Level>>;
  readonly options: RangeOptions;
  /** The tip of the base, or the empty tree. */
  readonly base: Tree;
  /** The commits under judgement, parents first. */
  readonly commits: readonly CommitFacts[];
  readonly head: CommitFacts;
  /** The work is offered as finished, so the rules about the head apply. */
  readonly finished: boolean;
  /** In a commit hook: the only test files that were replayed. Give it to `Replay.outcomes` as `files`. */
  readonly scope: readonly string[] | undefined;
  /** A commit may hold both a test and its code. */
  readonly squashes: boolean;
  /** Tests whose two runs of one tree disagreed, by label. */
  readonly flaky: ReadonlyMap<string, TestRun>;
  readonly brokenLater: readonly BrokenLater[];
  readonly setAside: readonly SetAside[];
}

/** A version of a test that a commit gave up while it still passed, and that fails at the head. */
export interface BrokenLater {
  readonly commit: CommitFacts;
  readonly move: Transition & { readonly before: Test };
  readonly atHead: TestRun;
  /** The first later commit on whose source it fails, and how. */
  readonly brokenBy: CommitFacts;
  readonly there: TestRun;
  /** How the version that took its place follows the source of that commit. */
  readonly follows: Following | undefined;
  /** Where a red rewrote its heir: how the checks that were dropped fail at the head by themselves, if they do. */
  readonly droppedAlone: TestRun | undefined;
}

/** A passing test that one side of a merge wrote, and that the merge does not hold as it was written. */
export interface SetAside {
  readonly commit: CommitFacts;
  /** As it ran on that side. */
  readonly test: Test;
  /** That side's version, on the merged source. */
  readonly run: TestRun;
  /** `deleted`: no test has its name any more. `adapted`: it has the same values, and follows an interface. */
  readonly fate: 'deleted' | 'adapted' | 'rewritten';
  /** The other side, whose source it now meets, is work under judgement and not the base's. */
  readonly meetsBranch: boolean;
}

/** What is known of source that changed with no test to ask for it. */
export interface SourceEvidence {
  /** The first that holds. In a green or a red, only `difference` and `not-compared` are looked for. */
  readonly shows: 'same-program' | 'wiring' | 'difference' | 'not-executed' | 'not-compared' | 'no-difference';
  readonly differences: readonly Difference[];
  /** What neither a test nor the comparison executes. */
  readonly unexecuted: readonly Place[];
  /** Among those is a new branch: one that makes a difference, or a decision that the earlier code did not make. */
  readonly addsUntakenBranch: boolean;
  /** Why some of it cannot be compared. */
  readonly obstacle: string | undefined;
  /** Why it is not known whether tests execute some of it. */
  readonly doubt: string | undefined;
  /** In a green: the changes to existing code that no test needs. */
  readonly unneeded: readonly Omit<UnprovenLines, 'commit'>[];
}

export interface CommitFacts extends Revision, Probed {
  readonly claim: Claim | null;
  readonly phase: Phase;
  /** The phase of its own edits. Only a merge has another `phase`. */
  readonly editPhase: Phase;
  /** The commit that it exactly undoes. */
  readonly reverts: string | undefined;
  /** The first parent, where that was replayed as a commit. */
  readonly parent: CommitFacts | undefined;
  /** From the parent, or from the automatic merge. */
  readonly edits: Edits;
  readonly ledgerBefore: Ledger;
  readonly ledger: Ledger;
  readonly opened: readonly Test[];
  /** The changed code that needs no red, and why. */
  readonly outOfScope: Report['outOfScope'];
  /** Undefined where tests ask for all that it changes. */
  readonly evidence: SourceEvidence | undefined;
}

export interface Probed {
  /** What became of each test that the commit may have touched. */
  readonly moves: readonly Move[];
  /** The open tests that it makes pass by changing something other than tests, support or harness. */
  readonly closed: readonly Test[];
  /** Added or edited tests that pass here, as they fail on the parent's source. */
  readonly derived: readonly TestRun[];
  /** Checks that it drops or loosens in helpers and setup files. */
  readonly supportChecks: readonly SupportCheck[];
}

/** A transition, with what the probes found. */
export interface Move extends Transition {
  /** The earlier version of the test, on this commit's source. */
  readonly crossRun?: TestRun | undefined;
  /** The later version, on the source from before it could pass: the parent's, or that at its opening. */
  readonly backRun?: TestRun | undefined;
  /** Checks of the earlier version that are dropped or loosened. */
  readonly dropped: readonly Check[];
  /** Only an edit to tests, support or harness made it pass. */
  readonly bent: boolean;
  /** The edit mends the test's own slip: it asks the same, and still fails without the green. */
  readonly slip: boolean;
  /** Where the edit only follows the source, and the test expects what it did. */
  readonly follows: Following | undefined;
}

export function has<K extends 'before' | 'after'>(side: K): (move: Move) => move is Move & Record<K, Test> {
  return (move): move is Move & Record<K, Test> => move[side] !== undefined;
}

/** The checks that its commit dropped from a test. None where a merge or a setup file gave the test up. */
export function checksDroppedFrom({ commit, move }: Pick<BrokenLater, 'commit' | 'move'>): readonly Check[] {
  return commit.moves.find((one) => one === move)?.dropped ?? [];
}

/** Whether a commit changes what the source does. A red's stubs do not count. */
export function changesSource({ editPhase, edits }: CommitFacts): boolean {
  return editPhase === 'red' ? edits.source.beyondStubs.length > 0 : changesProduct(edits);
}
