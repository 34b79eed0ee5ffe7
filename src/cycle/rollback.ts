import { loadRevisions, type Revision } from '../history/revision.ts';
import { isAncestor } from '../git/branches.ts';
import { commitChange, readPosition } from '../git/commit-change.ts';
import { listCommits } from '../git/history.ts';
import { pathspecOf } from '../git/pathspec.ts';
import { pickOnto } from '../git/merge.ts';
import type { Repository } from '../git/repository.ts';
import { keepChange, keptChanges } from '../git/set-aside.ts';
import { belongsToTests } from '../model/paths.ts';
import { plain } from '../system/terminal.ts';
import { TddError } from '../system/errors.ts';
import { shellLine, shortSha } from '../system/text.ts';

/** Reverts a commit and keeps its change. Resolves to what the person does next. */
export async function rollBack(repository: Repository, ref: string): Promise<string> {
  const commit = await readCommit(repository, await repository.resolveCommit(ref));
  const name = shortSha(commit.sha);
  if ((await keptChanges(repository)).includes(commit.sha)) {
    throw new TddError(`${name} is already set aside.`, 'Commit a red for it, then run `tdd rollback --reapply`.');
  }
  if (commit.parents.length > 1) {
    throw new TddError(`${name} is a merge.`, 'Roll back the commits that it brought, one at a time.');
  }
  if (!(await isAncestor(repository, commit.sha, 'HEAD'))) {
    throw new TddError(`${name} is not on this branch.`, 'Switch to a branch that holds it.');
  }
  await revert(repository, commit);
  await keepChange(repository, commit.sha);

  const tests = filesOf(commit)
    .filter((file) => belongsToTests(file) && commit.tree.has(file))
    .map(pathspecOf);
  return [
    `Reverted ${name} (${plain(commit.subject)}). Its change is kept.`,
    tests.length > 0
      ? `  1. Take back its tests, or write your own: ${plain(shellLine(['git', 'checkout', name, '--', ...tests]))}`
      : '  1. Write a test that fails without it.',
    '  2. Commit the tests as "test: add failing spec for …".',
    '  3. Run `tdd rollback --reapply`, which commits the change as the green.',
  ].join('\n');
}

async function revert(repository: Repository, commit: Revision): Promise<void> {
  const name = shortSha(commit.sha);
  const position = await readPosition(repository);
  const { tree, conflicts } = await pickOnto(repository, position, commit.tree, commit.parents[0].tree);
  if (conflicts.length > 0) {
    throw new TddError(
      `${name} does not revert cleanly in ${conflicts.join(', ')}, so nothing was changed.`,
      'If later commits build on it, roll those back first, the latest first.',
    );
  }
  if (position.tree.equals(tree)) {
    throw new TddError(`Nothing of ${name} is left on this branch to revert.`, 'Check the commit with `git show`.');
  }
  // The message is that of `git revert`, which runs no checking hooks either.
  const message = `Revert "${commit.subject}"\n\nThis reverts commit ${commit.sha}.\n`;
  await commitChange(repository, { position, tree, message, skipChecks: true });
}

export async function readCommit(repository: Repository, sha: string): Promise<Revision> {
  const [commit] = await loadRevisions(repository, await listCommits(repository, ['--max-count=1', sha]));
  return commit as Revision;
}

export function filesOf({ parents, tree }: Revision): string[] {
  return parents[0].tree.changedPaths(tree);
}
