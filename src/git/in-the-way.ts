import fs from 'node:fs';
import path from 'node:path';
import { requireRoom } from '../system/disk.ts';
import { TddError } from '../system/errors.ts';
import { isMisnamed } from './folder.ts';
import { firstNonFolder } from './own-files.ts';
import type { Repository } from './repository.ts';
import type { Tree } from './tree.ts';
import { statusOf } from './working-tree.ts';

const UNDER_WAY = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply'];

/** Throws unless the checkout can go from `head` to `tree`, and be committed, with no uncommitted byte touched. */
export async function requireClearWay(repository: Repository, head: Tree, tree: Tree): Promise<void> {
  if (UNDER_WAY.some((name) => fs.existsSync(path.join(repository.gitDir, name)))) {
    throw new TddError('A merge, rebase, revert or cherry-pick is under way.', 'Finish or abort it: see `git status`.');
  }
  requireRoom(repository.root);

  const changed = new Set(head.changedPaths(tree));
  if ([...changed].some(isMisnamed)) {
    throw new TddError(
      'The change holds a file whose name is not UTF-8, so nothing was changed.',
      'Make it yourself, with `git revert` or `git cherry-pick`.',
    );
  }
  for (const { file, isStaged } of await statusOf(repository, ['--untracked-files=no'])) {
    // Whatever is staged would become part of our commit.
    if (isStaged || changed.has(file)) {
      throw new TddError(`${file} has changes that are not committed.`, 'Commit or stash them first.');
    }
  }

  const untracked = untrackedInTheWay(repository.root, head, tree);
  if (untracked !== undefined) {
    throw new TddError(
      `${untracked} is in the way, and no commit holds it, so nothing was changed.`,
      'Move it elsewhere, and run this again.',
    );
  }
}

/** A file on disk that `from` lacks and that `to` would replace. Git itself replaces an ignored one without a word. */
export function untrackedInTheWay(root: string, from: Tree, to: Tree): string | undefined {
  const occupants = from.changesTo(to).flatMap(({ path: file, before, after }) => {
    const isWritten = after !== undefined && after.mode !== 'submodule';
    const replacesFile = before !== undefined && before.mode !== 'submodule';
    if (!isWritten || replacesFile) return [];
    return firstNonFolder(root, file) ?? filesBelow(root, file);
  });
  return occupants.find((file) => !from.has(file));
}

function filesBelow(root: string, folder: string): string[] {
  const place = path.join(root, folder);
  if (!fs.existsSync(place)) return [];
  return fs.readdirSync(place, { withFileTypes: true }).flatMap((entry) => {
    const file = `${folder}/${entry.name}`;
    return entry.isDirectory() ? filesBelow(root, file) : [file];
  });
}
