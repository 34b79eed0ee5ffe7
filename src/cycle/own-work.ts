import { defaultBranch } from '../git/history.ts';
import type { Repository } from '../git/repository.ts';
import { currentBranch, commitsNotIn } from '../git/upstream.ts';
import { startOf } from './start.ts';

/** A default branch that is never pushed has no end, so only this much of it is taken for the work in hand. */
const MOST_UNPUSHED = 50;

/**
 * Where the work in hand begins, as `from` of a range. Undefined where it has no commits yet.
 *
 * On a branch, it is all that `base` or the default branch lacks. On the default branch itself, it is all that was
 * committed since the hooks were installed and is not pushed.
 */
export async function ownWork(repository: Repository, base?: string): Promise<string[] | undefined> {
  const [head, target, current] = await Promise.all([
    repository.findCommit('HEAD'),
    base ?? defaultBranch(repository),
    currentBranch(repository),
  ]);
  if (head === undefined) return undefined;
  if (target !== undefined && target !== current) {
    const { size, from } = await commitsNotIn(repository, head, [target]);
    return size > 0 ? from : undefined;
  }

  const start = startOf(repository);
  const excluded = ['--remotes', ...(start ?? [])];
  const { size, from } = await commitsNotIn(repository, head, excluded);
  // With no remote and no install, nothing says where the work began. After an install in an empty repository, all is new.
  const beganEmpty = start?.length === 0;
  if (size === 0 || (from.length === 0 && !beganEmpty)) return undefined;
  return size > MOST_UNPUSHED ? (await commitsNotIn(repository, head, excluded, MOST_UNPUSHED)).from : from;
}
