import type { Tree } from '../git/tree.ts';
import type { Coverage } from '../runners/types.ts';
import { outlineOf } from '../syntax/index.ts';
import { overlaps } from '../syntax/spans.ts';
import type { Outline, Span } from '../syntax/types.ts';

/** Whether any of `span` ran. Undefined where the coverage does not say. */
export function reached(coverage: Coverage, span: Span): boolean | undefined {
  if (coverage.ran.some((ran) => overlaps(ran, span))) return true;
  return coverage.unrun.some((unrun) => overlaps(unrun, span)) ? false : undefined;
}

/**
 * The coverage that a run would give of the later version of a module, if that differs from the earlier only inside
 * functions that the run never entered. Otherwise undefined: the run must be made again.
 */
export async function carryCoverage(
  coverage: Coverage,
  file: string,
  earlier: Tree,
  later: Tree,
): Promise<Coverage | undefined> {
  const [old, now, oldText, nowText] = await Promise.all([
    outlineOf(earlier, file),
    outlineOf(later, file),
    earlier.text(file),
    later.text(file),
  ]);
  if (!old || !now || oldText === undefined || nowText === undefined) return undefined;
  if (old.brokenAt !== undefined || now.brokenAt !== undefined) return undefined;

  // Walk both texts together. They must agree to the letter, except in each body that was not entered.
  const bodyEnds = new Map(now.functions.map(({ body }) => body));
  const pairs: [before: Span, after: Span][] = [];
  let [oldAt, nowAt] = [0, 0];
  for (const body of unenteredBodies(old, coverage)) {
    const start = nowAt + body[0] - oldAt;
    const end = bodyEnds.get(start);
    if (end === undefined || !nowText.startsWith(oldText.slice(oldAt, body[0]), nowAt)) return undefined;
    pairs.push([body, [start, end]]);
    [oldAt, nowAt] = [body[1], end];
  }
  if (oldText.slice(oldAt) !== nowText.slice(nowAt)) return undefined;

  const move = (offset: number): number => {
    const [before, after] = pairs.findLast(([body]) => body[0] < offset) ?? [];
    if (!before || !after) return offset;
    return offset >= before[1] ? offset + after[1] - before[1] : Math.min(offset + after[0] - before[0], after[1]);
  };
  const moveAll = (spans: readonly Span[]): Span[] => spans.map(([start, end]) => [move(start), move(end)]);
  const unrun = [...moveAll(coverage.unrun), ...pairs.map(([, after]) => after)].sort((a, b) => a[0] - b[0]);
  return { ran: moveAll(coverage.ran), unrun };
}

/** The outermost ones, in order. */
function unenteredBodies(outline: Outline, coverage: Coverage): Span[] {
  const bodies: Span[] = [];
  for (const { body } of outline.functions.toSorted((a, b) => a.body[0] - b.body[0])) {
    if (body[0] >= (bodies.at(-1)?.[1] ?? 0) && reached(coverage, body) === false) bodies.push(body);
  }
  return bodies;
}
