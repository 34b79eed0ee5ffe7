import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { renderDue, whatIsDue } from '../../cycle/due.ts';
import { isOnDefaultBranch, policyBase } from '../../cycle/local-judge.ts';
import { writeState } from '../../cycle/state.ts';
import type { Repository } from '../../git/repository.ts';
import { stripComments } from '../../git/staged.ts';
import { isFixup } from '../../history/fixups.ts';
import { isWip } from '../../history/wip.ts';
import type { Report } from '../../model/report.ts';
import { decode, shellLine } from '../../system/text.ts';
import { policyExcuse } from '../advice.ts';
import { cannotVerify, letThrough, stopped } from '../output.ts';
import { judgeCommit } from './judge-commit.ts';
import { opensEditor } from './under-way.ts';
import { renderAccepted, renderRejected } from './wording.ts';

/** Gives the verdict on a commit. What is due next is left for post-commit, which knows that the commit was made. */
export async function commitMsg(repository: Repository, gitPid: string, file: string): Promise<number> {
  const written = decode(await readFile(file));
  const message = (opensEditor() ? await stripComments(repository, written) : written).trim();
  // A fixup is judged with its target, at the push.
  if (isFixup(message)) return 0;
  if (isWip(message)) return commitWip(repository);

  const verdict = await judgeCommit(repository, gitPid, message);
  const { excuse } = verdict;
  const amend = verdict.commit?.amend ?? false;
  const howToRetry = (): string => (excuse ? '' : keepMessage(repository, message, amend));
  if (verdict.kind === 'unverified') {
    console.error(cannotVerify(verdict.error, 'commit', excuse) + howToRetry());
    return excuse ? 0 : 2;
  }
  const { report, notes, commit } = verdict;
  if (report.verdict === 'fail') {
    console.error(renderRejected(report, { amend, notes, excuse }) + howToRetry());
    return excuse ? 0 : 1;
  }
  console.error(renderAccepted(report, notes));
  leaveWhatIsDue(repository, commit.tree, report);
  return 0;
}

async function commitWip(repository: Repository): Promise<number> {
  if (!(await isOnDefaultBranch(repository))) {
    console.error('tdd: work in progress, so nothing was checked. It may be pushed to any branch but the default one.');
    return 0;
  }
  const excuse = await policyExcuse(repository, { base: await policyBase(repository) }, true);
  const why = 'work in progress belongs on a side branch.\n  Run `git switch -c <name>`, and commit again.';
  console.error(excuse ? `tdd: ${why}\n${letThrough('commit', excuse)}` : stopped('commit', why));
  return excuse ? 0 : 1;
}

function leaveWhatIsDue({ gitDir }: Repository, tree: string, report: Report): void {
  // Only the affected tests ran. Where none did, reds may be open that this commit knows nothing of.
  const isUnknown = report.commits[0]?.phase === 'exempt' && report.open.length === 0;
  writeState(gitDir, 'due', `${tree}\n${isUnknown ? '' : `${renderDue(whatIsDue(report))}\n`}`);
}

/** Saves the message, and returns a line with the command that uses it again. */
function keepMessage({ gitDir, root }: Repository, message: string, amend: boolean): string {
  if (message === '') return '';
  const kept = writeState(gitDir, 'rejected-message', `${message}\n`);
  const file = kept.startsWith(root + path.sep) && !process.env['GIT_PREFIX'] ? path.relative(root, kept) : kept;
  const all = path.basename(process.env['GIT_INDEX_FILE'] ?? '') === 'index.lock';
  const again = ['git', 'commit', ...(amend ? ['--amend'] : []), ...(all ? ['-a'] : []), '-F', file];
  return `\n  Your message is kept: ${shellLine(again)}`;
}
