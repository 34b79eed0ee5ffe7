import type { Coverage } from '../runners/result-types.ts';
import { overlaps } from '../syntax/spans.ts';
import type { Span } from '../syntax/types.ts';
import type { Difference } from './module-diff.ts';

/** Whether any of `span` ran. Undefined where the coverage does not say. */
export function reached(coverage: Coverage, span: Span): boolean | undefined {
  if (coverage.ran.some((ran) => overlaps(ran, span))) return true;
  return coverage.unrun.some((unrun) => overlaps(unrun, span)) ? false : undefined;
}

/** The coverage that a run would give of a module's later version, if it entered none of the functions that differ. */
export function carryCoverage(coverage: Coverage, differences: readonly Difference[]): Coverage | undefined {
  const unentered = ({ within }: Difference): boolean =>
    within.length === 0 || within.some((body) => reached(coverage, body) === false);
  if (!differences.every(unentered)) return undefined;

  // Each span is cut at the differences, and its pieces move with the text between them.
  const move = ([start, end]: Span): Span[] => {
    const pieces: Span[] = [];
    let [from, shift] = [0, 0];
    for (const { before, after } of [...differences, { before: [Infinity, Infinity], after: [0, 0] }] as const) {
      const piece = [Math.max(start, from) + shift, Math.min(end, before[0]) + shift] as const;
      if (piece[0] < piece[1]) pieces.push(piece);
      [from, shift] = [before[1], after[1] - before[1]];
    }
    return pieces;
  };
  const fresh = differences.flatMap(({ after, extra }) => (extra ? (extra.body ? [extra.body] : []) : [after]));
  return {
    ran: coverage.ran.flatMap(move),
    unrun: [...coverage.unrun.flatMap(move), ...fresh].sort((a, b) => a[0] - b[0]),
  };
}
