import { compareQuestions } from './questions.ts';
import { type Answer, type Call, type Entry, type Gave, keyText, type Threw, type Value } from './values.ts';

/** What in an answer is behaviour. The rest is how the code happens to be built. */
export interface Relevance {
  /** Of a field of an object that has methods. */
  isPublic(name: string): boolean;
  /** Tests read it. */
  isRead(name: string): boolean;
  /** Changed code reads it, so it may hold the same state in a new way. */
  isReadByChange(name: string): boolean;
  /** A function of this name changed, so a test double of it may rightly get other arguments. */
  isChanged(name: string): boolean;
  /** The earlier code may take the order of a list from a set, where it is an accident. */
  readonly hasAccidentalOrder: boolean;
}

export type Agreement =
  | { readonly kind: 'same' }
  /** The call shows nothing: a version gave no answer, or the input is outside the earlier version's domain. */
  | { readonly kind: 'void' }
  /** The versions use a test double in different ways, and only the real thing could tell whether that matters. */
  | { readonly kind: 'double' }
  | { readonly kind: 'differs'; readonly in: 'outcome' | 'receiver' | 'sent' | 'fields' | number | { asked: string } };

/** Sums that are taken in another order differ by less than this share. */
const ROUNDING = 1e-9;
const NONSENSE = /NaN|undefined|\[object Object\]/g;

export function agreementOf(call: Call, before: Answer, after: Answer, relevance: Relevance): Agreement {
  if (before.kind === 'none' || after.kind === 'none') return { kind: 'void' };
  if (before.kind === 'threw' && !before.isDeliberate) return { kind: 'void' };
  const own = agreementOfOutcomes(call, before, after, relevance);
  if (own.kind === 'void') return own;
  const questions = compareQuestions(before.asked ?? [], after.asked ?? [], {
    isChanged: relevance.isChanged,
    areEqual: (a, b) => areEqualLists(a, b, observedBy(relevance)),
  });
  if (questions.kind === 'other-arguments') return { kind: 'differs', in: { asked: questions.name } };
  // Responses to different questions need not fit together, so they may be the cause of a difference.
  const isInDoubt = questions.kind === (own.kind === 'same' ? 'other-commands' : 'other-lookups');
  return isInDoubt ? { kind: 'double' } : own;
}

function agreementOfOutcomes(call: Call, before: Gave | Threw, after: Gave | Threw, relevance: Relevance): Agreement {
  if (before.kind === 'threw' && after.kind === 'threw') {
    if (before.type !== after.type || before.message !== after.message) return { kind: 'differs', in: 'outcome' };
    const haveSameFields = agreeOnSharedFields(before.fields ?? [], after.fields ?? [], relevance.isPublic);
    if (!haveSameFields) return { kind: 'differs', in: 'fields' };
    return leaveSameObject(before, after, relevance) ? { kind: 'same' } : { kind: 'differs', in: 'receiver' };
  }
  if (before.kind === 'threw' || after.kind === 'threw') return { kind: 'differs', in: 'outcome' };
  const part = differingPart(call, before, after, relevance);
  if (part === undefined) return { kind: 'same' };
  const isReordered =
    part === 'outcome' && areEqual(unordered(before.value), unordered(after.value), relevance.isPublic);
  const isAccident = isNonsense(call, before) || (isReordered && relevance.hasAccidentalOrder);
  return isAccident ? { kind: 'void' } : { kind: 'differs', in: part };
}

function differingPart(
  call: Call,
  before: Gave,
  after: Gave,
  relevance: Relevance,
): 'outcome' | 'receiver' | 'sent' | number | undefined {
  const isObserved = observedBy(relevance);
  const isConstructor = call.steps.at(-1)?.how === 'new';
  if (!areEqual(before.value, after.value, isConstructor ? isObserved : relevance.isPublic)) return 'outcome';
  const changed = before.args.findIndex((arg, index) => !areEqual(arg, after.args[index] ?? arg, isObserved));
  if (changed >= 0) return changed;
  if (!leaveSameObject(before, after, relevance)) return 'receiver';
  return areEqualLists(before.sent ?? [], after.sent ?? [], relevance.isPublic) ? undefined : 'sent';
}

function leaveSameObject(before: Gave | Threw, after: Gave | Threw, relevance: Relevance): boolean {
  return !before.receiver || !after.receiver || areEqual(before.receiver, after.receiver, observedBy(relevance));
}

