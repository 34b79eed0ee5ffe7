import { TddError } from '../system/errors.ts';
import type { GitResult } from './git.ts';
import { requireClearWay, untrackedInTheWay } from './in-the-way.ts';
import { porcelain } from './porcelain.ts';
import type { Repository } from './repository.ts';
import type { Tree } from './tree.ts';
import { currentBranch } from './upstream.ts';
import { commitTree } from './write.ts';

/** Where the checkout is. */
export interface Position {
  readonly branch: string | undefined;
  readonly sha: string;
  readonly tree: Tree;
}

export interface PlannedCommit {
  /** Where the checkout was when the change was worked out. */
  readonly position: Position;
  readonly tree: Tree;
  readonly message: string;
  readonly skipChecks?: boolean;
}

const MEND = 'Mend what git reports, such as a hook, your identity or the signer';

export async function readPosition(repository: Repository): Promise<Position> {
  const [branch, sha] = await Promise.all([currentBranch(repository), repository.resolveCommit('HEAD')]);
  return { branch, sha, tree: await repository.treeOf(sha) };
}

/** Commits a tree in the user's checkout. It changes nothing if the checkout has moved, or their work is in the way. */
export async function commitChange(repository: Repository, change: PlannedCommit): Promise<void> {
  const { position, tree, message } = change;
  const draft = await commitTree(repository, position.sha, tree, 'draft');
  const now = await readPosition(repository);
  if (now.branch !== position.branch || now.sha !== position.sha) {
    throw new TddError('The checkout moved meanwhile, so nothing was changed.', 'Run this again on your branch.');
  }
  await requireClearWay(repository, position.tree, tree);

  const staged = await moveFiles(repository, position.sha, draft);
  if (staged.code !== 0) {
    throw new TddError('git could not update the files.', 'Mend what git reports, then run this again.', staged.stderr);
  }
  const flags = ['--quiet', '--cleanup=whitespace', '--file=-', ...(change.skipChecks ? ['--no-verify'] : [])];
  const { code, stdout, stderr } = await porcelain(repository, ['commit', ...flags], message);
  if (code === 0) return;

  const output = stderr || stdout;
  if (await takeBack(repository, change, draft)) {
    throw new TddError('git could not make the commit, so nothing was changed.', `${MEND}, then try again.`, output);
  }
  throw new TddError(
    'git could not make the commit. Its files changed meanwhile, so they are left as they are.',
    `${MEND}, then see \`git status\`.`,
    output,
  );
}

/** Resolves to false, and touches nothing, where a hook or a person has edited or committed one of the files since. */
async function takeBack(repository: Repository, { position, tree }: PlannedCommit, draft: string): Promise<boolean> {
  const files = position.tree.changedPaths(tree);
  const head = (await readPosition(repository)).tree;
  const isCommitted = position.tree.changedPaths(head).some((file) => files.includes(file));
  if (isCommitted || untrackedInTheWay(repository.root, tree, position.tree) !== undefined) return false;
  return (await moveFiles(repository, draft, position.sha)).code === 0;
}

/** Updates the index and the disk for the files in which two commits differ. Git refuses where one has been edited. */
async function moveFiles(repository: Repository, from: string, to: string): Promise<GitResult> {
  // Otherwise a file that was saved with no change counts as edited.
  await repository.tryGit(['update-index', '-q', '--refresh'], { locks: true });
  return repository.tryGit(['read-tree', '-m', '-u', '--no-recurse-submodules', from, to], { locks: true });
}
