import { claimOf } from '../history/claims.ts';
import type { Revision } from '../history/revision.ts';
import type { Judge } from '../audit/judge.ts';
import { blocks, type Report } from '../model/report.ts';
import type { Repository } from '../git/repository.ts';
import { commitChange, type Position, readPosition } from '../git/commit-change.ts';
import { requireClearWay } from '../git/in-the-way.ts';
import { pickOnto } from '../git/merge.ts';
import { dropKept, keptChanges } from '../git/set-aside.ts';
import type { Tree } from '../git/tree.ts';
import { commitTree } from '../git/write.ts';
import { policyBase, withLocalJudge } from './local-judge.ts';
import { belongsToTests } from '../model/paths.ts';
import { renderFinding } from '../report/formats/text.ts';
import { TddError } from '../system/errors.ts';
import { shortSha } from '../system/text.ts';
import { filesOf, readCommit } from './rollback.ts';
import { overStubs } from './stubs.ts';

/** Commits a change that was set aside, if it is now a true green. Otherwise it changes nothing. */
export async function reapply(repository: Repository, ref: string | undefined): Promise<Report> {
  const commit = await readCommit(repository, await findKept(repository, ref));
  const [position, base] = await Promise.all([readPosition(repository), policyBase(repository)]);

  const { change, report } = await withLocalJudge(repository, { base }, async (judge) => {
    const tree = await withKeptChange(judge, position, commit);
    await requireClearWay(repository, position.tree, tree);
    const message = greenMessage(commit, judge);
    const draft = await repository.treeOf(await commitTree(repository, position.sha, tree, 'draft'));
    const judged = await judge.pending({ tree: draft.id, parents: [position.sha], message });
    return { change: { position, tree, message }, report: judged.report };
  });
  if (report.commits[0]?.phase !== 'green' || report.verdict === 'fail') throw notGreen(commit, report);

  await commitChange(repository, change);
  await dropKept(repository, commit.sha);
  return report;
}

/** The head's tree with the kept change in it, worked out in memory. */
async function withKeptChange(judge: Judge, head: Position, kept: Revision): Promise<Tree> {
  const before = kept.parents[0].tree;
  // The red's version of a test file is the one that must pass.
  const isRewritten = (file: string): boolean =>
    head.tree.has(file) && head.tree.entry(file)?.oid !== before.entry(file)?.oid;
  const spared = filesOf(kept).filter((file) => belongsToTests(file) && isRewritten(file));
  const { tree, conflicts } = await pickOnto(judge.repository, head, before, kept.tree.withFrom(before, spared));

  const resolved: [string, Buffer][] = [];
  for (const file of conflicts) {
    const content = await overStubs(judge, head, kept, file);
    if (!content) {
      throw new TddError(
        `The change no longer applies to ${file}, where later work is on the same lines.`,
        `To keep both, ${byHand(kept.sha)}.`,
      );
    }
    resolved.push([file, content]);
  }
  return tree.with(resolved);
}

function byHand(sha: string): string {
  return `apply it yourself with \`git cherry-pick --no-commit ${shortSha(sha)}\``;
}

export async function findKept(repository: Repository, ref: string | undefined): Promise<string> {
  const kept = await keptChanges(repository);
  const sha = ref === undefined ? kept[0] : await repository.resolveCommit(ref);
  if (sha !== undefined && kept.includes(sha)) return sha;
  throw new TddError(`${ref ?? 'Nothing'} is ${ref ? 'not ' : ''}set aside.`, 'Run `tdd rollback <commit>` first.');
}

function greenMessage({ subject, message }: Revision, { policy }: Judge): string {
  if (claimOf(subject, policy.subjects) === 'green') return message;
  return message.replace(/^(?:\w+(\([^)]*\))?!?:\s*)?/, 'feat$1: ');
}

function notGreen({ sha }: Revision, { commits, findings }: Report): TddError {
  if (commits[0]?.phase !== 'green') {
    return new TddError(
      `The change of ${shortSha(sha)} closes no open test, so it stays set aside.`,
      'Commit a test that fails without it and passes with it, then run this again.',
    );
  }
  const errors = findings.filter(blocks).map((finding) => renderFinding(finding));
  return new TddError(
    `The change of ${shortSha(sha)} is not a sound green, so it stays set aside.`,
    `Commit a better red and run this again, or ${byHand(sha)} and mend it.`,
    errors.join('\n'),
  );
}
