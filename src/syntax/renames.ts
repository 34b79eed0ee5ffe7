import { diffArrays } from 'diff';
import { groupBy, subtract } from '../system/collections.ts';
import { type FileDiff, isCode, ownerName, ownName, renamedName } from './declaration-diff.ts';
import { isWord, joinTokens, sameTokens } from './kit/tokens.ts';
import { parameterNames } from './parameters.ts';
import type { Declaration, Tokens } from './types.ts';

/** How alike, from 0 to 1, a vanished declaration and a new one must be to count as one that was renamed. */
const LIKENESS = 0.6;
/** Past this many pairs, only declarations that are the same but for their names are compared. */
const PAIR_LIMIT = 2500;
const EDIT_LIMIT = 200;
/** Classes, namespaces and the platform's globals, whose properties the changed files do not name. */
const FOREIGN = /^(?:[A-Z]|(?:document|window|location|navigator|process|globalThis)$)/;

/** The identifiers that were renamed, from old to new. `swapped` holds the words that the tests swapped. */
export function findRenames(diffs: readonly FileDiff[], swapped: ReadonlyMap<string, string>): Map<string, string> {
  const renamed = new Map<string, string>();
  const [before, after] = [diffs.flatMap((diff) => diff.before), diffs.flatMap((diff) => diff.after)];
  const depthOf = ({ name }: Declaration): number => name.split('.').length;
  // Owners go first, so that the methods of a renamed class are found under its new name.
  for (const [, level] of [...groupBy(before, depthOf)].toSorted(([a], [b]) => a - b)) {
    const had = new Set(before.filter(isNamed).map(({ name }) => renamedName(name, renamed)));
    const has = new Set(after.filter(isNamed).map(({ name }) => name));
    const arrived = after.filter((one) => isNamed(one) && !had.has(one.name));
    const isGone = (one: Declaration): boolean =>
      !has.has(renamedName(one.name, renamed)) || staysAsAlias(one, after, arrived);
    const vanished = level.filter((one) => isNamed(one) && isGone(one));
    for (const [earlier, later] of pairUp(vanished, arrived, before, after, renamed, swapped)) {
      if (!renamed.has(ownName(earlier.name))) renamed.set(ownName(earlier.name), ownName(later.name));
    }
  }
  for (const [from, to] of renamedKeys(diffs, renamed, before, after)) {
    const isFollowed = swapped.get(from) === to || isWrittenAndRead(to, after);
    if (isFollowed && !renamed.has(from)) renamed.set(from, to);
  }
  return renamed;
}

/** A function's very code is now exported under a new name, and the old name calls that. */
function staysAsAlias(earlier: Declaration, after: readonly Declaration[], arrived: readonly Declaration[]): boolean {
  const isHeir = (later: Declaration): boolean =>
    later.exported &&
    later.tokens.length === earlier.tokens.length &&
    sameTokens(fingerprint(later, undefined), fingerprint(earlier, undefined));
  const heir = earlier.kind === 'function' ? arrived.find(isHeir) : undefined;
  return !!heir && after.some(({ name, tokens }) => name === earlier.name && tokens.includes(ownName(heir.name)));
}

function isNamed(one: Declaration): boolean {
  return isWord(ownName(one.name)) && one.name !== 'default' && (isCode(one) || one.exported);
}

/** Pairs each vanished declaration with the new one that is most like it. */
function pairUp(
  vanished: readonly Declaration[],
  arrived: readonly Declaration[],
  before: readonly Declaration[],
  after: readonly Declaration[],
  renamed: ReadonlyMap<string, string>,
  swapped: ReadonlyMap<string, string>,
): [Declaration, Declaration][] {
  const [oldMembers, newMembers] = [before, after].map((all) => groupBy(all, ({ name }) => ownerName(name)));
  const isMany = vanished.length * arrived.length > PAIR_LIMIT;
  const groupOf = (one: Declaration, owner: string, print: Tokens): string =>
    JSON.stringify([one.kind, owner, isMany && print]);
  const arrivals = groupBy(
    arrived.map((later) => ({ later, print: fingerprint(later, newMembers) })),
    ({ later, print }) => groupOf(later, ownerName(later.name), print),
  );
  const candidates = vanished.flatMap((earlier) => {
    const own = fingerprint(earlier, oldMembers);
    const group = arrivals.get(groupOf(earlier, renamedName(ownerName(earlier.name), renamed), own)) ?? [];
    return (isMany ? group.splice(0, 1) : group).map(({ later, print }) => ({
      earlier,
      later,
      score: swapped.get(ownName(earlier.name)) === ownName(later.name) ? 1 : likeness(own, print),
    }));
  });
  // The wiring that exports a function follows the function's own rename.
  const ranked = candidates.toSorted(
    (a, b) => Number(isCode(b.earlier)) - Number(isCode(a.earlier)) || b.score - a.score,
  );
  const taken = new Set<string>();
  return ranked.flatMap(({ earlier, later, score }) => {
    const isOnlyWiring = !isCode(earlier) && vanished.some((one) => isCode(one) && one.name === earlier.name);
    if (score < LIKENESS || isOnlyWiring || taken.has(earlier.name) || taken.has(later.name)) return [];
    taken.add(earlier.name).add(later.name);
    return [[earlier, later]];
  });
}

