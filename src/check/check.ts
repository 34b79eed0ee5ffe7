import type { Judge } from '../audit/judge.ts';
import type { LocalOptions } from '../cycle/local-judge.ts';
import { commitsPolicy } from '../cycle/policy-edit.ts';
import type { Repository } from '../git/repository.ts';
import { snapshot } from '../git/working-tree.ts';
import { mergeHeads } from '../git/staged.ts';
import type { Tree } from '../git/tree.ts';
import type { Report } from '../model/report.ts';
import { type ChosenTest, reasonsFor } from './reasons.ts';

/** The commit that the working tree would make. */
export interface Uncommitted {
  tree: Tree;
  parents: string[];
  /** The files that differ from `HEAD`. */
  changed: string[];
}

/** What `tdd check --format json` prints: the audit's report of one commit, whose id is all zeros. */
export interface Checked extends Report {
  ran: ChosenTest[];
}

export async function readUncommitted(repository: Repository): Promise<Uncommitted> {
  const [head, merged] = await Promise.all([repository.findCommit('HEAD'), mergeHeads(repository)]);
  const committed = await repository.treeOf(head ?? null);
  const tree = await snapshot(repository, committed);
  const changed = committed.changedPaths(tree);
  return { tree, parents: head === undefined ? [] : [head, ...merged], changed };
}

/** The options under which the commit hook would judge this work. */
export async function optionsFor(
  repository: Repository,
  work: Uncommitted,
  options: LocalOptions,
): Promise<LocalOptions> {
  return { ...options, jobs: options.jobs ?? 1, committedPolicy: await commitsPolicy(repository, work.tree) };
}

export async function checkWork(
  judge: Judge,
  { tree, parents, changed }: Uncommitted,
  { message = '', squash = judge.policy.squash }: { message?: string; squash?: boolean },
): Promise<Checked> {
  const { report, trail, affected = trail.scope } = await judge.pending({ tree, parents, message, squash });
  const outcomes = await judge.replay.outcomes(tree, { files: affected });
  const onBranch = trail.head.edits.files.map(({ path }) => path);
  return { ...report, ran: reasonsFor(outcomes, new Set([...changed, ...onBranch])) };
}
