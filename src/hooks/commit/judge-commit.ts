import { existsSync } from 'node:fs';
import path from 'node:path';
import { isOnDefaultBranch, type LocalOptions, policyBase, withLocalJudge } from '../../cycle/local-judge.ts';
import { awaitsMerge, commitsPolicy } from '../../cycle/policy-edit.ts';
import type { Repository } from '../../git/repository.ts';
import { Tree } from '../../git/tree.ts';
import type { Report } from '../../model/report.ts';
import { POLICY_NOT_YET } from '../../report/overview.ts';
import { policyExcuse } from '../advice.ts';
import { commitUnderWay, type PendingCommit } from './under-way.ts';

/** `excuse` says why a commit that did not pass is made all the same. */
export type CommitVerdict =
  | { kind: 'judged'; commit: PendingCommit; report: Report; notes: string[]; excuse?: string }
  | { kind: 'unverified'; commit?: PendingCommit; error: unknown; excuse?: string };

/** Judges the commit that the git process `gitPid` is making. */
export async function judgeCommit(repository: Repository, gitPid: string, message: string): Promise<CommitVerdict> {
  // A hook runs the tests on so few trees that a second checkout costs more than it saves.
  const options: LocalOptions = { base: null, jobs: 1 };
  let commit: PendingCommit | undefined;
  try {
    [commit, options.base] = await Promise.all([commitUnderWay(repository, gitPid), policyBase(repository)]);
    const { parents } = commit;
    const tree = await Tree.load(repository.objects, commit.tree);
    options.committedPolicy = await commitsPolicy(repository, tree);
    const { report } = await withLocalJudge(repository, options, (judge) =>
      judge.pending({ tree, parents, message, squash: judge.policy.squash }),
    );

    const fails = report.verdict === 'fail';
    const policyMatters = report.policy === 'base' && (fails || options.committedPolicy);
    const notes = policyMatters && (await awaitsMerge(repository, options.base, 'HEAD', tree)) ? [POLICY_NOT_YET] : [];
    return { kind: 'judged', commit, report, notes, excuse: fails ? await excuseFor(repository, options) : undefined };
  } catch (error) {
    return { kind: 'unverified', commit, error, excuse: await excuseFor(repository, options) };
  }
}

async function excuseFor(repository: Repository, options: LocalOptions): Promise<string | undefined> {
  // Stopping a reword would leave the rebase half done, and the commit exists already.
  const isRebasing = ['rebase-merge', 'rebase-apply'].some((name) => existsSync(path.join(repository.gitDir, name)));
  if (isRebasing) return 'a rebase is under way. The push audits its result.';
  return policyExcuse(repository, options, await isOnDefaultBranch(repository));
}
