import { isFailing } from '../../ledger/observe.ts';
import { failedChecks } from '../../probes/failed-checks.ts';
import { isRestatedBy, repeatsRewritten, rewritesPassingTest, swapsRow } from '../../proofs/replaced.ts';
import { lostItsSubject } from '../../proofs/subject-gone.ts';
import type { Check } from '../../syntax/types.ts';
import { greensOf } from '../../trail/sides.ts';
import type { BrokenLater, CommitFacts } from '../../trail/facts.ts';
import type { FateName } from './fates.ts';

/**
 * Judges a test that was given up while it passed, by the later commit that broke it.
 * Undefined where that commit answers for the test itself.
 */
export function fateAtHead(broken: BrokenLater, commits: readonly CommitFacts[]): FateName | undefined {
  const { commit, move, brokenBy, there, atHead } = broken;
  const heir = brokenBy.moves.find(({ before }) => before?.id === move.before.id);
  if (swapsRow(move)) return 'doubtedAtHead';
  if (heir?.event === 'fixed') return 'replaced';
  const failsThereToo = heir?.crossRun !== undefined && isFailing(heir.crossRun);
  if (failsThereToo || heir?.event === 'regressed' || heir?.event === 'disabled') return undefined;
  if (broken.follows === 'same-values') return 'sameValues';
  // What the base changed, or a revert took back, is on record.
  if (brokenBy.phase === 'merge' || brokenBy.phase === 'revert') return undefined;

  const trace = commit.ledgerBefore.outcomes.files.get(move.before.file)?.unit.trace;
  if (lostItsSubject(there, trace, brokenBy.edits)) return 'outlivedSubject';
  const dropped = commit.moves.find((one) => one === move)?.dropped ?? [];
  const checks = dropped.length > 0 ? dropped : failedChecks(there);
  if (isRestatedBy(checks, greensOf(brokenBy))) return 'replaced';
  if (repeatsRewritten(checks, checksRewrittenFor(brokenBy, commits), brokenBy.edits)) return 'replaced';

  // After a change of interface, the earlier version fails whatever the source does.
  const isOutOfDate = brokenBy.moves.some(({ follows, crossRun }) => follows && crossRun && isFailing(crossRun));
  const failsACheck = atHead.failure?.kind === 'assertion' && !isOutOfDate;
  if (!move.edited && move.event === 'kept') return failsACheck ? 'setupHides' : undefined;
  return failsACheck && commit.opened.length === 0 && commit.phase !== 'revert' ? 'failsAtHead' : 'doubtedAtHead';
}

/** What the tests that a commit makes pass checked, before they were edited to fail. */
function checksRewrittenFor(green: CommitFacts, commits: readonly CommitFacts[]): Check[] {
  const met = new Set(green.moves.flatMap(({ after }) => (after && greensOf(green).includes(after) ? after.id : [])));
  const rewrites = [
    ...commits.flatMap(({ moves }) => moves.filter(rewritesPassingTest)),
    ...green.moves.filter(({ event, crossRun }) => event === 'kept' && crossRun && isFailing(crossRun)),
  ];
  return rewrites.flatMap(({ before }) => (before && met.has(before.id) ? (before.case?.checks ?? []) : []));
}
