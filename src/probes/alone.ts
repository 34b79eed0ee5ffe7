import type { Tree } from '../git/tree.ts';
import type { TestRun } from '../ledger/types.ts';
import type { UnitOutcome } from '../replay/outcomes.ts';
import type { Replay } from '../replay/replay.ts';
import { withEmptyTests } from '../syntax/empty-tests.ts';
import { outlineOf } from '../syntax/index.ts';
import { groupBy, remember } from '../system/collections.ts';
import { runFaulty, type Seeded } from './faulty-run.ts';
import { outcomeOf } from './outcome-of.ts';

// A probe often asks whether a few tests of a slow file fail. So it first runs them alone: with the other tests of the
// file emptied. They must pass like that on their own tree. Then a failure counts. A pass never does, since it may
// need what an emptied test did.

const SLOW_MILLISECONDS = 700;
/** To run alone must take no more than this share of a file's tests, and of its time. */
const MOST_SHARE = 0.5;

/** The files whose time turned out to be spent on loading. */
const noFaster = new WeakMap<Replay, Set<string>>();
/** Several probes of one commit ask for the same tests. */
const texts = new WeakMap<Tree, Map<string, Promise<string | undefined>>>();

export interface Alone<T extends TestRun> {
  /** Those of the tests that pass alone. */
  readonly tests: readonly T[];
  /** The runs in which they did. */
  readonly units: readonly UnitOutcome[];
  /** The same tree, or another with these test files, in which they are alone. */
  on(tree: Tree): Tree;
}

/** Undefined where it would save little, or none of `tests` passes alone on `own`, which is their tree. */
export async function aloneIn<T extends TestRun>(
  replay: Replay,
  own: Tree,
  tests: readonly T[],
): Promise<Alone<T> | undefined> {
  if (replay.full) return undefined;
  const skipped = remember(noFaster, replay, () => new Set<string>());
  const { files } = await replay.outcomes(own, { files: tests.map(({ file }) => file) });
  const edits: [file: string, text: string][] = [];
  const units: UnitOutcome[] = [];
  const passing: T[] = [];

  for (const [file, some] of groupBy(tests, (test) => test.file)) {
    const usual = files.get(file)?.unit;
    if (!usual || usual.milliseconds < SLOW_MILLISECONDS || usual.files.length > 1 || skipped.has(file)) continue;
    const text = await withOnly(own, file, some);
    if (text === undefined) continue;
    const run = await runFaulty(replay, { sound: own, faulty: own.with([[file, text]]) }, [usual]);
    if (typeof run === 'string' || some.some((test) => outcomeOf(run, test).outcome !== 'passed')) continue;
    if (run.units.some(({ milliseconds }) => milliseconds > MOST_SHARE * usual.milliseconds)) skipped.add(file);
    edits.push([file, text]);
    units.push(...run.units);
    passing.push(...some);
  }

  const on = (tree: Tree): Tree => tree.with(edits.filter(([file]) => tree.entry(file)?.oid === own.entry(file)?.oid));
  return passing.length > 0 ? { tests: passing, units, on } : undefined;
}

/** Those of `tests` that fail alone on the faulty tree. Each run is of that tree, and has the other as `alone`. */
export async function failuresAlone<T extends TestRun>(
  replay: Replay,
  { sound, faulty }: Seeded,
  tests: readonly T[],
): Promise<Map<T, TestRun>> {
  const alone = await aloneIn(replay, sound, tests);
  const run = alone && (await runFaulty(replay, { sound: alone.on(sound), faulty: alone.on(faulty) }, alone.units));
  if (!alone || !run || typeof run === 'string') return new Map();
  const seen = alone.tests.map((test) => [test, { ...outcomeOf(run, test), tree: faulty, alone: run.tree }] as const);
  return new Map(seen.filter(([, { outcome }]) => outcome === 'failed'));
}

async function withOnly(tree: Tree, file: string, kept: readonly TestRun[]): Promise<string | undefined> {
  const all = (await outlineOf(tree, file))?.tests ?? [];
  const starts = new Set(kept.map((test) => test.case?.span[0]));
  if (starts.has(undefined) || starts.size > MOST_SHARE * all.length) return undefined;
  const others = all.filter(({ span }) => !starts.has(span[0]));
  const known = remember(texts, tree, () => new Map<string, Promise<string | undefined>>());
  return remember(known, [file, ...starts].join(), () => withEmptyTests(tree, file, others));
}
