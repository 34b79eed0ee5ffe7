import { setTimeout as sleep } from 'node:timers/promises';
import { Judge } from '../audit/judge.ts';
import { redactingErrors } from '../audit/with-judge.ts';
import { POLICY_FILE } from '../config/parse.ts';
import { localOpening, type LocalOptions } from '../cycle/local-judge.ts';
import type { Repository } from '../git/repository.ts';
import { workingTreeStamp } from '../git/working-tree.ts';
import { optionsFor, readUncommitted, type Uncommitted } from './check.ts';

/** Asking git costs a few milliseconds, and unlike a watcher of files it skips what is ignored, on every system. */
const POLL_MILLISECONDS = 300;

export interface Watcher {
  /** Asked before each check, since the base may move. */
  options(): Promise<LocalOptions>;
  check(judge: Judge, work: Uncommitted): Promise<void>;
  onError(error: unknown): void;
}

/** Checks the working tree now and after every change, until the process is ended. One judge keeps the runners warm. */
export async function watchWork(repository: Repository, watcher: Watcher): Promise<never> {
  let warm: { judge: Judge; key: string } | undefined;

  /** A judge reads its policy once, so another base or policy needs another judge. */
  const judgeFor = async (work: Uncommitted): Promise<Judge> => {
    const options = await localOpening(repository, await optionsFor(repository, work, await watcher.options()));
    const key = JSON.stringify([options, work.tree.entry(POLICY_FILE)]);
    if (warm?.key === key) return warm.judge;
    await warm?.judge.close();
    warm = undefined;
    warm = { judge: await Judge.open(repository, options), key };
    return warm.judge;
  };

  for (let seen = ''; ; await sleep(POLL_MILLISECONDS)) {
    const stamp = await workingTreeStamp(repository);
    if (stamp === seen) continue;
    seen = stamp;
    try {
      const work = await readUncommitted(repository);
      const judge = await judgeFor(work);
      await redactingErrors(judge, () => watcher.check(judge, work));
      // The commit hook that follows then finds these runs in the cache.
      judge.replay.save();
    } catch (error) {
      watcher.onError(error);
      // A failure is remembered with its judge, and the next save may have mended it.
      await warm?.judge.close();
      warm = undefined;
    }
  }
}
