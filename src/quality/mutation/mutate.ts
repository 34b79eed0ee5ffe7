import pLimit from 'p-limit';
import type { Tree } from '../../git/tree.ts';
import type { UnitOutcome } from '../../replay/outcomes.ts';
import type { Replay } from '../../replay/replay.ts';
import { evenlySpread, groupBy, remember } from '../../system/collections.ts';
import { Reach } from '../../probes/reach.ts';
import { rankGuards } from '../map/guards.ts';
import { dependantsOf, namesakesOf } from './nearby-tests.ts';
import { type Mutant, mutantsOf } from './mutants.ts';
import { screen } from './screen.ts';
import type { Target } from './targets.ts';
import { type Fate, trial } from './trial.ts';

export interface Tried extends Mutant, Fate {}

export interface MutationRun {
  readonly tree: Tree;
  readonly mutants: readonly Tried[];
  /** Files whose language has no mutations, or that do not parse. */
  readonly unsupported: readonly string[];
}

export interface MutationOptions {
  readonly onTried?: (done: number, total: number) => void;
  /** Where there are more faults than this, an even sample is tried. */
  readonly most?: number | undefined;
}

/** Enough to keep every checkout busy, without holding a faulty tree for each mutant of a project. */
const AT_ONCE = 4;
/** The mutants that share a warm worker. */
const SCREENED = 40;

/** Seeds each fault in turn, and runs the tests that reach it until one notices. */
export async function mutate(
  replay: Replay,
  tree: Tree,
  targets: readonly Target[],
  { onTried, most = Infinity }: MutationOptions = {},
): Promise<MutationRun> {
  const possible = await Promise.all(targets.map(({ file, lines }) => mutantsOf(tree, file, lines)));
  const mutants = evenlySpread(
    possible.flatMap((some) => some ?? []),
    most,
  );
  const byFile = groupBy(mutants, ({ file }) => file);
  const covering = [...byFile.keys()];

  const finders = new Map<string, Promise<Finder>>();
  const unitsFor = async (mutant: Mutant, testsOf: typeof dependantsOf): Promise<UnitOutcome[]> => {
    const { file } = mutant;
    const find = async (): Promise<Finder> =>
      finderFor(replay, tree, file, await testsOf(replay, tree, file), covering);
    return (await remember(finders, `${testsOf.name} ${file}`, find))(mutant);
  };

  const tryMutant = async (mutant: Mutant): Promise<Fate> => {
    const seeded = { sound: tree, faulty: tree.with([[mutant.file, mutant.faultyText()]]) };
    // A file's own tests kill most of its mutants. The rest of the suite need not even run until one gets past them.
    const near = await unitsFor(mutant, namesakesOf);
    const fate = await trial(replay, seeded, near);
    if (fate.status !== 'survived' && fate.status !== 'uncovered') return fate;
    const far = (await unitsFor(mutant, dependantsOf)).filter(({ unit }) => !near.some((one) => one.unit === unit));
    return far.length > 0 ? trial(replay, seeded, far) : fate;
  };

  const fates = new Map<Mutant, Fate>();
  const settle = (mutant: Mutant, fate: Fate): void => {
    fates.set(mutant, fate);
    onTried?.(fates.size, mutants.length);
  };
  await pLimit(AT_ONCE).map(byFile.values(), async (ofFile) => {
    const likeliest = new Map<Mutant, UnitOutcome | undefined>();
    for (const mutant of ofFile) {
      likeliest.set(mutant, (await unitsFor(mutant, namesakesOf))[0] ?? (await unitsFor(mutant, dependantsOf))[0]);
    }
    for (const [unit, group] of groupBy(ofFile, (mutant) => likeliest.get(mutant))) {
      while (unit && group.length > 0) {
        for (const [mutant, fate] of await screen(replay, tree, unit, group.splice(0, SCREENED))) settle(mutant, fate);
      }
    }
  });
  const rest = mutants.filter((mutant) => !fates.has(mutant));
  await pLimit(AT_ONCE).map(rest, async (mutant) => settle(mutant, await tryMutant(mutant)));
  return {
    tree,
    mutants: mutants.map((mutant) => ({ ...mutant, ...(fates.get(mutant) as Fate) })),
    unsupported: targets.filter((_, index) => !possible[index]).map(({ file }) => file),
  };
}

/** Gives the units that reach a mutant: those that import its file first, and then the quickest. */
type Finder = (mutant: Mutant) => UnitOutcome[];

async function finderFor(
  replay: Replay,
  tree: Tree,
  file: string,
  files: readonly string[] | undefined,
  covering: readonly string[],
): Promise<Finder> {
  const outcomes = await replay.outcomes(tree, { files, covering });
  const reach = new Reach(outcomes);
  const guards = await rankGuards(tree, file, outcomes.units);
  const direct = new Set(guards.filter(({ relation }) => relation === 'imports').map(({ unit }) => unit));
  return ({ span }) =>
    reach
      .unitsAt(file, span)
      .sort((a, b) => Number(direct.has(b)) - Number(direct.has(a)) || a.milliseconds - b.milliseconds);
}
