import type { Check, Tokens } from '../types.ts';

export type Range = NonNullable<Check['range']>;
export type Comparison = '<' | '<=' | '>' | '>=';

/** What holds where a comparison does not. */
export const NEGATED = { '<': '>=', '<=': '>', '>': '<=', '>=': '<' } as const;

/** The numbers that stand in `comparison` to `bound`. A strict bound moves in a hair, so that `> 0` is within `>= 0`. */
export function rangeOf(comparison: Comparison, bound: number): Range {
  const hair = comparison.endsWith('=') ? 0 : Math.max(Math.abs(bound) * Number.EPSILON, Number.MIN_VALUE);
  return comparison.startsWith('<') ? [-Infinity, bound - hair] : [bound + hair, Infinity];
}

/** The value of a number literal, with its sign. */
export function numberIn(tokens: Tokens | undefined): number | undefined {
  const text = tokens && tokens.length <= 2 ? tokens.join('') : '';
  return /^-?\d/.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}
