import path from 'node:path';
import type { Tree } from '../git/tree.ts';
import { isWord } from '../syntax/kit/tokens.ts';
import type { Declaration } from '../syntax/types.ts';
import { groupBy, remember } from '../system/collections.ts';
import type { Adapter } from './adapter.ts';
import { ownerOf, readSource, shortName, type SourceFile } from './source.ts';

/** So many files are searched for code that uses the change, beyond those that changed. */
const MOST_USERS = 24;
const MOST_HOPS = 8;
/** Each of these words is followed by a new name. */
const BINDERS: ReadonlySet<string | undefined> = new Set(['def', 'function', 'class', 'import', 'as']);

const vocabularies = new WeakMap<Declaration, Set<string>>();
const boundNames = new WeakMap<Declaration, string[]>();

/** A declaration of one version. */
export interface Definition {
  readonly source: SourceFile;
  readonly declaration: Declaration;
}

export interface Change {
  readonly before: readonly SourceFile[];
  /** The changed files, then those that use them. */
  readonly after: readonly SourceFile[];
  /** What is new or edited, in the later version. */
  readonly edited: readonly Definition[];
  /** What is edited or deleted, in the earlier version. */
  readonly outdated: readonly Definition[];
  /** For all that may behave differently: how many uses lie between it and a change. */
  readonly distances: ReadonlyMap<Declaration, number>;
}

/** Finds what changed, and what uses it among the `loaded` files. It goes by names, so it may find too much. */
export async function readChange(
  adapter: Adapter,
  trees: { before: Tree; after: Tree },
  files: readonly string[],
  loaded: readonly string[],
): Promise<Change> {
  const readAll = async (tree: Tree, paths: readonly string[]): Promise<SourceFile[]> =>
    (await Promise.all(paths.map((file) => readSource(adapter, tree, file)))).filter((source) => source !== undefined);
  const [before, after] = await Promise.all([readAll(trees.before, files), readAll(trees.after, files)]);
  const edited = differing(after, before);
  const outdated = differing(before, after);

  const unread = new Map<string, string>();
  for (const file of loaded) if (!files.includes(file)) unread.set(file, (await trees.after.text(file)) ?? '');
  const distances = new Map(edited.map(({ declaration }) => [declaration, 0]));
  let frontier = [...edited, ...outdated];
  for (let distance = 1; distance <= MOST_HOPS && frontier.length > 0; distance++) {
    const words = frontier.filter(isVisibleElsewhere).flatMap(wordsFor);
    const mentioning = [...unread]
      .filter(([, text]) => words.some((word) => text.includes(word)))
      .map(([file]) => file);
    const room = Math.max(0, files.length + MOST_USERS - after.length);
    for (const file of mentioning) unread.delete(file);
    after.push(...(await readAll(trees.after, mentioning.slice(0, room))));
    frontier = usersOf(frontier, after).filter(({ declaration }) => !distances.has(declaration));
    for (const { declaration } of frontier) distances.set(declaration, distance);
  }
  return { before, after, edited, outdated, distances };
}

export function definitionsIn(sources: readonly SourceFile[]): Definition[] {
  return sources.flatMap((source) => source.declarations.map((declaration) => ({ source, declaration })));
}

/** The definitions of `ours` that the same file of `theirs` does not have, token for token. */
function differing(ours: readonly SourceFile[], theirs: readonly SourceFile[]): Definition[] {
  const spell = ({ source, declaration }: Definition): string =>
    JSON.stringify([source.file, declaration.name, declaration.tokens]);
  const known = groupBy(definitionsIn(theirs), spell);
  return definitionsIn(ours).filter((definition) => !known.get(spell(definition))?.pop());
}

/** The definitions that name one of `used`, that share an object with one, or that one sets up. */
export function usersOf(used: readonly Definition[], sources: readonly SourceFile[]): Definition[] {
  return definitionsIn(sources).filter((user) =>
    used.some((one) => names(user, one) || sharesObject(user, one) || setsUp(one, user)),
  );
}

export function names(user: Definition, used: Definition): boolean {
  const { tokens, kind } = user.declaration;
  const name = shortName(used.declaration.name);
  if (user.declaration === used.declaration) return false;
  const hasName = vocabularyOf(user).has(name);
  if (user.source.file === used.source.file) return hasName;
  if (!isVisibleElsewhere(used)) return false;
  // A default export may be imported under any name.
  const importsDefault = kind === 'wiring' && tokens.includes('default') && tokens.at(-1)?.includes(stemOf(used));
  return Boolean(importsDefault) || (name !== 'default' && name !== 'constructor' && hasName);
}

/** A statement that runs as its file loads may change a value that it names, or bind a name that the other reads. */
function setsUp(statement: Definition, other: Definition): boolean {
  if (statement.declaration.kind !== 'statement' || other.declaration.kind === 'statement') return false;
  if (other.declaration.kind === 'constant' && names(statement, other)) return true;
  if (statement.source.file !== other.source.file) return false;
  return namesBoundBy(statement).some((name) => vocabularyOf(other).has(name));
}

function namesBoundBy({ declaration }: Definition): string[] {
  const { tokens } = declaration;
  const isBound = (token: string, at: number): boolean =>
    isWord(token) && (tokens[at + 1] === '=' || BINDERS.has(tokens[at - 1]));
  return remember(boundNames, declaration, () => tokens.filter(isBound));
}

function vocabularyOf({ declaration }: Definition): Set<string> {
  return remember(vocabularies, declaration, () => new Set(declaration.tokens));
}

function sharesObject(a: Definition, b: Definition): boolean {
  const isMember = b.declaration.name.includes('.') || b.declaration.kind === 'class';
  return isMember && a.source.file === b.source.file && ownerOf(a.declaration.name) === ownerOf(b.declaration.name);
}

/** A method is called wherever its object goes. */
function isVisibleElsewhere({ source, declaration: { exported, name, kind } }: Definition): boolean {
  return exported || name.includes('.') || (source.sharesPrivateNames && kind !== 'wiring' && name !== '');
}

function wordsFor(definition: Definition): string[] {
  return [shortName(definition.declaration.name), stemOf(definition)].filter(
    (word) => word !== '' && word !== 'default',
  );
}

/** The word by which an import names the file. */
function stemOf({ source }: Definition): string {
  const { name, dir } = path.posix.parse(source.file);
  return name === 'index' || name === '__init__' ? path.posix.basename(dir) : name;
}
