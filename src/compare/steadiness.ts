import type { Trial } from './trials.ts';
import type { Call } from './values.ts';

/**
 * The trials, less all that have the form of one that disagreed with itself.
 * `isLate(due)` may read the clock, while `isLate(due, now)` can be compared.
 */
export function steadyAmong(trials: readonly Trial[]): readonly Trial[] {
  const unsteady = new Set(trials.flatMap(({ call, outcome }) => (outcome === 'unsteady' ? formOf(call) : [])));
  return unsteady.size === 0 ? trials : trials.filter(({ call }) => !unsteady.has(formOf(call)));
}

/** Which arguments a call passes, and of what kinds. The history of its object is no part of that. */
function formOf({ steps }: Call): string {
  const own = steps.filter(({ isHistory }) => !isHistory);
  return JSON.stringify(own.map(({ name, args, keywords }) => [name, args.map(({ kind }) => kind), keywords]));
}
