import type { Value } from './values.ts';

// What a function does with its parameters shows which values it expects, also those that no test gives it.

/** A name, and the keys that lead from it: `options.limit` is `['options', 'limit']`. */
export type Path = readonly string[];

/** In a path: an item of a list, or a key that is worked out. */
export const ANY_KEY = '*';
/** At the start of a path: the object of a method. */
export const SELF = 'this';

export type Use = Action & {
  readonly path: Path;
  /** Where in the file it takes effect. For an assignment, that is its end. */
  readonly at: number;
};

export type Action =
  /** The code asks whether it has the type of this value, as `typeof x === 'string'` and `x is None` do. */
  | { readonly kind: 'tested'; readonly sample: Value }
  /** It is compared with such a value, defaults to one, or is handled as one. */
  | { readonly kind: 'like'; readonly sample: Value }
  /** It is a condition. */
  | { readonly kind: 'asked' }
  /** It is given a further name. */
  | { readonly kind: 'named'; readonly name: Path }
  /** It is an argument, by its place or by its keyword. */
  | { readonly kind: 'passed'; readonly callee: string; readonly parameter: number | string }
  /** The path holds something else from here on. */
  | { readonly kind: 'replaced' }
  | { readonly kind: 'other' };
