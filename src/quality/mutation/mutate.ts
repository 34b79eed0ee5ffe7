import pLimit from 'p-limit';
import type { Tree } from '../../git/tree.ts';
import type { UnitOutcome } from '../../replay/outcomes.ts';
import type { Replay } from '../../replay/replay.ts';
import { remember } from '../../system/collections.ts';
import { Reach } from '../coverage/reach.ts';
import { rankGuards } from '../map/guards.ts';
import { dependantsOf, namesakesOf } from './circles.ts';
import { type Mutant, mutantsOf } from './mutants.ts';
import type { Target } from './targets.ts';
import { type Fate, trial } from './trial.ts';

export interface Tried extends Mutant, Fate {}

export interface MutationRun {
  readonly tree: Tree;
  readonly mutants: readonly Tried[];
  /** Files whose language has no mutations, or that do not parse. */
  readonly unsupported: readonly string[];
}

/** Enough to keep every checkout busy, without holding a faulty tree for each mutant of a project. */
const AT_ONCE = 4;

/** Seeds each fault in turn, and runs the tests that reach it until one notices. */
export async function mutate(
  replay: Replay,
  tree: Tree,
  targets: readonly Target[],
  onTried?: (done: number, total: number) => void,
): Promise<MutationRun> {
  const found = await Promise.all(targets.map(({ file, lines }) => mutantsOf(tree, file, lines)));
  const mutants = found.flatMap((some) => some ?? []);
  const covering = targets.filter((_, index) => found[index]?.length).map(({ file }) => file);

  const finders = new Map<string, Promise<Finder>>();
  const unitsFor = async (mutant: Mutant, circle: typeof dependantsOf): Promise<UnitOutcome[]> => {
    const { file } = mutant;
    const find = async (): Promise<Finder> => finderFor(replay, tree, file, await circle(replay, tree, file), covering);
    return (await remember(finders, `${circle.name} ${file}`, find))(mutant);
  };

  let done = 0;
  const tryMutant = async (mutant: Mutant): Promise<Tried> => {
    const seeded = { sound: tree, faulty: tree.with([[mutant.file, mutant.faultyText()]]) };
    // A file's own tests kill most of its mutants. The rest of the suite need not even run until one gets past them.
    const near = await unitsFor(mutant, namesakesOf);
    let fate = await trial(replay, seeded, near);
    if (fate.status === 'survived' || fate.status === 'uncovered') {
      const far = (await unitsFor(mutant, dependantsOf)).filter(({ unit }) => !near.some((one) => one.unit === unit));
      if (far.length > 0) fate = await trial(replay, seeded, far);
    }
    onTried?.(++done, mutants.length);
    return { ...mutant, ...fate };
  };
  return {
    tree,
    mutants: await pLimit(AT_ONCE).map(mutants, tryMutant),
    unsupported: targets.filter((_, index) => !found[index]).map(({ file }) => file),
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
