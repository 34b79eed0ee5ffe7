import { evenlySpread, groupBy, interleaved } from '../system/collections.ts';
import { idOf, type Recorded, targetOf } from './values.ts';

/** For each function, apart for the calls that tests make and those that source makes. */
const MOST_CALLS = 200;
const MOST_BYTES = 200_000;

/** As many of the recorded calls as can be used, in an order that no test order changes. */
export function seedsAmong(recorded: readonly Recorded[]): Recorded[] {
  const distinct = [...new Map(recorded.map((one) => [JSON.stringify(one), one]))];
  const bySize = distinct.sort(([a], [b]) => a.length - b.length || (a < b ? -1 : 1));
  const groups = groupBy(bySize, ([, { call, isDirect }]) => `${idOf({ ...call, name: targetOf(call) })} ${isDirect}`);
  return [...groups.values()].flatMap((group) => {
    const usualBytes = group.reduce((sum, [text]) => sum + text.length, 0) / group.length;
    const calls = group.map(([, one]) => one);
    return someOfEachKind(calls, Math.min(MOST_CALLS, MOST_BYTES / usualBytes));
  });
}

/** Of calls that are sorted by size: some of every size, and some for each region of the change that a call entered. */
export function someOfEachKind<T extends Pick<Recorded, 'marks'>>(calls: readonly T[], most: number): T[] {
  if (calls.length <= most) return [...calls];
  const entries = calls.flatMap((call) => (call.marks ?? []).map((mark) => ({ mark, call })));
  const byRegion = [...groupBy(entries, ({ mark }) => mark).values()].map((some) => some.map(({ call }) => call));
  const rarestFirst = byRegion.sort((a, b) => a.length - b.length).map((some) => evenlySpread(some, most / 2));
  const entering = interleaved(rarestFirst).slice(0, most / 2);
  const kept = new Set([...entering, ...evenlySpread(calls, most - entering.length)]);
  return calls.filter((call) => kept.has(call));
}
