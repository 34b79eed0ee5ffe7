import { labelOf } from '../ledger/observe.ts';
import type { TestRun } from '../ledger/types.ts';
import type { Replay } from '../replay/replay.ts';
import { groupBy } from '../system/collections.ts';
import { outcomeOf } from './outcome-of.ts';

export interface Rerun {
  readonly run: TestRun;
  /** How many further runs must agree with it. */
  readonly times: number;
}

/** Runs tests again, past the cache, to see whether their outcomes repeat. */
export class Reruns {
  /** The tests whose runs of one tree disagreed, by label. */
  readonly flaky = new Map<string, TestRun>();
  private readonly replay: Replay;
  private readonly done = new Set<string>();

  constructor(replay: Replay) {
    this.replay = replay;
  }

  /** For outcomes that bring blame. They are run again in every audit, so that a mended machine clears them. */
  async confirmBlame(asked: readonly Rerun[]): Promise<void> {
    await Promise.all(this.batches(asked).map((batch) => this.repeats(batch)));
  }

  /** For failures that earn credit. That one has repeated is kept in the cache. */
  async confirmCredit(asked: readonly Rerun[]): Promise<void> {
    const confirm = async (batch: Rerun[]): Promise<void> => {
      const { tree } = (batch[0] as Rerun).run;
      const entry = await this.replay.cacheEntry<true>([tree], 'repeated', await this.inputsOf(batch));
      if (entry.items.length === 0 && (await this.repeats(batch))) entry.add(tree, true);
    };
    await Promise.all(this.batches(asked).map(confirm));
  }

  /** The tests, and the files that they used. A rebase onto other work then needs no new run. */
  private async inputsOf(batch: readonly Rerun[]): Promise<unknown> {
    const { tree } = (batch[0] as Rerun).run;
    const { units } = await this.replay.outcomes(tree, { files: batch.map(({ run }) => run.file) });
    const used = units.map(({ trace: { loads, reads, lists, beyond } }) => {
      const isKnown = beyond === 'nothing' && lists.length === 0;
      return isKnown ? [...loads, ...reads].map((file) => [file, tree.entry(file)?.oid]) : tree.id;
    });
    return [batch.map(({ run, times }) => [labelOf(run), run.nth, times].join()).sort(), used];
  }

  /** What is not yet confirmed, in groups that one run can answer. */
  private batches(asked: readonly Rerun[]): Rerun[][] {
    const due = asked
      .map(({ run, times }) => ({ run: { ...run, tree: run.alone ?? run.tree }, times }))
      .filter((one) => one.run.outcome !== 'absent' && !this.done.has(keyOf(one)));
    for (const one of due) this.done.add(keyOf(one));
    return [...groupBy(due, ({ run, times }) => `${run.tree.id} ${run.whole} ${times}`).values()];
  }

  private async repeats(batch: readonly Rerun[]): Promise<boolean> {
    const {
      run: { tree, whole },
      times,
    } = batch[0] as Rerun;
    const query = { files: batch.map(({ run }) => run.file), whole };
    const first = await this.replay.outcomes(tree, query);
    let steady = batch.map(({ run }) => run);
    for (let round = 0; round < times && steady.length > 0; round++) {
      const again = await this.replay.outcomes(tree, { ...query, fresh: true });
      const unsteady = steady.filter((run) => outcomeOf(first, run).outcome !== outcomeOf(again, run).outcome);
      for (const run of unsteady) {
        const earlier = outcomeOf(first, run);
        this.flaky.set(labelOf(run), earlier.failure ? earlier : outcomeOf(again, run));
        const unit = first.files.get(run.file)?.unit;
        if (unit) await this.replay.distrust(unit);
      }
      steady = steady.filter((run) => !unsteady.includes(run));
    }
    return steady.length === batch.length;
  }
}

function keyOf({ run, times }: Rerun): string {
  return [run.tree.id, run.nth, labelOf(run), run.whole, times].join(' ');
}
