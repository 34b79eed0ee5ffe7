import type { Outcomes } from '../replay/outcomes.ts';
import type { Replay } from '../replay/replay.ts';
import { sameTokens } from '../syntax/kit/tokens.ts';
import { groupBy, unique } from '../system/collections.ts';
import { pairFiles, record } from './advance.ts';
import { firstSeen, opening, seenAgain, touchedFiles } from './ledger.ts';
import { codeOf, isFailing, labelOf } from './observe.ts';
import type { Pair } from './pairing.ts';
import type { Ledger, TestRun, Test } from './types.ts';

/**
 * The ledger of an automatic merge. Each test brings its history from the parent that has it as it is now. One that
 * passed there and fails here is left unexplained, so that the merge commit either mends it or has regressed it.
 */
export async function blend(
  replay: Replay,
  parents: readonly [Ledger, ...Ledger[]],
  outcomes: Outcomes,
  whole: boolean,
): Promise<Ledger> {
  const files = unique(parents.flatMap((parent) => [...touchedFiles(parent, outcomes), ...parent.files.keys()]));
  const pairs = (await Promise.all(parents.map((parent) => pairFiles(replay, parent, outcomes, files)))).flat();
  const present = pairs.filter(
    (pair): pair is Pair & { after: TestRun } => pair.after !== undefined && pair.after.outcome !== 'absent',
  );

  const tests = [...groupBy(present, ({ after }) => `${after.nth} ${labelOf(after)}`).values()].flatMap(
    (versions): Test[] => {
      const [best] = versions.toSorted((a, b) => rank(b) - rank(a));
      if (!best) return [];
      const { before, after } = best;
      if (!before)
        return [{ ...firstSeen(after, 'merge'), open: isFailing(after) ? opening('base', null, after) : undefined }];
      const test = seenAgain(before, after);
      // It fails only because one side of a conflict was left out, so making it pass earns nothing.
      if (!whole && !before.open) return [{ ...test, outcome: before.outcome, lastSeen: before.lastSeen }];
      return [isFailing(after) ? { ...test, lastSeen: before.lastSeen } : { ...test, open: undefined }];
    },
  );

  const kept = new Set(present.map(({ before }) => before?.id));
  const deleted = unique(parents.flatMap((parent) => parent.deleted));
  const dropped = pairs.flatMap(({ before, after }) => {
    const counts = kept.has(before?.id) && after?.outcome !== 'skipped';
    return before?.open?.cause === 'red' && !counts && !deleted.includes(before.id) ? before : [];
  });
  const lost = unique([...parents.flatMap((parent) => parent.lost), ...dropped]);
  return { ...record(parents[0], outcomes, files, tests), lost, deleted };
}

/** The version that is unchanged comes first, and among those one that is open. */
function rank({ before, after }: Pair): number {
  if (!before || !after) return 0;
  const openness = before.open ? (before.open.cause === 'red' ? 2 : 1) : 0;
  return 1 + (sameTokens(codeOf(before), codeOf(after)) ? 3 : 0) + openness;
}