/** A public field counts where tests read it, or where it is plain data that the changed code at most writes. */
function observedBy({ isPublic, isRead, isReadByChange }: Relevance): Counts {
  return (name, value) => isPublic(name) && (isRead(name) || (!isReadByChange(name) && isPlainData(value)));
}

function isPlainData(value: Value): boolean {
  if (value.kind === 'list') return value.items.every(isPlainData);
  if (value.kind === 'map') return value.entries.every(([, item]) => isPlainData(item));
  return value.kind !== 'instance';
}

/** JavaScript goes on with `NaN` or `'undefined'` where another language would crash. */
function isNonsense(call: Call, { value }: Gave): boolean {
  const given = JSON.stringify(call);
  const result = JSON.stringify(value).replaceAll('"text":"undefined"', '');
  return (result.match(NONSENSE) ?? []).some((word) => !given.includes(word));
}

type Counts = (field: string, value: Value) => boolean;

export function areEqual(a: Value, b: Value, counts: Counts): boolean {
  if (a.kind === 'instance' || b.kind === 'instance') {
    return 'entries' in a && 'entries' in b ? agreeOnSharedFields(a.entries, b.entries, counts) : isCollection(a, b);
  }
  if (a.kind === 'number' && b.kind === 'number') return areEqualNumbers(a.value, b.value);
  if (a.kind === 'list' && b.kind === 'list') {
    const isSameType = a.type === b.type || a.type === 'iterator' || b.type === 'iterator';
    if (a.type === 'set') return isSameType && areEqualLists(sorted(a.items), sorted(b.items), counts);
    return isSameType && areEqualLists(a.items, b.items, counts);
  }
  if (a.kind === 'map' && b.kind === 'map') {
    const [ours, theirs] = [byKey(a.entries), byKey(b.entries)];
    const isShared = ([key, value]: [string, Value]): boolean =>
      theirs.has(key) && areEqual(value, theirs.get(key) as Value, counts);
    return a.type === b.type && ours.size === theirs.size && [...ours].every(isShared);
  }
  return JSON.stringify(a) === JSON.stringify(b);
}

/** A class may take the place of a list or a closure, and still serve its callers. */
function isCollection(...values: Value[]): boolean {
  return values.some(({ kind }) => kind === 'list' || kind === 'function');
}

function areEqualNumbers(a: number, b: number): boolean {
  const areExact = Number.isSafeInteger(a) && Number.isSafeInteger(b);
  return areExact ? a === b : Math.abs(a - b) <= ROUNDING * Math.max(1, Math.abs(a), Math.abs(b));
}

function areEqualLists(a: readonly Value[], b: readonly Value[], counts: Counts): boolean {
  return a.length === b.length && a.every((item, index) => areEqual(item, b[index] as Value, counts));
}

/** A refactor may rename a field, or keep it in another form. Only one that keeps its name and its form is compared. */
function agreeOnSharedFields(a: readonly Entry[], b: readonly Entry[], counts: Counts): boolean {
  const theirs = byKey(b);
  return [...byKey(a)].every(([name, value]) => {
    const other = theirs.get(name);
    return !other || !counts(name, value) || !haveOneForm(value, other) || areEqual(value, other, counts);
  });
}

function haveOneForm(a: Value | undefined, b: Value | undefined): boolean {
  if (!a || !b) return true;
  if (a.kind === 'list' && b.kind === 'list') return a.type === b.type && haveOneForm(a.items[0], b.items[0]);
  if (a.kind === 'map' && b.kind === 'map') {
    const theirs = byKey(b.entries);
    const ours = [...byKey(a.entries)];
    const isShared = ([key, value]: [string, Value]): boolean => theirs.has(key) && haveOneForm(value, theirs.get(key));
    return a.type === b.type && ours.length === theirs.size && ours.every(isShared);
  }
  return a.kind === b.kind;
}

/** A key that holds `undefined` is as good as none. */
function byKey(entries: readonly Entry[]): Map<string, Value> {
  const defined = entries.filter(([, value]) => value.kind !== 'fixed' || value.text !== 'undefined');
  return new Map(defined.map(([key, value]) => [keyText(key), value]));
}

function unordered(value: Value): Value {
  return value.kind === 'list' ? { ...value, items: sorted(value.items) } : value;
}

function sorted(items: readonly Value[]): Value[] {
  return items.toSorted((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
}
