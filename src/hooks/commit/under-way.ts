import type { Repository } from '../../git/repository.ts';
import { headCommit, mergeHeads, stagedTree } from '../../git/staged.ts';
import { readState, removeState, writeState } from '../../cycle/state.ts';
import { isAmend } from './amend.ts';

const FILE = 'staged';

export interface PendingCommit {
  tree: string;
  parents: string[];
  amend: boolean;
}

/** The commit that the git process `gitPid` is making. */
export async function commitUnderWay(repository: Repository, gitPid: string): Promise<PendingCommit> {
  const [tree, head, merged] = await Promise.all([
    takeHeldTree(repository, gitPid) ?? stagedTree(repository, process.env['GIT_INDEX_FILE']),
    headCommit(repository),
    mergeHeads(repository),
  ]);
  if (!head) return { tree, parents: [], amend: false };
  const amend = merged.length === 0 && (await isAmend(gitPid, head));
  return { tree, parents: amend ? head.parents : [head.sha, ...merged], amend };
}

/** Git commits the index as it was before the editor opened, whatever is staged meanwhile. */
export function holdTree(repository: Repository, gitPid: string, tree: string): void {
  writeState(repository.gitDir, FILE, `${gitPid} ${tree}`);
}

function takeHeldTree(repository: Repository, gitPid: string): string | undefined {
  const [pid, tree] = readState(repository.gitDir, FILE)?.split(' ') ?? [];
  removeState(repository.gitDir, FILE);
  return pid === gitPid && opensEditor() ? tree : undefined;
}

export function opensEditor(): boolean {
  return process.env['GIT_EDITOR'] !== ':';
}
