import { existsSync } from 'node:fs';
import path from 'node:path';
import { requireRoom } from '../system/disk.ts';
import { TddError } from '../system/errors.ts';
import { shortSha } from '../system/text.ts';
import type { Repository } from './repository.ts';

/** Each worktree has its own, and no push or fetch carries them. They keep the commit through a rebase. */
const KEPT = 'refs/worktree/tdd-kept/';
const UNDER_WAY = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply'];

/** The commits that are set aside, the oldest first. */
export async function keptChanges(repository: Repository): Promise<string[]> {
  const output = await repository.git(['for-each-ref', '--sort=committerdate', '--format=%(objectname)', KEPT]);
  return output.split('\n').filter(Boolean);
}

export async function dropKept(repository: Repository, sha: string): Promise<void> {
  await repository.git(['update-ref', '-d', `${KEPT}${sha}`], { locks: true });
}

/** Throws unless git can change `files` and commit them without touching anything that is not committed. */
export async function requireUntouched(repository: Repository, files: readonly string[]): Promise<void> {
  if (UNDER_WAY.some((name) => existsSync(path.join(repository.gitDir, name)))) {
    throw new TddError('A merge, rebase, revert or cherry-pick is under way.', 'Finish or abort it: see `git status`.');
  }
  requireRoom(repository.root);
  const status = await repository.git(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all']);
  const inTheWay = status.split('\0').find((line) => /^[^ ?]/.test(line) || files.includes(line.slice(3)));
  if (inTheWay === undefined) return;
  throw new TddError(`${inTheWay.slice(3)} has changes that are not committed.`, 'Commit or stash them first.');
}

export async function revertAndKeep(repository: Repository, sha: string): Promise<void> {
  const { code, stdout, stderr } = await repository.tryGit(['revert', '--no-edit', '--no-reference', sha]);
  if (code !== 0) {
    // Where only the commit failed, the revert is staged, and git knows of nothing to abort.
    const isClean =
      (await unmerged(repository)).length === 0 &&
      (await repository.tryGit(['diff', '--cached', '--quiet'])).code !== 0;
    await unstageAgain(repository);
    if (isClean) throw notCommitted(stderr);
    throw new TddError(
      `${shortSha(sha)} does not revert cleanly, so nothing was changed.`,
      'If later commits build on it, roll those back first, the latest first.',
      stdout || stderr,
    );
  }
  await repository.git(['update-ref', `${KEPT}${sha}`, sha], { locks: true });
}

/**
 * Stages a commit's change again, except to `spared`. Where it meets a red's stubs, the change wins.
 * Resolves to the files that git could not merge.
 */
export async function stageAgain(repository: Repository, sha: string, spared: readonly string[]): Promise<string[]> {
  const picked = await repository.tryGit(['cherry-pick', '--no-commit', '--strategy-option=theirs', sha]);
  if (picked.code > 1) throw new TddError('git cherry-pick failed.', 'Mend what git reports.', picked.stderr);
  if (spared.length > 0) {
    const restore = [
      'restore',
      '--source=HEAD',
      '--staged',
      '--worktree',
      '--pathspec-from-file=-',
      '--pathspec-file-nul',
    ];
    await repository.git(restore, { input: spared.join('\0'), env: { GIT_LITERAL_PATHSPECS: '1' } });
  }
  return unmerged(repository);
}

/** Takes back what a revert or `stageAgain` staged, and leaves other edits in the working tree. */
export async function unstageAgain(repository: Repository): Promise<void> {
  await repository.git(['reset', '--quiet', '--merge', 'HEAD']);
}

export async function commitStaged(repository: Repository, message: string): Promise<void> {
  const { code, stderr } = await repository.tryGit(['commit', '--quiet', '--cleanup=whitespace', '--file=-'], {
    input: message,
  });
  if (code !== 0) throw notCommitted(stderr);
}

async function unmerged(repository: Repository): Promise<string[]> {
  return (await repository.git(['diff', '--name-only', '--diff-filter=U', '-z'])).split('\0').filter(Boolean);
}

function notCommitted(output: string): TddError {
  const remedy = 'Mend what git reports, such as a hook, your identity or the signer, then run this again.';
  return new TddError('git could not make the commit, so nothing was changed.', remedy, output);
}
