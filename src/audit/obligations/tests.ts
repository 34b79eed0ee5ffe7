import { isFailing, labelOf } from '../../ledger/observe.ts';
import type { Test, TestRun, Transition } from '../../ledger/types.ts';
import { isCode } from '../../model/paths.ts';
import type { Check } from '../../syntax/types.ts';
import { checksLostIn, isRestatedBy, rewritesPassingTest } from '../../proofs/replaced.ts';
import { lostItsSubject } from '../../proofs/subject-gone.ts';
import { remember } from '../../system/collections.ts';
import { changesSource, type CommitFacts, type Move, type SetAside, type Trail } from '../../trail/facts.ts';
import { greensOf } from '../../trail/sides.ts';
import { fateAtHead } from './at-head.ts';
import { FATES, type FateName } from './fates.ts';
import { withdrawsFeature } from './source.ts';
import { onlyTakesAway } from '../../proofs/subject-gone.ts';

/** A version of a test that a commit gave up, and what settles that or does not. */
export interface GivenUp {
  readonly commit: CommitFacts;
  readonly fate: FateName;
  readonly test: TestRun;
  readonly move: Transition | undefined;
  /** The run in which the version that was given up fails. */
  readonly failed: TestRun | undefined;
}

const known = new WeakMap<Trail, GivenUp[]>();

/** Every test that the range edited, deleted or reverted. */
export function givenUpTests(trail: Trail): GivenUp[] {
  return remember(known, trail, () => {
    const later = trail.brokenLater.flatMap((broken): GivenUp[] => {
      const fate = fateAtHead(broken, trail.commits);
      const { commit, move, atHead: failed } = broken;
      return fate ? [{ commit, fate, test: move.after ?? move.before, move, failed }] : [];
    });
    // What the head shows outranks the commit's own warning, unless it only settles the test once more.
    const overruled = new Set(later.filter(({ fate }) => 'finding' in FATES[fate]).map(({ move }) => move));
    const own = trail.commits.flatMap((commit) =>
      commit.moves.flatMap((move) => (overruled.has(move) ? [] : inCommit(move, commit, trail))),
    );
    const laterMoves = new Set(later.map(({ move }) => move));
    const isCountedLater = ({ fate, move }: GivenUp): boolean => fate === 'stillPasses' && laterMoves.has(move);
    const isOverruled = ({ test }: SetAside): boolean => [...overruled].some((move) => move?.before === test);
    const merged = trail.setAside.flatMap((one) => (isOverruled(one) ? [] : inMerge(one, trail)));
    return [...own.filter((one) => !isCountedLater(one)), ...later, ...merged].filter(
      ({ test }) => !trail.flaky.has(labelOf(test)),
    );
  });
}

function inCommit(move: Move, commit: CommitFacts, trail: Trail): GivenUp[] {
  const { before, after, crossRun } = move;
  if (!before) return [];
  const fate = after ? fateOfEdit(move, before, after, commit, trail) : fateOfDeletion(move, before, commit);
  const failed = crossRun && isFailing(crossRun) ? crossRun : undefined;
  return fate ? [{ commit, fate, test: after ?? before, move, failed }] : [];
}

function fateOfEdit(move: Move, before: Test, after: Test, commit: CommitFacts, trail: Trail): FateName | undefined {
  const { event, crossRun, backRun, dropped } = move;
  // A red that did not parse is a broken red, and has no meaning to keep.
  if (commit.phase === 'revert' || event === 'disabled' || before.failure?.kind === 'syntax') return undefined;

  const isEditedSinceRed = before.open?.cause === 'red' && commit.tree.entry(after.file)?.oid !== before.open.fileAtRed;
  const isInline = commit.edits.inline.includes(after.file);
  if (trail.policy.strict && event === 'fixed' && isEditedSinceRed && !isInline) return 'editedUnderStrict';
  if (move.slip) return 'slip';
  if (move.bent) return fateOfBending(move, before, commit);
  if (move.follows === 'same-values') return 'sameValues';
  if (!changesSource(commit)) {
    if (rewritesPassingTest(move)) return 'replaced';
    if (event === 'opened') return 'rewrittenRed';
    if (commit.opened.length > 0 && !after.open && dropped.length > 0) return 'madeWay';
    return passesAfterEdit(move);
  }

  const fails = crossRun !== undefined && isFailing(crossRun);
  if (!fails && (dropped.length === 0 || event === 'regressed' || swapsExactChecks(move))) return passesAfterEdit(move);
  if (dropped.length > 0 && crossRun?.failure?.kind === 'missing' && hasLostSubject(move, commit))
    return 'checkWentWithSubject';
  if (trail.squashes && !before.open && backRun && isFailing(backRun)) return 'respecified';
  if (fails && (commit.closed.length > 0 || trail.squashes) && isContradicted(move, commit)) return 'contradicted';
  if (move.follows === 'other-inputs') return 'otherInputs';
  if (fails && !before.open && commit.closed.length > 0 && followsSnapshot(before, after, commit))
    return 'snapshotFollows';
  const withdraws = commit.claim !== 'refactor' && commit.closed.length === 0 && onlyTakesAway(commit.edits);
  if (fails && !before.open && withdraws) return 'checkWithdrawn';
  return fails ? 'failsOnNewSource' : 'checkDropped';
}

