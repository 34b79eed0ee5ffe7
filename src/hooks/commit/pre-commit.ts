import type { Repository } from '../../git/repository.ts';
import { cannotVerify } from '../output.ts';
import { judgeCommit } from './judge-commit.ts';
import { holdTree } from './under-way.ts';
import { renderPreview } from './wording.ts';

/** Replays the tree before the editor opens. The verdict needs the subject, so only a failure to verify blocks here. */
export async function preCommit(repository: Repository, gitPid: string): Promise<number> {
  const verdict = await judgeCommit(repository, gitPid, '');
  if (verdict.kind === 'judged') {
    holdTree(repository, gitPid, verdict.commit.tree);
    console.error(renderPreview(verdict.report, verdict.excuse === undefined));
    return 0;
  }
  if (verdict.excuse) return 0;
  console.error(
    `${cannotVerify(verdict.error, 'commit')}\n  To save unfinished work on a side branch: git commit -m wip`,
  );
  return 2;
}
