import type { Span } from '../types.ts';

/** An entry of a list with the comma before it, or if it is the first, with the comma after it. */
export function withComma(text: string, [start, end]: Span): Span | undefined {
  const before = /,\s*$/.exec(text.slice(Math.max(start - 200, 0), start))?.[0];
  const after = /^\s*,\s*/.exec(text.slice(end, end + 200))?.[0];
  if (before) return [start - before.length, end];
  return after ? [start, end + after.length] : undefined;
}
