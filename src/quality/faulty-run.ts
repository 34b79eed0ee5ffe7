import type { Tree } from '../git/tree.ts';
import type { Outcomes, UnitOutcome } from '../replay/outcomes.ts';
import type { Replay } from '../replay/replay.ts';
import { RunTimeout } from '../runners/failures.ts';
import { TddError } from '../system/errors.ts';

/** A faulty run may take this many times as long as the sound one did, and this long to start. */
const SLOWDOWN = 4;
const START_SECONDS = 8;

/** Runs `units` on a tree with a fault in it, which may hang the runner or bring it down. `units` passed without it. */
export async function runFaulty(
  replay: Replay,
  tree: Tree,
  units: readonly UnitOutcome[],
  bail = false,
): Promise<Outcomes | 'timeout' | 'crash'> {
  const seconds = units.reduce((sum, { milliseconds }) => sum + milliseconds, 0) / 1000;
  const files = units.flatMap((unit) => unit.files.map(({ file }) => file));
  try {
    return await replay.outcomes(tree, { files, bail, timeoutSeconds: Math.ceil(START_SECONDS + SLOWDOWN * seconds) });
  } catch (error) {
    if (!(error instanceof TddError)) throw error;
    return error instanceof RunTimeout ? 'timeout' : 'crash';
  }
}
