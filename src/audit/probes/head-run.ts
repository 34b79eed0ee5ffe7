import type { Replay } from '../../replay/replay.ts';
import { includesRun, isLiteral } from '../../syntax/kit/tokens.ts';
import type { Check, Tokens } from '../../syntax/types.ts';
import { subtract } from '../../system/collections.ts';
import { TddError } from '../../system/errors.ts';
import { type CommitFacts, has, type Move, type Trail } from '../facts.ts';
import { labelOf } from '../ledger/observe.ts';
import type { Sighting } from '../ledger/types.ts';
import { graft } from './graft.ts';
import { outcomeOf } from './outcome-of.ts';

/** The tests that a commit weakened or deleted while they passed, whose earlier version fails an assertion at the head. */
export async function failingAtHead(replay: Replay, trail: Trail): Promise<Map<Move, Sighting>> {
  if (!trail.finished) return new Map();
  const runs = trail.commits.map(async (commit, index): Promise<[Move, Sighting][]> => {
    if (commit.opened.length > 0 || commit.phase === 'revert' || commit === trail.head) return [];
    const later = trail.commits.slice(index + 1);
    const moves = commit.moves.filter(has('before')).filter((move) => isWeakened(move, commit, later));
    if (moves.length === 0) return [];

    // The head keeps its own harness, and the tests that the commit added.
    const testing = commit.edits.testing.filter(({ kind, before }) => kind !== 'harness' && before);
    const tree = await graft(commit.edits.before, trail.head.tree, { testing, inline: commit.edits.inline });
    const outcomes = await replay
      .outcomes(tree, { files: moves.map(({ before }) => before.file) })
      .catch((error: unknown) => {
        // The earlier files may no longer fit the head at all, which is no failed assertion.
        if (error instanceof TddError) return undefined;
        throw error;
      });
    return outcomes ? moves.map((move) => [move, outcomeOf(outcomes, move.before)]) : [];
  });
  const failing = ([, seen]: [Move, Sighting]): boolean =>
    seen.failure?.kind === 'assertion' && !trail.flaky.has(labelOf(seen));
  return new Map((await Promise.all(runs)).flat().filter(failing));
}

function isWeakened(move: Move, commit: CommitFacts, later: readonly CommitFacts[]): boolean {
  const { before, after } = move;
  if (before?.lastSeen !== 'passed' || before.open || (move.crossRun && move.crossRun.outcome !== 'passed'))
    return false;
  if (move.event === 'removed') return true;
  if (!move.edited || after?.outcome !== 'passed') return false;
  if (move.dropped.length > 0 || commit.supportChecks.length > 0) return true;

  // Other inputs may guard less, too. But where a later commit changed the test in the open, that explains the failure.
  const tokens = ({ case: source }: Sighting): string[] => [...(source?.body ?? []), ...(source?.context ?? [])];
  const lost = subtract(tokens(before), tokens(after));
  const otherInputs = lost.some(isLiteral) || tokens(before).join() === tokens(after).join();
  const sequels = later.flatMap(({ moves }) => moves.filter((one) => one.before?.id === before.id));
  if (otherInputs) return !sequels.some((one) => one.edited && (one.event === 'opened' || one.backRun));
  return (
    isBlunted(before.case?.checks ?? [], after.case?.checks ?? [], subtract(tokens(after), tokens(before))) &&
    sequels.every((one) => !one.edited && one.after?.outcome === 'passed')
  );
}

/** An addition can weaken a test as well: a call around what it checks, or a mock of that. */
function isBlunted(earlier: readonly Check[], later: readonly Check[], gained: Tokens): boolean {
  const calls = (subject: Tokens): Tokens => subject.filter((_, at) => subject[at + 1] === '(');
  const mocks = gained.some((token) => /^(?:(?:do)?mock|spy|stub|patch)/i.test(token));
  return earlier.some(
    ({ subject }) =>
      later.some(
        (other) => includesRun(other.subject, subject) && calls(other.subject).length > calls(subject).length,
      ) ||
      (mocks && calls(subject).some((name) => gained.includes(name) || gained.includes(`"${name}"`))),
  );
}
