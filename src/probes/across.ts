import { basename } from 'node:path';
import type { Tree } from '../git/tree.ts';
import type { Edits } from '../history/edits.ts';
import { unmarked } from '../ledger/marks.ts';
import { isFailing } from '../ledger/observe.ts';
import type { Test, TestRun, Transition } from '../ledger/types.ts';
import type { Replay } from '../replay/replay.ts';
import { outlineOf } from '../syntax/index.ts';
import { unique } from '../system/collections.ts';
import { TddError } from '../system/errors.ts';
import { failuresAlone } from './alone.ts';
import { runOnOtherSource } from './endless.ts';
import { graft } from './graft.ts';
import { followSource, type Renames } from './mapping.ts';
import { outcomeOf } from './outcome-of.ts';
import { uncover } from './uncover.ts';

/** A test to run, and the same test on the other side of the commit. */
export interface Subject {
  readonly move: Transition;
  readonly test: Test;
  readonly other: Test | undefined;
}

export interface Crossing {
  tests: Tree;
  source: Tree;
  /** A tree whose tests fit `source`. */
  model: Tree;
  changed: Edits;
  /** Where the source was renamed or moved between the two. */
  mapping: Renames | undefined;
  /** The tests are likely to fail there. */
  mayFail?: boolean;
}

/** Runs the tests of one tree on the source of another. Where they fail for a renamed name, they follow the rename. */
export async function runAcross(
  replay: Replay,
  crossing: Crossing,
  subjects: readonly Subject[],
): Promise<Map<Transition, TestRun>> {
  if (subjects.length === 0) return new Map();
  const { source, model, changed, mapping } = crossing;
  const tests = await unmarked(
    crossing.tests,
    subjects.map(({ test }) => test).filter(({ marked }) => marked),
  );
  const run = async (tree: Tree, some: readonly Subject[]): Promise<[Transition, TestRun][]> => {
    const found = await uncover(tree, some, async (probed, due) => {
      const likely = crossing.mayFail ? due.map(({ test }) => test) : [];
      const failed = await failuresAlone(replay, { sound: tests, faulty: probed }, likely);
      const files = due.flatMap(({ test }) => (failed.has(test) ? [] : test.file));
      const outcomes = await runOnOtherSource(replay, { own: crossing.tests, crossed: probed }, files);
      return due.map((one) => [one, failed.get(one.test) ?? outcomeOf(outcomes, one.test, one.other)]);
    });
    return [...found].map(([{ move }, run]) => [move, run]);
  };

  const own = await graft(tests, source, changed);
  const underOtherHarness = changed.testing.some(isHarness) ? await treesUnderOtherHarness(tests, crossing) : [own];
  const results = new Map(await onFirstThatStarts([own, ...underOtherHarness], (tree) => run(tree, subjects)));
  const unexplained = (seen: TestRun): boolean =>
    isFailing(seen) && (seen.failure?.kind !== 'assertion' || mapping?.size !== 0 || changed.source.moved);
  const failed = subjects.filter(({ move }) => unexplained(results.get(move) as TestRun));
  if (!mapping || failed.length === 0) return results;

  const counterparts = await counterpartsOf(crossing, subjects);
  const moved = failed.map((subject) => ({
    ...subject,
    // Its class may have taken the name that it has in the other file.
    other: subject.other ?? subject.move.before,
    test: { ...subject.test, file: counterparts.get(subject.test.file) ?? subject.test.file },
  }));
  const runMapped = async (tree: Tree): ReturnType<typeof run> =>
    run(await followSource(tree, model, counterparts, mapping), moved);
  // The other harness knows the new paths, but only their own can run tests that were written for another runner.
  const keepsRunner = (await runnersOf(replay, own)) === (await runnersOf(replay, underOtherHarness[0] ?? own));
  const trees = keepsRunner ? underOtherHarness : [own, ...underOtherHarness];
  for (const [move, result] of await onFirstThatStarts(trees, runMapped)) {
    // The mapping explains a failure away, or shows the assertion that a missing name had covered.
    if (result.outcome === 'passed' || result.failure?.kind === 'assertion') results.set(move, result);
  }
  return results;
}

async function runnersOf(replay: Replay, tree: Tree): Promise<string> {
  return (await replay.projects(tree)).map(({ runner }) => runner).join();
}

/** One side's harness may not even start on the other's source, as when its config imports a file that moved. */
async function onFirstThatStarts<T>(trees: readonly Tree[], run: (tree: Tree) => Promise<T>): Promise<T> {
  const [first, ...others] = trees as [Tree, ...Tree[]];
  const rest = others.filter(({ id }) => id !== first.id);
  try {
    return await run(first);
  } catch (error) {
    if (!(error instanceof TddError) || rest.length === 0) throw error;
    return onFirstThatStarts(rest, run);
  }
}

/**
 * The tests on the other source, with that source's harness. The source may have taken the tests' manifest, so the
 * second tree has the model's settings there too.
 */
async function treesUnderOtherHarness(tests: Tree, { source, model, changed }: Crossing): Promise<Tree[]> {
  const crossed = await graft(tests, source, { ...changed, testing: changed.testing.filter((one) => !isHarness(one)) });
  const harness = changed.testing.filter((one) => isHarness(one) && model.has(one.path));
  return [crossed, await graft(model, crossed, { testing: harness, inline: [] })];
}

function isHarness({ kind }: Edits['testing'][number]): boolean {
  return kind === 'harness';
}

/** For each changed file of tests or support, the file of the model that holds the same tests. */
async function counterpartsOf(
  { tests, model, changed }: Crossing,
  subjects: readonly Subject[],
): Promise<Map<string, string>> {
  const sides = subjects.map(({ move }) => [move.before?.file, move.after?.file]);
  const files = unique([
    ...changed.testing.filter((one) => !isHarness(one)).map(({ path }) => path),
    ...changed.inline,
  ]);
  const counterparts = new Map<string, string>();
  for (const file of files) {
    if (!(await outlineOf(tests, file))) continue;
    const related = sides.filter((pair) => pair.includes(file)).flat();
    const elsewhere = related.find((path) => path !== undefined && path !== file);
    const namesake = files.find((other) => model.has(other) && !tests.has(other) && basename(other) === basename(file));
    counterparts.set(file, model.has(file) ? file : (elsewhere ?? namesake ?? file));
  }
  return counterparts;
}
