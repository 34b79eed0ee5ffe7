import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Change, Tree } from '../git/tree.ts';
import { belongsToTests, isCode } from '../model/paths.ts';
import { remember, unique } from '../system/collections.ts';
import { foldersOf } from '../system/folders.ts';
import type { Trace } from './result-types.ts';
import type { Runner } from './types.ts';

// A release commit changes the project's own version and nothing else. That matters only to code that asks for it.

/** How one ecosystem writes a project's version. */
export interface Versioning {
  /** Matches the own names of the manifests and lockfiles that hold it. */
  readonly files: RegExp;
  /** A version that the tools accept. */
  readonly valid: RegExp;
  /** Matches the comments in its code, which can ask for nothing. */
  readonly comments?: { readonly files: RegExp; readonly pattern: RegExp };
  /** Takes apart all such files of a tree, by path. Undefined where the version may decide anything else in them. */
  split(texts: ReadonlyMap<string, string>): Split | undefined;
}

export interface Split {
  /** Each time that they give the version of a package of their own. */
  readonly versions: readonly string[];
  /** All else that they say. */
  readonly rest: unknown;
}

/** Code that asks for its version, or opens a manifest, has one of these words. */
const ASKS = /version|metadata|\.toml|\.lock|pom\./i;
const ASKS_NOTHING = /conversion|serialVersionUID|<\?xml version|License,? Version \d|sys\.version_info/gi;

const splits = new WeakMap<Versioning, WeakMap<Tree, Promise<Split | undefined>>>();
/** By blob and pair of versions. */
const noticing = new Map<string, Promise<{ asks: boolean; quotes: boolean }>>();

/** A runner's `harmless`. The parsers are loaded only once a manifest has changed. */
export function ignoringNewVersion(load: () => Promise<{ versioning: Versioning }>): NonNullable<Runner['harmless']> {
  return async (changes, trace, _project, earlier, later) =>
    newVersionOnly((await load()).versioning, changes, trace, [earlier, later]);
}

/** Those of `changes` that only give the project a new version, where this run cannot notice that. */
async function newVersionOnly(
  versioning: Versioning,
  changes: readonly Change[],
  trace: Trace,
  [earlier, later]: readonly [Tree, Tree],
): Promise<Change[]> {
  const own = changes.filter(({ path }) => versioning.files.test(posix.basename(path)));
  const areEdits = own.every(({ before, after }) => before?.mode === 'file' && after?.mode === 'file');
  const areListed = own.some(({ path }) => foldersOf(path).some((folder) => trace.lists.includes(folder)));
  if (own.length === 0 || !areEdits || areListed) return [];

  const [old, current] = [await splitOf(versioning, earlier), await splitOf(versioning, later)];
  if (!old || !current || !isDeepStrictEqual(old.rest, current.rest)) return [];
  // Where the packages of a tree disagree, one may ask for a version that another no longer has.
  const areInStep = [old, current].every(({ versions }) => unique(versions).length === 1);
  const versions = unique([...old.versions, ...current.versions]);
  if (!areInStep || !versions.every((version) => versioning.valid.test(version))) return [];
  return (await mayNotice(versioning, trace, later, versions)) ? [] : own;
}

function splitOf(versioning: Versioning, tree: Tree): Promise<Split | undefined> {
  const known = remember(splits, versioning, () => new WeakMap<Tree, Promise<Split | undefined>>());
  return remember(known, tree, async () => {
    const texts = tree.find(versioning.files).map(async (file) => [file, (await tree.text(file)) ?? ''] as const);
    return versioning.split(new Map(await Promise.all(texts)));
  });
}

async function mayNotice(versioning: Versioning, trace: Trace, tree: Tree, versions: string[]): Promise<boolean> {
  // A module that is not in the tree was generated, perhaps to hold the version.
  if (!trace.loads.every((file) => tree.has(file))) return true;
  const wordsIn = (file: string): Promise<{ asks: boolean; quotes: boolean }> =>
    remember(noticing, `${tree.entry(file)?.oid} ${posix.extname(file)} ${versions.join()}`, async () => {
      const { comments } = versioning;
      const whole = (await tree.text(file)) ?? '';
      const text = comments?.files.test(file) ? whole.replaceAll(comments.pattern, '') : whole;
      return { asks: ASKS.test(text.replaceAll(ASKS_NOTHING, '')), quotes: versions.some((one) => text.includes(one)) };
    });
  const isManifest = (file: string): boolean => versioning.files.test(posix.basename(file));
  const used = [...trace.loads, ...trace.reads].filter((file) => tree.has(file) && !isManifest(file));
  if ((await Promise.all(used.map(wordsIn))).some(({ asks, quotes }) => asks || quotes)) return true;

  // A library may print the version unasked, as in a program's help, and a snapshot may expect it.
  const isExpected = (file: string): boolean => !isCode(file) && (belongsToTests(file) || file.endsWith('.snap'));
  const unseen = trace.beyond === 'data' ? tree.paths().filter(isExpected) : [];
  return (await Promise.all(unseen.map(wordsIn))).some(({ quotes }) => quotes);
}

/** Blanks the `version` of each of these tables that has one, and gives them. */
export function takeVersions(tables: readonly unknown[]): string[] {
  return tables.flatMap((table) => {
    const holder = table as { version?: unknown } | undefined;
    if (typeof holder?.version !== 'string') return [];
    const { version } = holder;
    holder.version = '';
    return version;
  });
}