/** A declaration's tokens and its members', without its name. */
function fingerprint(one: Declaration, members: ReadonlyMap<string, Declaration[]> | undefined): Tokens {
  const tokens = joinTokens([one, ...(members?.get(one.name) ?? [])].map((part) => part.tokens));
  const name = ownName(one.name);
  return tokens.map((token) => (token === name ? '' : token));
}

/** The share of neighbouring tokens that two lists have in common. A name that only one has may be a renamed local. */
function likeness(a: Tokens, b: Tokens): number {
  const blur = (tokens: Tokens, others: ReadonlySet<string>): Tokens =>
    tokens.map((token) => (others.has(token) || !isWord(token) ? token : '?'));
  const share = (x: Tokens, y: Tokens): number => {
    const [one, other] = [x, y].map((tokens) => tokens.map((token, at) => `${token} ${tokens[at + 1]}`));
    return (2 * (x.length - subtract(one ?? [], other ?? []).length)) / (x.length + y.length);
  };
  return (share(a, b) + share(blur(a, new Set(b)), blur(b, new Set(a)))) / 2;
}

/** Renamed keys and properties: every `.qty` and `qty:` became `quantity`, and no `quantity` was there before. */
function renamedKeys(
  diffs: readonly FileDiff[],
  renamed: ReadonlyMap<string, string>,
  before: readonly Declaration[],
  after: readonly Declaration[],
): [string, string][] {
  const added = groupBy(
    diffs.flatMap((diff) => diff.added.filter(isCode)),
    ({ name }) => name,
  );
  const swaps = diffs
    .flatMap((diff) => diff.gone.filter(isCode))
    .flatMap((earlier) => {
      const later = added.get(renamedName(earlier.name, renamed))?.shift();
      return later ? swappedKeys(earlier.tokens, later.tokens) : [];
    });
  const keysIn = (all: readonly Declaration[]): Set<string> =>
    new Set(all.flatMap(({ tokens }) => tokens.filter((_, at) => isKey(tokens, at))));
  const [oldKeys, newKeys] = [keysIn(before), keysIn(after)];
  return swaps.filter(
    ([from, to]) =>
      !newKeys.has(from) && !oldKeys.has(to) && swaps.every((other) => (other[0] === from) === (other[1] === to)),
  );
}

/** A key that changes only where it is written, or only where it is read, leaves its other side behind. */
function isWrittenAndRead(key: string, declarations: readonly Declaration[]): boolean {
  const writes = declarations.flatMap(({ tokens }) =>
    tokens.flatMap((token, at) => (token === key && isKey(tokens, at) ? isWrite(tokens, at) : [])),
  );
  // A constructor's parameter may declare a field.
  const isParameter = declarations.some(
    ({ name, tokens }) => name.includes('.') && parameterNames(tokens).includes(key),
  );
  return (writes.includes(true) || isParameter) && writes.includes(false);
}

/** `key: 1` or `.key = 1`. In a pattern, as in `{ key: local } = …`, a key is read. */
function isWrite(tokens: Tokens, at: number): boolean {
  if (tokens[at - 1] === '.' || tokens[at - 1] === '?.') return tokens[at + 1] === '=';
  const end = tokens.indexOf('}', at);
  return !/^(?:=|of|\) (?:=>|\{))(?: |$)/.test(tokens.slice(end + 1, end + 3).join(' '));
}

function swappedKeys(earlier: Tokens, later: Tokens): [string, string][] {
  const swaps: [string, string][] = [];
  const changes = diffArrays([...earlier], [...later], { maxEditLength: EDIT_LIMIT }) ?? [];
  let [from, to] = [0, 0];
  for (const [index, { added, removed, count }] of changes.entries()) {
    const next = changes[index + 1];
    for (let step = 0; removed && next?.added && step < Math.min(count, next.count); step++) {
      if (isKey(earlier, from + step) && isKey(later, to + step))
        swaps.push([earlier[from + step] ?? '', later[to + step] ?? '']);
    }
    if (!added) from += count;
    if (!removed) to += count;
  }
  return swaps;
}

/** The key of a literal, or a property that is read or set. Not a library's, as `Math.floor` or `list.some(…)`. */
function isKey(tokens: Tokens, at: number): boolean {
  const [receiver = '', previous, next] = [tokens[at - 2], tokens[at - 1], tokens[at + 1]];
  if (!isWord(tokens[at] ?? '')) return false;
  if (previous === '.' || previous === '?.') return next !== '(' && !FOREIGN.test(receiver);
  return next === ':' && (previous === '{' || previous === ',');
}
