import type { Tree } from '../git/tree.ts';
import type { Outcomes, Query, UnitOutcome } from '../replay/outcomes.ts';
import type { Replay } from '../replay/replay.ts';
import { RunTimeout } from '../runners/failures.ts';

/** Tests are taken never to end once they have run this many times as long as usual, after this long to start. */
const SLOWDOWN = 10;
const START_SECONDS = 20;

interface Trees {
  /** The tests' own tree. */
  readonly own: Tree;
  /** The same tests, on other source. */
  readonly crossed: Tree;
}

/** Runs test files on other source. The test of a fix for an endless loop fails there by never ending. */
export function runOnOtherSource(replay: Replay, trees: Trees, files: readonly string[]): Promise<Outcomes> {
  return replay.hangs.inTurn(trees.crossed, () => runWithLimit(replay, trees, files));
}

async function runWithLimit(replay: Replay, trees: Trees, files: readonly string[]): Promise<Outcomes> {
  const { units } = await replay.outcomes(trees.own, { files });
  const usual = units.reduce((sum, { milliseconds }) => sum + milliseconds / 1000, 0);
  const timeoutSeconds = Math.min(Math.ceil(START_SECONDS + SLOWDOWN * usual), replay.timeoutSeconds);
  // Tests that usually take much of the policy's limit may pass it by chance.
  if (units.length > 0 && SLOWDOWN * usual < timeoutSeconds) {
    const outcomes = await unlessLate(replay, trees.crossed, { files, timeoutSeconds });
    if (outcomes) return outcomes;
    for (const unit of units) {
      if (await neverEnds(replay, trees, unit, timeoutSeconds)) replay.hangs.note(trees.crossed, unit, timeoutSeconds);
    }
  }
  return replay.outcomes(trees.crossed, { files });
}

async function neverEnds(replay: Replay, trees: Trees, unit: UnitOutcome, seconds: number): Promise<boolean> {
  const files = unit.files.map(({ file }) => file);
  if (await unlessLate(replay, trees.crossed, { files, timeoutSeconds: seconds })) return false;
  // A slow build or a busy machine would hold up the tests on their own tree too.
  return (await unlessLate(replay, trees.own, { files, fresh: true, timeoutSeconds: seconds / 2 })) !== undefined;
}

async function unlessLate(replay: Replay, tree: Tree, query: Query): Promise<Outcomes | undefined> {
  try {
    return await replay.outcomes(tree, query);
  } catch (error) {
    if (error instanceof RunTimeout) return undefined;
    throw error;
  }
}
