import { mergeBase } from '../git/history.ts';
import type { Tree } from '../git/tree.ts';
import { readEdits } from '../history/edits.ts';
import type { Parent } from '../history/revision.ts';
import { firstSeen } from '../ledger/ledger.ts';
import { fullName, labelOf, observe } from '../ledger/observe.ts';
import type { Test, TestRun, Transition } from '../ledger/types.ts';
import { looksLikeTest } from '../model/paths.ts';
import { crossRun } from '../probes/cross-run.ts';
import { compareVersions } from '../proofs/same-values.ts';
import { outlineOf } from '../syntax/index.ts';
import type { TestCase } from '../syntax/types.ts';
import { unique } from '../system/collections.ts';
import type { CommitFacts, SetAside } from './facts.ts';
import type { Tools } from './walk.ts';

/** A conflict has no automatic merge to compare with, so each side's tests are looked for in the result. */
export async function setAsideByMerges(tools: Tools, commits: readonly CommitFacts[]): Promise<SetAside[]> {
  const found: SetAside[] = [];
  for (const commit of commits) {
    const [ours, theirs] = commit.parents;
    if (!ours.sha || !theirs?.sha) continue;
    const fork = await tools.repository.treeOf((await mergeBase(tools.repository, ours.sha, theirs.sha)) ?? null);
    for (const side of [ours, theirs]) {
      const other: Parent = side === ours ? theirs : ours;
      const meetsBranch = commits.some(({ sha }) => sha === other.sha);
      const missing = await missingFrom(commit.tree, side.tree, other.tree, fork);
      const runs = missing.length > 0 ? await runOnMerge(tools, commit, side.tree, missing) : [];
      found.push(...runs.filter(({ run }) => !isCrossRun(run, commit)).map((one) => ({ ...one, commit, meetsBranch })));
    }
  }
  return found;
}

interface Missing {
  readonly file: string;
  readonly source: TestCase;
  readonly deleted: boolean;
}

/** The tests that `side` alone wrote since the fork, and whose bodies `merged` lacks. */
async function missingFrom(merged: Tree, side: Tree, other: Tree, fork: Tree): Promise<Missing[]> {
  const [written, differing] = [changedPaths(fork, side), changedPaths(side, merged)];
  const missing: Missing[] = [];
  for (const file of written.filter((path) => differing.includes(path))) {
    const own = await testsIn(side, [file]);
    if (own.length === 0) continue;
    // Either side may have moved a test to another file.
    const near = (paths: readonly string[]): string[] => unique([file, ...paths.filter(looksLikeTest)]);
    const [earlier, later] = await Promise.all([testsIn(fork, near(written)), testsIn(merged, near(differing))]);
    const bodies = new Set([...earlier, ...later].map(bodyOf));

    for (const source of own.filter((test) => !bodies.has(bodyOf(test)))) {
      const isNamesake = ({ name }: TestCase): boolean => fullName(name) === fullName(source.name);
      const versionIn = async (tree: Tree): Promise<string> =>
        (await testsIn(tree, [file])).filter(isNamesake).map(bodyOf).join();
      // Where both sides edit one test, neither version need pass on their joint source.
      if ((await versionIn(other)) === (await versionIn(fork)))
        missing.push({ file, source, deleted: !later.some(isNamesake) });
    }
  }
  return missing;
}

async function runOnMerge(
  { replay, kinds }: Tools,
  merge: CommitFacts,
  side: Tree,
  missing: readonly Missing[],
): Promise<Pick<SetAside, 'test' | 'run' | 'fate'>[]> {
  const files = unique(missing.map(({ file }) => file));
  const outcomes = await replay.outcomes(side, { files });
  const moves = new Map<Transition, Missing>();
  for (const file of files) {
    const merged = await observe(merge.ledger.outcomes, file);
    for (const test of await observe(outcomes, file)) {
      const lost = test.outcome === 'passed' && missing.find(({ source }) => source === test.case);
      const heir = merged.find((one) => labelOf(one) === labelOf(test));
      const [before, after] = [firstSeen(test, 'side'), heir && firstSeen(heir, 'merge')];
      if (lost) moves.set({ event: 'kept', before, after, edited: true }, lost);
    }
  }

  const edits = await readEdits(kinds, side, merge.tree);
  const runs = [...(await crossRun(replay, edits, [...moves.keys()]))].map(async ([move, run]) => {
    const [test, after] = [move.before as Test, move.after];
    if (moves.get(move)?.deleted) return { test, run, fate: 'deleted' } as const;
    const follows = after && (await compareVersions(test, after, edits, true)) === 'same-values';
    return { test, run, fate: follows ? 'adapted' : 'rewritten' } as const;
  });
  return Promise.all(runs);
}

/** The merge's edit of the automatic one shows it already, and is judged as any commit's. */
function isCrossRun(test: TestRun, { moves, edits }: CommitFacts): boolean {
  return moves.some(
    ({ before, event, edited }) =>
      before && labelOf(before) === labelOf(test) && (event === 'removed' || (edited && edits.source.behaviour)),
  );
}

function changedPaths(from: Tree, to: Tree): string[] {
  return from.changesTo(to).map(({ path }) => path);
}

async function testsIn(tree: Tree, files: readonly string[]): Promise<TestCase[]> {
  const outlines = await Promise.all(files.map((file) => outlineOf(tree, file)));
  return outlines.flatMap((outline) => outline?.tests ?? []);
}

function bodyOf({ body }: TestCase): string {
  return body.join(' ');
}
