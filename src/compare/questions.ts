import type { Question, Value } from './values.ts';

/** How two versions differ in the calls that they make to test doubles. */
export type Questioning =
  | { readonly kind: 'same' }
  /** Both call this method as often and in the same form, with other values. */
  | { readonly kind: 'other-arguments'; readonly name: string }
  /** They do not make the same calls among those that return a value. */
  | { readonly kind: 'other-lookups' }
  /** They differ only in calls that return nothing. */
  | { readonly kind: 'other-commands' };

interface Comparing {
  isChanged(name: string): boolean;
  areEqual(a: readonly Value[], b: readonly Value[]): boolean;
}

/** The order of the calls does not count, nor does a repeat. */
export function compareQuestions(
  before: readonly Question[],
  after: readonly Question[],
  comparing: Comparing,
): Questioning {
  const isSame = (a: Question, b: Question): boolean => formOf(a) === formOf(b) && comparing.areEqual(a.args, b.args);
  const lacking = (ours: readonly Question[], theirs: readonly Question[], same = isSame): Question[] =>
    ours.filter((one) => !theirs.some((other) => same(one, other)));
  const [lost, gained] = [lacking(before, after), lacking(after, before)];

  const countLike = (one: Question, all: readonly Question[]): number =>
    all.filter((other) => formOf(other) === formOf(one)).length;
  const replaced = lost.find(
    (one) => one.name !== '' && !comparing.isChanged(one.name) && countLike(one, lost) === countLike(one, gained),
  );
  if (replaced) return { kind: 'other-arguments', name: replaced.name };

  const isAnsweredAlike = (a: Question, b: Question): boolean => isSame(a, b) && a.response === b.response;
  const unshared = [...lacking(before, after, isAnsweredAlike), ...lacking(after, before, isAnsweredAlike)];
  if (unshared.length === 0) return { kind: 'same' };
  return { kind: unshared.some(({ response }) => response !== undefined) ? 'other-lookups' : 'other-commands' };
}

/** An argument may come to be passed by its name, which is no change to its value. */
function formOf({ name, args, keywords = [] }: Question): string {
  return JSON.stringify([name, args.length, keywords]);
}
