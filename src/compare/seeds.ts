import { evenlySpread, groupBy } from '../system/collections.ts';
import { idOf, type Recorded, targetOf } from './values.ts';

/** For each function, apart for the calls that tests make and those that source makes. */
const MOST_CALLS = 200;
const MOST_BYTES = 200_000;

/** As many of the recorded calls as can be used: some of every size, in an order that no test order changes. */
export function seedsAmong(recorded: readonly Recorded[]): Recorded[] {
  const distinct = [...new Map(recorded.map((one) => [JSON.stringify(one), one]))];
  const bySize = distinct.sort(([a], [b]) => a.length - b.length || (a < b ? -1 : 1));
  const groups = groupBy(bySize, ([, { call, isDirect }]) => `${idOf({ ...call, name: targetOf(call) })} ${isDirect}`);
  return [...groups.values()].flatMap((group) => {
    const usualBytes = group.reduce((sum, [text]) => sum + text.length, 0) / group.length;
    return evenlySpread(group, Math.min(MOST_CALLS, MOST_BYTES / usualBytes)).map(([, one]) => one);
  });
}
