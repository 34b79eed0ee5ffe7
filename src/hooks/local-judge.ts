import { existsSync } from 'node:fs';
import path from 'node:path';
import { withJudge } from '../audit/audit.ts';
import type { Judge } from '../audit/judge.ts';
import { withProgress } from '../cli/progress.ts';
import { POLICY_FILE } from '../config/parse.ts';
import { currentBranch } from '../git/upstream.ts';
import { defaultBranch } from '../git/history.ts';
import type { Repository } from '../git/repository.ts';

/**
 * Lends the judge for work on this machine. The policy is the base's, as in CI. Until the base has one, the
 * checkout's own counts, so that `tdd init` takes effect on the branch that it ran on.
 */
export async function withLocalJudge<T>(
  repository: Repository,
  at: { base: string | null; head?: string },
  use: (judge: Judge) => Promise<T>,
): Promise<T> {
  const own = path.join(repository.root, POLICY_FILE);
  const config = existsSync(own) && !(await repository.treeOf(at.base)).has(POLICY_FILE) ? own : undefined;
  return withProgress((onProgress) => withJudge({ ...at, cwd: repository.root, config, cache: true, onProgress }, use));
}

/** The commit whose policy governs new work: the default branch's tip, or `HEAD` where that is the default or there is none. */
export async function policyBase(repository: Repository): Promise<string | null> {
  const [target, current] = await Promise.all([defaultBranch(repository), currentBranch(repository)]);
  const elsewhere = target !== undefined && localName(target) !== current;
  return (await repository.findCommit(elsewhere ? target : 'HEAD')) ?? null;
}

export function localName(branch: string): string {
  return branch.replace(/^origin\//, '');
}
