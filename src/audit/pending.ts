import { listCommits, readMessage } from '../git/history.ts';
import type { Tree } from '../git/tree.ts';
import { looksLikeTest } from '../replay/paths.ts';
import { outlineOf } from '../syntax/index.ts';
import { unique } from '../system/collections.ts';
import { loadRevisions, type Revision } from './commits/revision.ts';
import { holdsFailure } from './ledger/ledger.ts';
import { isMarked } from './ledger/observe.ts';
import { changedCode, type Tools, type Walk } from './walk.ts';

/** How far back a hook looks for the red that opened a test. */
const LOOK_BACK = 20;

/** A commit that is about to be made. */
export interface Pending {
  /** The id of its tree, from `git write-tree`. */
  tree: string;
  /** Full ids. None for a first commit. */
  parents: readonly string[];
  message: string;
  /** Replay every test, and not only those that it affects. */
  wholeSuite?: boolean;
}

/**
 * The walk for a commit hook: only the tests that the commit affects, from just before the reds among them.
 * `recentToo` adds the tests that the latest commits wrote.
 */
export async function pendingWalk(
  tools: Tools,
  { tree, parents, message, wholeSuite }: Pending,
  recentToo = false,
): Promise<Omit<Walk, 'onReplayed'>> {
  const { repository, replay } = tools;
  const sha = '0'.repeat(tree.length);
  const [revision] = (await loadRevisions(repository, [{ sha, tree, parents, ...readMessage(message) }])) as [Revision];
  const [parent] = revision.parents;
  const affected = wholeSuite ? undefined : await scopeOf(tools, parent.tree, revision.tree);
  if ((affected?.length === 0 && !recentToo) || parent.sha === null || parents.length > 1) {
    return { revisions: [revision], leadIn: 0, scope: affected };
  }

  const commits = await listCommits(repository, ['--first-parent', `--max-count=${LOOK_BACK}`, parent.sha]);
  const history = await loadRevisions(
    repository,
    commits.slice(commits.findLastIndex((one) => one.parents.length !== 1) + 1),
  );
  const recent = recentToo ? history.flatMap((one) => one.parents[0].tree.changesTo(one.tree)) : [];
  const scope = affected && unique([...affected, ...recent.map(({ path }) => path).filter(looksLikeTest)]);
  replay.watch(changedCode([revision]));
  let start = history.length;
  for (let at = parent.tree; ;) {
    const open = await openFiles(tools, at, scope);
    const red = history.findLastIndex(
      (one, index) =>
        index < start && open.some((file) => one.tree.entry(file)?.oid !== one.parents[0].tree.entry(file)?.oid),
    );
    if (!history[red]) break;
    [start, at] = [red, history[red].parents[0].tree];
  }
  return { revisions: [...history.slice(start), revision], leadIn: history.length - start, scope };
}

/** The test files that a change affects, and those that it may have deleted. */
async function scopeOf({ replay, kinds }: Tools, before: Tree, after: Tree): Promise<string[]> {
  const deleted = before.changesTo(after).flatMap((change) => (change.after ? [] : change.path));
  const affected = await replay.affected(before, after);
  const deletedKinds = await Promise.all(deleted.map((file) => kinds.of(before, file)));
  return [...affected, ...deleted.filter((_, index) => deletedKinds[index] !== 'exempt')];
}

/** The files that may hold an open test: a failing one, or a marked one. */
async function openFiles({ replay }: Tools, tree: Tree, files: readonly string[] | undefined): Promise<string[]> {
  const open: string[] = [];
  for (const result of (await replay.outcomes(tree, { files })).files.values()) {
    if (holdsFailure(result) || (await outlineOf(tree, result.file))?.tests.some(isMarked)) open.push(result.file);
  }
  return open;
}
