import type { Tree } from '../git/tree.ts';
import { type FileDiff, isCode, ownName } from '../syntax/declaration-diff.ts';
import { contains } from '../syntax/spans.ts';
import type { Declaration, Span, Tokens } from '../syntax/types.ts';
import { groupBy } from '../system/collections.ts';
import type { Edits } from './edits.ts';
import { indirectChanges } from './indirect/index.ts';
import type { IndirectChange } from './indirect/types.ts';
import { functionChanges, functionsIn, type SourceFunction } from './functions.ts';

/** A piece of code that a test either executes or does not. */
export interface Place {
  /** A `module` is a file's top level, which runs when the file loads. A `removed-branch` has its function's span. */
  readonly kind: 'module' | 'function' | 'branch' | 'removed-branch';
  readonly file: string;
  readonly span: Span;
  readonly line: number;
  /** The function that it is, or is in. */
  readonly fn?: SourceFunction;
}

export interface ChangedPlaces {
  /** In the later tree: what the commit wrote. */
  readonly written: readonly Place[];
  /** In the earlier tree: the branches that it took out of functions that remain. */
  readonly removed: readonly Place[];
  /** Its functions make more decisions than they did. */
  readonly addsDecisions: boolean;
}

/** The places that a commit changes. Code that only moves, or only takes another name, is not among them. */
export async function changedPlaces(edits: Edits): Promise<ChangedPlaces> {
  const changes = await functionChanges(edits);
  const later = changes.filter(({ changed }) => changed).map(({ after }) => after);
  const unchanged = new Set(changes.flatMap(({ before, changed }) => (changed ? [] : (before?.key ?? []))));
  const remaining = new Set(changes.flatMap(({ before }) => before?.key ?? []));
  const earlier = (await Promise.all(edits.source.diffs.map(({ path }) => functionsIn(edits.before, path))))
    .flat()
    .filter(({ key }) => !unchanged.has(key));

  const [had, has] = await Promise.all([branchesOf(edits.before, earlier), branchesOf(edits.after, later)]);
  const topLevel = await Promise.all(edits.source.diffs.map((diff) => topLevelPlaces(edits.after, diff)));
  const unparsed = edits.source.unparsed.filter(({ after }) => after).map(({ path }) => moduleAt(path, 1));
  const indirect = await Promise.all((await indirectChanges(edits)).map((one) => placeOf(edits.after, one)));
  return {
    written: [
      ...later.filter(hasBody).map(entryOf),
      ...withoutCopies(has, had),
      ...topLevel.flat(),
      ...unparsed,
      ...indirect,
    ],
    removed: withoutCopies(had, has).filter(({ fn }) => fn && remaining.has(fn.key)),
    addsDecisions: decisions(has) > decisions(had),
  };
}

/** An empty body has no text of its own to be covered, so its braces stand for it. */
export function entryOf(fn: SourceFunction): Place {
  const [start, end] = fn.body;
  const span: Span = start === end ? [start - 1, end + 1] : [start, end];
  return { kind: 'function', file: fn.file, span, line: fn.line, fn };
}

/** Those that are not inside another. */
export function outermostPlaces(places: readonly Place[]): Place[] {
  const holds = (outer: Place, inner: Place): boolean =>
    outer.file === inner.file && contains(outer.span, inner.span) && !contains(inner.span, outer.span);
  return places.filter((place) => !places.some((other) => holds(other, place)));
}

/** A method that is empty or only throws is how some languages spell an abstract one. */
function hasBody({ name, stub }: SourceFunction): boolean {
  return !(stub === 'throws' && name.includes('.'));
}

interface Arm extends Place {
  readonly code: string;
  /** It is the second arm of a decision, as an `else` is. */
  readonly isAlternative: boolean;
}

async function branchesOf(tree: Tree, functions: readonly SourceFunction[]): Promise<Arm[]> {
  const arms: Arm[] = [];
  for (const fn of functions) {
    const text = (await tree.text(fn.file)) ?? '';
    for (const { line, span, tokens } of fn.branches) {
      const follows = (end: number): boolean =>
        end <= span[0] && /^[\s)]*(?::|else:?)[\s(]*$/.test(text.slice(end, span[0]));
      const isAlternative = fn.branches.some((other) => follows(other.span[1]));
      arms.push({
        kind: 'branch',
        file: fn.file,
        span: fromFirstCode(text, span),
        line,
        fn,
        code: asOneString(tokens),
        isAlternative,
      });
    }
  }
  return arms;
}

/** The brace that opens a branch, and a comment after it, say nothing of whether it ran. */
function fromFirstCode(text: string, [start, end]: Span): Span {
  const lead = /^(?:[\s{]|\/\/.*|# .*|\/\*[^]*?\*\/)*/.exec(text.slice(start, end))?.[0].length ?? 0;
  const isEmpty = ['', '}'].includes(text.slice(start + lead, end));
  return isEmpty ? [start, end] : [start + lead, end];
}

/** Code as one string, the same whether it is a block, a statement or an expression. */
export function asOneString(tokens: Tokens): string {
  return tokens.filter((token) => !['{', '}', ';'].includes(token)).join(' ');
}

/** `arms`, less one for each of `others` with the same code. */
function withoutCopies(arms: readonly Arm[], others: readonly Arm[]): Place[] {
  const copies = groupBy(others, ({ code }) => code);
  return arms.filter(({ code }) => copies.get(code)?.pop() === undefined);
}

function decisions(arms: readonly Arm[]): number {
  return arms.filter(({ isAlternative }) => !isAlternative).length;
}

/** Changed statements, and the functions that use a constant, a type or an import which now means something else. */
async function topLevelPlaces(tree: Tree, diff: FileDiff): Promise<Place[]> {
  if (diff.isDeleted) return [];
  const isRedefined = (later: Declaration): boolean =>
    later.kind !== 'function' && diff.gone.some(({ name, kind }) => name === later.name && kind === later.kind);
  const redefined = diff.added.filter((one) => one.kind !== 'statement' && isRedefined(one));
  const statements = [...diff.added, ...diff.gone, ...diff.reordered].filter(({ kind }) => kind === 'statement');

  const names = redefined.filter(isCode).map(({ name }) => ownName(name));
  const users = (await functionsIn(tree, diff.path)).filter(
    (fn) => fn.parent === undefined && hasBody(fn) && names.some((name) => fn.tokens.includes(name)),
  );
  const [first] = [...statements, ...redefined];
  return [...(first ? [moduleAt(diff.path, first.line)] : []), ...users.map(entryOf)];
}

async function placeOf(tree: Tree, { file, code }: IndirectChange): Promise<Place> {
  const fn = code && (await functionsIn(tree, file)).find(({ span }) => contains(code.span, span));
  return fn ? entryOf(fn) : moduleAt(file, code?.line ?? 1);
}

function moduleAt(file: string, line: number): Place {
  return { kind: 'module', file, span: [0, 0], line };
}
