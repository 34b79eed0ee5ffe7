import { type FileDiff, importsForEffect, isCode, ownerName, ownName } from '../../syntax/declaration-diff.ts';
import { includesRun } from '../../syntax/kit/tokens.ts';
import type { Declaration } from '../../syntax/types.ts';
import type { Edits } from '../edits.ts';
import type { IndirectChange } from './types.ts';

/** A part of a route that matches many paths: `{id}`, `<int:id>`, `:id`, `*` or a regular expression. */
const WILDCARD = /(?<=\/)[^/]*[{<:*+][^/]*/g;

/** Declarations whose order decides what they do, and that have changed places. */
export function changedOrder({ source }: Edits): IndirectChange[] {
  return source.diffs.flatMap((diff) => {
    // One such pair in a file is enough, and there may be very many.
    for (const [first, second] of swappedIn(diff)) {
      const reason = whyOrderMatters(first, second);
      if (reason) return { file: diff.path, code: first, reason };
    }
    return [];
  });
}

function whyOrderMatters(first: Declaration, second: Declaration): string | undefined {
  if (routesOverlap(first, second)) return 'it reorders routes that match the same path';
  if (isWorkedOutFrom(first, second)) return `it sets \`${first.name}\` before \`${second.name}\``;
  const bothRun =
    second.kind === 'statement' && (first.kind === 'statement' || (importsForEffect(second) && !isCode(first)));
  return bothRun ? 'it reorders code that runs when its file is loaded' : undefined;
}

/** Each pair in which the first used to follow the second. */
function* swappedIn({ before, kept, reordered }: FileDiff): Generator<[Declaration, Declaration]> {
  if (reordered.length === 0) return;
  const keyOf = ({ name, tokens }: Declaration): string => `${name} ${tokens.join(' ')}`;
  const places = new Map(before.map((one, at) => [keyOf(one), at]));
  const placeBefore = new Map(kept.map((one) => [one, places.get(keyOf(one)) ?? 0]));
  for (const second of reordered) {
    for (const first of kept.slice(0, kept.indexOf(second))) {
      if ((placeBefore.get(first) ?? 0) > (placeBefore.get(second) ?? 0)) yield [first, second];
    }
  }
}

function isWorkedOutFrom({ kind, name, tokens }: Declaration, other: Declaration): boolean {
  const areFields = kind === 'constant' && other.kind === 'constant' && ownerName(name) === ownerName(other.name);
  return areFields && includesRun(tokens, ['this', '.', ownName(other.name)]) && !tokens.includes('=>');
}

/** Most frameworks take the first route that matches. */
function routesOverlap(first: Declaration, second: Declaration): boolean {
  const [one, other] = [routeOf(first), routeOf(second)];
  if (!one || !other || one.verb !== other.verb || one.path.length !== other.path.length) return false;
  return one.path.every((part, at) => part === other.path[at] || [part, other.path[at]].includes('*'));
}

/** The `get` and the path of `@app.get("/users/{id}")`. */
function routeOf({ tokens }: Declaration): { verb: string | undefined; path: string[] } | undefined {
  const open = tokens[0] === '@' ? tokens.indexOf('(') : -1;
  const path = open > 0 ? /^"(\/.*)"$/.exec(tokens[open + 1] ?? '')?.[1] : undefined;
  if (path === undefined) return undefined;
  return { verb: tokens[open - 1], path: path.replaceAll(WILDCARD, '*').split('/') };
}
