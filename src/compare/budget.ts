import type { Call } from './values.ts';

/** The varied calls of one round, which the targets share. */
export const CALLS = 3000;
const MOST_FOR_ONE = 1200;
const MOST_BYTES = 2_000_000;

/** How many variations of these calls make up a share of a round. */
export function countFor(calls: readonly Call[], share: number): number {
  if (calls.length === 0) return 0;
  const usualBytes = JSON.stringify(calls).length / calls.length;
  return Math.min(MOST_FOR_ONE, share * Math.min(CALLS, MOST_BYTES / usualBytes));
}
