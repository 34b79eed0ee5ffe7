import type { Difference } from './report.ts';

/** So much is shown of each end of a long call. */
const END = 200;

/** delivery(49) gave 4, and now gives 0. `quote` goes on both sides of the call. */
export function describeDifference({ call, before, after }: Difference, quote = ''): string {
  const brief = call.length > 2 * END ? `${call.slice(0, END)} … ${call.slice(-END)}` : call;
  return `${quote}${brief}${quote} ${before}, and now ${after}`;
}
