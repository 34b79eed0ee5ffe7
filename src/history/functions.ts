import type { Edits } from './edits.ts';
import type { Tree } from '../git/tree.ts';
import { isCode, ownName, renamedName } from '../syntax/declaration-diff.ts';
import { withNumberedLocals } from '../syntax/locals.ts';
import { contains } from '../syntax/spans.ts';
import type { Declaration, FunctionInfo, Outline } from '../syntax/types.ts';
import { outlineInScope } from './in-scope.ts';
import { isSameOnceLinked } from './links/same-code.ts';
import { groupBy, remember } from '../system/collections.ts';

export interface SourceFunction extends FunctionInfo {
  readonly file: string;
  /** The same in every tree, until the function is moved or renamed. */
  readonly key: string;
  readonly stub: Declaration['stub'];
  /** The names at the top level of its file. */
  readonly outer: ReadonlySet<string>;
}

/** What a change did to one function. */
export interface FunctionChange {
  readonly after: SourceFunction;
  /** Undefined where it is new. */
  readonly before: SourceFunction | undefined;
  /** It is new, or differs in more than its place and its names. */
  readonly changed: boolean;
}

const known = new WeakMap<Edits, Promise<FunctionChange[]>>();

export async function functionsIn(tree: Tree, file: string): Promise<SourceFunction[]> {
  const outline = await outlineInScope(tree, file);
  const outer = new Set(outline?.declarations.map(({ name }) => name));
  const counts = new Map<string, number>();
  return (outline?.functions ?? []).map((fn) => {
    const nth = counts.get(fn.name) ?? 0;
    counts.set(fn.name, nth + 1);
    return { ...fn, file, outer, key: `${file} ${fn.name} ${nth}`, stub: outline && stubKind(outline, fn) };
  });
}

/** Every function of the source files that a change leaves edited, each with its earlier self from whichever file. */
export function functionChanges(edits: Edits): Promise<FunctionChange[]> {
  return remember(known, edits, async () => {
    const read = async (tree: Tree, files: Edits['files']): Promise<SourceFunction[]> =>
      (await Promise.all(files.map(({ path }) => functionsIn(tree, path)))).flat();
    const source = edits.files.filter(({ kind }) => kind === 'source');
    const mayHaveMoved = source.length > 0 ? edits.files.filter(({ kind }) => kind !== 'test') : [];
    const pairs = pair(
      await read(edits.before, mayHaveMoved),
      await read(edits.after, mayHaveMoved),
      edits.source.renamed,
    );
    const own = pairs.filter(({ after }) => source.some(({ path }) => path === after.file));
    return Promise.all(own.map(async (one) => ((await onlyRelinks(one, edits)) ? { ...one, changed: false } : one)));
  });
}

/** It reaches the same code as before, by another import or with an argument's new name. */
async function onlyRelinks({ before, after, changed }: FunctionChange, edits: Edits): Promise<boolean> {
  if (!changed || !before) return false;
  const { diffs, renamed } = edits.source;
  const rewires = diffs.some(({ path, gone, added }) => path === after.file && ![...gone, ...added].every(isCode));
  // Following imports parses other files, so it waits for a sign: new imports, only swapped words, or an inner import.
  const mayRelink = rewires || before.tokens.length === after.tokens.length || after.tokens.includes('import');
  return mayRelink && isSameOnceLinked(edits, before, after, renamed);
}

/** Those that no other among them holds. A nameless wrapper around a whole module gives way to what it holds. */
export function outermost<T extends SourceFunction>(functions: readonly T[]): T[] {
  const holds = (outer: T, inner: T): boolean =>
    outer !== inner && outer.file === inner.file && contains(outer.body, inner.span);
  const wrappers = functions.filter(
    (fn) => fn.name === '' && fn.parent === undefined && functions.some((other) => other.name && holds(fn, other)),
  );
  const rest = functions.filter((fn) => !wrappers.includes(fn));
  return rest.filter((fn) => !rest.some((other) => holds(other, fn)));
}

/** `total()`, for messages. */
export function nameOf({ name, file }: SourceFunction): string {
  return name === '' ? `a function in ${file}` : name === 'default' ? `the default export of ${file}` : `${name}()`;
}

function pair(
  before: readonly SourceFunction[],
  after: readonly SourceFunction[],
  renamed: ReadonlyMap<string, string>,
): FunctionChange[] {
  const views = new Map([...before.map((fn) => viewOf(fn, renamed)), ...after.map((fn) => viewOf(fn, new Map()))]);
  const view = (fn: SourceFunction): View => views.get(fn) as View;
  const earlier = new Map<SourceFunction, SourceFunction>();
  const spare = new Set(before);
  for (const identify of IDENTITIES) {
    const waiting = groupBy(spare, (fn) => identify(view(fn)));
    for (const fn of after) {
      const identity = earlier.has(fn) ? undefined : identify(view(fn));
      const match = identity === undefined ? undefined : waiting.get(identity)?.shift();
      if (match && spare.delete(match)) earlier.set(fn, match);
    }
  }
  return after.map((fn) => {
    const match = earlier.get(fn);
    return { after: fn, before: match, changed: !match || view(match).code !== view(fn).code };
  });
}

interface View {
  file: string;
  name: string;
  code: string;
}

/** The ways to know a function again, the surest first. */
const IDENTITIES: readonly ((view: View) => string | undefined)[] = [
  ({ file, name, code }) => `${file} ${name} ${code}`,
  ({ name, code }) => `${name} ${code}`,
  ({ file, name }) => (name ? `${file} ${name}` : undefined),
  ({ code }) => code,
  ({ name }) => (name && name !== 'default' ? name : undefined),
  ({ name }) => (name && name !== 'default' ? ownName(name) : undefined),
  ({ file, name }) => (name ? undefined : file),
];

function viewOf(fn: SourceFunction, renamed: ReadonlyMap<string, string>): [SourceFunction, View] {
  const name = renamedName(fn.name, renamed);
  const tokens = withNumberedLocals(fn.tokens, fn.outer)
    .map((token) => renamed.get(token) ?? token)
    .filter((token) => token !== ownName(name) && token !== 'function' && token !== '=>');
  return [fn, { file: fn.file, name, code: tokens.join(' ') }];
}

function stubKind({ declarations }: Outline, { name, span }: FunctionInfo): Declaration['stub'] {
  return declarations.find((one) => one.kind === 'function' && one.name === name && contains(one.span, span))?.stub;
}