/** The earlier version passes, and each exact check that went has another in its place. */
function swapsExactChecks({ before, after, crossRun, dropped }: Move): boolean {
  const isExact = ({ strength, conditional }: Check): boolean => strength === 'exact' && !conditional;
  const [earlier = 0, later = 0] = [before, after].map((test) => test?.case?.checks.filter(isExact).length);
  return crossRun?.outcome === 'passed' && dropped.every(isExact) && later >= earlier;
}

function passesAfterEdit({ edited, before, after }: Move): FateName | undefined {
  return edited && before?.lastSeen === 'passed' && after?.outcome === 'passed' ? 'stillPasses' : undefined;
}

/** The test failed, and it is an edit to tests, support or harness that makes it pass. */
function fateOfBending({ backRun, edited }: Move, { open, failure }: Test, commit: CommitFacts): FateName | undefined {
  // One that fails only in an automatic merge is judged with the merge.
  if (!open) return backRun && backRun.outcome !== 'passed' && changesSource(commit) ? 'failsOnNewSource' : undefined;
  const owesNothingToSource = !backRun || (open.cause === 'base' && backRun.outcome === 'passed');
  if (!owesNothingToSource) return changesSource(commit) ? 'failsOnNewSource' : 'bent';
  const fromHarness = !edited && failure?.kind === 'assertion';
  return open.cause === 'red' && (commit.claim === 'green' || fromHarness) ? 'rigged' : 'passesByEdit';
}

/** The test compares with a stored output, and only that has changed. */
function followsSnapshot(before: Test, after: Test, { edits }: CommitFacts): boolean {
  const isSnapshot = ({ case: source }: Test): boolean =>
    source?.checks.some(({ matcher }) => /snapshot/i.test(matcher)) ?? false;
  const keepsItsText =
    before.case?.body.join() === after.case?.body.join() && before.case?.context.join() === after.case?.context.join();
  const support = edits.testing.filter(({ kind }) => kind !== 'test');
  return (
    (isSnapshot(before) && isSnapshot(after)) ||
    (keepsItsText && support.length > 0 && support.every(({ path, kind }) => kind === 'support' && !isCode(path)))
  );
}

function fateOfDeletion(move: Move, before: Test, commit: CommitFacts): FateName | undefined {
  const { crossRun } = move;
  const isRed = before.open?.cause === 'red';
  if (before.name.length === 0 && !isRed) return undefined;
  if (commit.phase === 'revert') {
    return isRed && before.open?.sourceChanged && !changesSource(commit) ? 'abandonedRed' : 'deletedByRevert';
  }
  if (!crossRun || crossRun.outcome === 'skipped' || (before.marked && !isRed)) return 'deletedIdle';
  // An older test that an open red hides fails for the red's reason, not its own.
  const isHiddenByRed = before.outcome === 'hidden' && !before.open && !commit.edits.source.behaviour;
  if (crossRun.outcome === 'passed' || isHiddenByRed) return 'deletedPassing';
  if (isRed && !before.open?.sourceChanged && !changesSource(commit)) return 'withdrawnRed';
  if (hasLostSubject(move, commit)) return 'deletedWithSubject';
  if (isBystander(move, before, commit)) return 'deletedPassing';
  if (isContradicted(move, commit)) return 'deletedForRed';
  return !before.open && withdrawsFeature(commit) ? 'deletedWithFeature' : 'deletedFailing';
}

/** It passed, and every call that it checks is one for which a closed or derived red states other behaviour. */
function isContradicted(move: Move, commit: CommitFacts): boolean {
  return !move.before?.open && isRestatedBy(checksLostIn(move), greensOf(commit));
}

function hasLostSubject({ before, crossRun }: Move, { edits, ledgerBefore }: CommitFacts): boolean {
  const trace = before && ledgerBefore.outcomes.files.get(before.file)?.unit.trace;
  return crossRun !== undefined && lostItsSubject(crossRun, trace, edits);
}

/** Its file no longer loads for want of another test's subject, and the code that it tests is as it was. */
function isBystander({ crossRun }: Move, before: Test, commit: CommitFacts): boolean {
  if (crossRun?.outcome !== 'hidden' || before.outcome !== 'passed' || !commit.edits.source.onlyDeletes) return false;
  return commit.moves.some((other) => other.before?.file === before.file && hasLostSubject(other, commit));
}

function inMerge({ commit, run, fate, meetsBranch }: SetAside, { commits }: Trail): GivenUp[] {
  const named = (name: FateName): GivenUp[] => [
    { commit, fate: name, test: run, move: undefined, failed: isFailing(run) ? run : undefined },
  ];
  if (fate === 'deleted') {
    if (run.outcome === 'passed') return named('deletedPassing');
    return named(run.outcome === 'failed' && run.failure?.kind !== 'missing' ? 'deletedFailing' : 'deletedWithSubject');
  }
  if (fate === 'adapted') return named('sameValues');
  if (run.failure?.kind !== 'assertion') return [];
  // A merge may follow a change of behaviour that is on record: the base's, or a red's edit of an older test.
  const isOnRecord = !meetsBranch || commits.some(({ moves }) => moves.some(rewritesPassingTest));
  return named(isOnRecord ? 'followsMerge' : 'bentInMerge');
}
