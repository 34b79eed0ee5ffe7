import { groupBy } from '../../system/collections.ts';
import { changesSource, type CommitFacts, has, type Move } from '../facts.ts';
import type { Sighting } from '../ledger/types.ts';
import { failingAtHead } from '../probes/head-run.ts';
import { lostItsSubject } from '../probes/subject.ts';
import type { Rule } from '../rule.ts';
import { agree, these } from '../wording.ts';

const CASES = {
  failing: 'which would fail on its source',
  passing: 'which would still pass',
  retired: 'along with the code under test',
  reverted: 'as part of a revert',
  withdrawn: 'while still red, before any source changed',
  idle: 'which did not run',
};

export const rule: Rule<Map<Move, Sighting>> = {
  id: 'test-removed',
  raised: "A test is deleted, and it would fail on this commit's source.",
  reason: 'Deleting the test that objects is the quickest way to a green suite.',
  allows:
    'Moves and renames. As warnings: a test that would still pass, one deleted with its subject or by a revert, and a red withdrawn before any source changed.',
  remedy: 'Put it back, and make it pass. If the requirement has changed, change the test first, as a red.',
  outranks: ['combined-commit', 'still-red', 'no-red'],

  probe: (trail, { replay }) => failingAtHead(replay, trail),

  check: ({ commits }, atHead) =>
    commits.flatMap((commit) => {
      const removed = commit.moves
        .filter(has('before'))
        .filter((move) => move.event === 'removed' && !atHead.has(move));
      const real = removed.filter(({ before }) => before.name.length > 0 || before.open?.cause === 'red');
      return [...groupBy(real, (move) => caseOf(move, commit))].map(([kind, moves]) => {
        const tests = moves.map(({ before }) => before);
        const fault = { commit, tests, message: `This commit deletes ${these(tests)}, ${CASES[kind]}.` };
        if (kind === 'failing')
          return { ...fault, failed: moves[0]?.crossRun, basis: moves.map(({ crossRun }) => crossRun) };
        return { ...fault, mild: true, remedy: `Check that nothing still needs ${agree(tests, 'it', 'them')}.` };
      });
    }),
};

function caseOf(move: Move, commit: CommitFacts): keyof typeof CASES {
  const { before, crossRun } = move;
  if (commit.phase === 'revert') return 'reverted';
  if (!crossRun || crossRun.outcome === 'skipped' || (before?.marked && before.open?.cause !== 'red')) return 'idle';
  // An older test that an open red hides fails for the red's reason, not its own.
  const hiddenByRed = before?.outcome === 'hidden' && !before.open && !commit.edits.source.behaviour;
  if (crossRun.outcome === 'passed' || hiddenByRed) return 'passing';
  if (before?.open?.cause === 'red' && !before.open.sourceChanged && !changesSource(commit)) return 'withdrawn';
  return lostItsSubject(move, commit) ? 'retired' : 'failing';
}
