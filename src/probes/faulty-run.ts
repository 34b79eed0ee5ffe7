import type { Tree } from '../git/tree.ts';
import { hasFailure, type Outcomes, type Query, type UnitOutcome } from '../replay/outcomes.ts';
import type { Replay } from '../replay/replay.ts';
import { RunTimeout } from '../runners/failures.ts';
import type { FileResult } from '../runners/result-types.ts';
import { TddError } from '../system/errors.ts';

/** A faulty run may take this many times as long as the sound one did, and this long to start. */
const SLOWDOWN = 4;
const START_SECONDS = 8;
const LONGEST_SECONDS = 500;

export interface Seeded {
  readonly sound: Tree;
  readonly faulty: Tree;
}

type Run = Outcomes | 'timeout' | 'crash';

/** Runs `units`, which are results from the sound tree, on the faulty one. That may hang the runner or bring it down. */
export async function runFaulty(
  replay: Replay,
  { sound, faulty }: Seeded,
  units: readonly UnitOutcome[],
  bail = false,
): Promise<Run> {
  const seconds = units.reduce((sum, { milliseconds }) => sum + milliseconds, 0) / 1000;
  const files = units.flatMap((unit) => unit.files.map(({ file }) => file));
  for (let limit = Math.ceil(START_SECONDS + SLOWDOWN * seconds); ; limit *= SLOWDOWN) {
    const run = await attempt(replay, faulty, { files, bail, timeoutSeconds: limit });
    if (run !== 'timeout' || limit > LONGEST_SECONDS) return run;
    // A slow build or a busy machine is no hang. The fault is to blame only if the sound tree needs far less time.
    const control = await attempt(replay, sound, { files, fresh: true, timeoutSeconds: Math.ceil(limit / 2) });
    if (control !== 'timeout') return run;
  }
}

/** Whether a test of `units` that passes on the sound tree does not pass on the faulty one. */
export async function breaksATest(replay: Replay, seeded: Seeded, units: readonly UnitOutcome[]): Promise<boolean> {
  if (units.length === 0) return false;
  // A run can stop at its first failure only where it had none before.
  const run = await runFaulty(replay, seeded, units, !units.some(hasFailure));
  if (typeof run === 'string') return true;
  const passes = ({ tests }: FileResult): number => tests.filter(({ status }) => status === 'passed').length;
  return units
    .flatMap(({ files }) => files)
    .some((sound) => {
      const faulty = run.files.get(sound.file);
      return !faulty || passes(faulty) < passes(sound) || (faulty.failure !== undefined && !sound.failure);
    });
}

async function attempt(replay: Replay, tree: Tree, query: Query): Promise<Run> {
  try {
    return await replay.outcomes(tree, query);
  } catch (error) {
    if (!(error instanceof TddError)) throw error;
    return error instanceof RunTimeout ? 'timeout' : 'crash';
  }
}
