import type { Repository } from './repository.ts';
import { setRef } from './write.ts';

/** Each worktree has its own, and no push or fetch carries them. They keep the commit through a rebase. */
const KEPT = 'refs/worktree/tdd-kept/';

/** The commits that are set aside, the oldest first. */
export async function keptChanges(repository: Repository): Promise<string[]> {
  const output = await repository.git(['for-each-ref', '--sort=committerdate', '--format=%(objectname)', KEPT]);
  return output.split('\n').filter(Boolean);
}

export async function keepChange(repository: Repository, sha: string): Promise<void> {
  await setRef(repository, `${KEPT}${sha}`, sha);
}

export async function dropKept(repository: Repository, sha: string): Promise<void> {
  await repository.git(['update-ref', '-d', `${KEPT}${sha}`], { locks: true });
}
