import { isFailing } from '../../ledger/observe.ts';
import type { Transition } from '../../ledger/types.ts';
import { failedChecks } from '../../probes/failed-checks.ts';
import {
  becameRewrittenRow,
  isNowRefused,
  isRestatedBy,
  repeatsRewritten,
  rewritesPassingTest,
  swapsRow,
} from '../../proofs/replaced.ts';
import { lostItsSubject } from '../../proofs/subject-gone.ts';
import { greensOf } from '../../trail/sides.ts';
import { type BrokenLater, checksDroppedFrom, type CommitFacts } from '../../trail/facts.ts';
import type { FateName } from './fates.ts';

/**
 * Judges a test that was given up while it passed, by the later commit that broke it.
 * Undefined where that commit answers for the test itself.
 */
export function fateAtHead(broken: BrokenLater, commits: readonly CommitFacts[]): FateName | undefined {
  const { commit, move, brokenBy, there, atHead, droppedAlone } = broken;
  const heir = brokenBy.moves.find(({ before }) => before?.id === move.before.id);
  if (swapsRow(move)) return 'doubtedAtHead';
  if (droppedAlone && !isReplaced({ ...broken, there: droppedAlone }, commits)) return 'doubtedAtHead';
  if (heir?.event === 'fixed') return 'replaced';
  const failsThereToo = heir?.crossRun !== undefined && isFailing(heir.crossRun);
  if (failsThereToo || heir?.event === 'regressed' || heir?.event === 'disabled') return undefined;
  if (broken.follows === 'same-values') return 'sameValues';
  // What the base changed, or a revert took back, is on record.
  if (brokenBy.phase === 'merge' || brokenBy.phase === 'revert') return undefined;

  const trace = commit.ledgerBefore.outcomes.files.get(move.before.file)?.unit.trace;
  if (lostItsSubject(there, trace, brokenBy.edits)) return 'outlivedSubject';
  if (isReplaced(broken, commits)) return 'replaced';

  // After a change of interface, the earlier version fails whatever the source does.
  const isOutOfDate = brokenBy.moves.some(({ follows, crossRun }) => follows && crossRun && isFailing(crossRun));
  const failsACheck = atHead.failure?.kind === 'assertion' && !isOutOfDate;
  if (!move.edited && move.event === 'kept') return failsACheck ? 'setupHides' : undefined;
  return failsACheck && commit.opened.length === 0 && commit.phase !== 'revert' ? 'failsAtHead' : 'doubtedAtHead';
}

/** Whether the commit that broke the test closed a red which states other behaviour for the same case. */
function isReplaced({ commit, move, brokenBy, there }: BrokenLater, commits: readonly CommitFacts[]): boolean {
  const dropped = checksDroppedFrom({ commit, move });
  const checks = dropped.length > 0 ? dropped : failedChecks(there);
  const rewrites = rewritesMetBy(brokenBy, commits);
  return (
    isRestatedBy(checks, greensOf(brokenBy)) ||
    isNowRefused(there, greensOf(brokenBy)) ||
    repeatsRewritten(checks, rewrites, brokenBy.edits) ||
    becameRewrittenRow(failedChecks(there), rewrites)
  );
}

/** The edits by which the tests that a commit makes pass had been made to fail. */
function rewritesMetBy(green: CommitFacts, commits: readonly CommitFacts[]): Transition[] {
  const met = new Set(green.moves.flatMap(({ after }) => (after && greensOf(green).includes(after) ? after.id : [])));
  const rewrites = [
    ...commits.flatMap(({ moves }) => moves.filter(rewritesPassingTest)),
    ...green.moves.filter(({ event, crossRun }) => event === 'kept' && crossRun && isFailing(crossRun)),
  ];
  return rewrites.filter(({ before }) => before && met.has(before.id));
}
