import pLimit, { type LimitFunction } from 'p-limit';
import type { Tree } from '../git/tree.ts';
import { WHOLE_TREE } from '../runners/failures.ts';
import { remember } from '../system/collections.ts';
import type { UnitOutcome } from './outcomes.ts';

/** The units that were seen never to end on a probe's tree. They are not run there again. */
export class Hangs {
  private readonly byTree = new Map<string, UnitOutcome[]>();
  private readonly turns = new Map<string, LimitFunction>();

  /** Those who look for a hang on one tree take turns, so that only the first waits for it. */
  inTurn<T>(tree: Tree, look: () => Promise<T>): Promise<T> {
    return remember(this.turns, tree.id, () => pLimit(1))(look);
  }

  /** `sound` is the unit's result on a tree where it ends. */
  note(tree: Tree, sound: UnitOutcome, seconds: number): void {
    const message = `The tests did not finish within ${seconds} seconds, twice. They finish on their own commit.`;
    const failure = { kind: 'timeout', message, neverEnded: true } as const;
    const files = sound.files.map(({ file }) => ({ file, tests: [], failure }));
    const { unit, project } = sound;
    remember(this.byTree, tree.id, () => []).push({
      unit,
      project,
      files,
      trace: WHOLE_TREE,
      milliseconds: seconds * 1000,
    });
  }

  on(tree: Tree): readonly UnitOutcome[] {
    return this.byTree.get(tree.id) ?? [];
  }
}
