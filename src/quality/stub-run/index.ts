import type { TestRun } from '../../ledger/types.ts';
import { failuresAlone } from '../../probes/alone.ts';
import { outcomeOf } from '../../probes/outcome-of.ts';
import type { Tree } from '../../git/tree.ts';
import type { Replay } from '../../replay/replay.ts';
import type { Filling } from '../../syntax/faults.ts';
import { unique } from '../../system/collections.ts';
import { runFaulty } from '../../probes/faulty-run.ts';
import type { SourceFunction } from '../../history/functions.ts';
import { asksOnlyExistence } from './checks.ts';
import { stubbedFiles } from '../../probes/stub-tree.ts';

export interface Hollow<T extends TestRun = TestRun> {
  readonly test: T;
  /** `both`: it passes whatever the functions do. `junk`: it needs a value, and asks only that there is one.
   * `unchecked`: it executes none of its checks. `as-text`: it reads the source, and does not run it. */
  readonly passes: 'both' | 'junk' | 'unchecked' | 'as-text';
  /** Its outcomes with the stubs in. */
  readonly runs: readonly TestRun[];
}

export interface StubRun<T extends TestRun = TestRun> {
  readonly hollow: readonly Hollow<T>[];
  /** Why nothing could be learnt of some of the tests, as a sentence. */
  readonly unchecked: string | undefined;
}

/**
 * The stub-run: which of `tests`, which pass on `tree`, do not need `functions` to work. For all of a file, give it
 * `outermost(await functionsIn(tree, file))`; `observe` gives the tests of a file.
 */
export async function hollowTests<T extends TestRun>(
  replay: Replay,
  tree: Tree,
  functions: readonly SourceFunction[],
  tests: readonly T[],
): Promise<StubRun<T>> {
  // Few tests pass the junk, so the empty stub seldom has to run.
  const junk = await runOnStubs(replay, tree, functions, tests, 'junk');
  const suspects = [...junk.seen].filter(([, { outcome }]) => outcome === 'passed');
  const nothing = await runOnStubs(
    replay,
    tree,
    functions,
    suspects.map(([test]) => test),
    'nothing',
  );
  const hollow = suspects.flatMap(([test, onJunk]): Hollow<T>[] => {
    const onNothing = nothing.seen.get(test);
    if (onNothing?.outcome === 'passed') return [{ test, passes: 'both', runs: [onJunk, onNothing] }];
    const checks = test.case?.checks ?? [];
    return checks.length > 0 && checks.every(asksOnlyExistence) ? [{ test, passes: 'junk', runs: [onJunk] }] : [];
  });
  return { hollow, unchecked: junk.unchecked ?? nothing.unchecked };
}

async function runOnStubs<T extends TestRun>(
  replay: Replay,
  tree: Tree,
  functions: readonly SourceFunction[],
  tests: readonly T[],
  filling: Filling,
): Promise<{ seen: Map<T, TestRun>; unchecked?: string | undefined }> {
  if (tests.length === 0 || functions.length === 0) return { seen: new Map() };
  const paths = unique(functions.map(({ file }) => file)).join(', ');
  const asked = tests.flatMap((test) => test.case?.checks ?? []).filter(({ strength }) => strength === 'existence');
  const stubbed = await stubbedFiles(tree, functions, filling, asked);
  if (!stubbed) return { seen: new Map(), unchecked: `No stub could be written for the functions in ${paths}.` };

  // A marked red runs only on the tree that has its marker off.
  const sound = tests.find(({ marked }) => marked)?.tree ?? tree;
  const seeded = { sound, faulty: sound.with(stubbed) };
  const seen = await failuresAlone(replay, seeded, tests);
  const rest = tests.filter((test) => !seen.has(test));
  const { units } = await replay.outcomes(sound, { files: rest.map(({ file }) => file) });
  const outcomes = await runFaulty(replay, seeded, units);
  if (typeof outcomes === 'string') return { seen, unchecked: `With stubs in ${paths}, the tests did not finish.` };
  for (const test of rest) seen.set(test, outcomeOf(outcomes, test));
  const loaded = [...seen.values()].every(({ outcome }) => outcome !== 'hidden');
  return { seen, unchecked: loaded ? undefined : `With stubs in ${paths}, the tests did not compile or load.` };
}
