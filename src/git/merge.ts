import fs from 'node:fs';
import path from 'node:path';
import { withScratch } from '../system/scratch.ts';
import { sameEntry } from './folder.ts';
import type { Repository } from './repository.ts';
import { writeTreeAside } from './scratch-objects.ts';
import type { FileEdit, Tree } from './tree.ts';
import { commitTree } from './write.ts';

const MERGE_FLAGS = ['--write-tree', '--allow-unrelated-histories', '--name-only', '--no-messages', '-z'];
const IDENTITY = { GIT_AUTHOR_NAME: 'tdd', GIT_AUTHOR_EMAIL: '', GIT_COMMITTER_NAME: 'tdd', GIT_COMMITTER_EMAIL: '' };

export interface AutomaticMerge {
  /** Files in conflict hold git's markers. */
  tree: Tree;
  conflicts: string[];
}

/** What git would make of merging two commits, as an edit of `near`. Its objects are written to a scratch folder. */
export async function automaticMerge(
  repository: Repository,
  parents: readonly string[],
  near: Tree,
): Promise<AutomaticMerge> {
  const conflicts: string[] = [];
  const tree = await writeTreeAside(repository, near, async (aside) => {
    const env = { ...aside, ...IDENTITY };
    let [ours = '', oid = ''] = parents;
    for (const theirs of parents.slice(1)) {
      const { stdout } = await repository.tryGit(['merge-tree', ...MERGE_FLAGS, ours, theirs], { env });
      [oid = ''] = stdout.split('\0');
      conflicts.push(...stdout.split('\0').slice(1).filter(Boolean));
      // An octopus merge is made one parent at a time. This also throws where merge-tree gave no tree.
      const commit = ['commit-tree', '--no-gpg-sign', '-m', 'merge', '-p', ours, '-p', theirs, oid];
      ours = await repository.git(commit, { env });
    }
    return oid;
  });
  return { tree, conflicts };
}

/**
 * What a cherry-pick of the change from `before` to `after` would make of a commit, renames included.
 * No ref, index or file of the user's changes.
 */
export async function pickOnto(
  repository: Repository,
  onto: { sha: string; tree: Tree },
  before: Tree,
  after: Tree,
): Promise<AutomaticMerge> {
  // `git merge-tree` takes no base before 2.40, so the two sides are given one as their parent.
  const base = await commitTree(repository, onto.sha, before, 'base');
  const sides = await Promise.all([onto.tree, after].map((tree) => commitTree(repository, base, tree, 'side')));
  return automaticMerge(repository, sides, onto.tree);
}

/**
 * `onto`, with the change from `before` to `after` made in it. Undefined where that does not apply cleanly.
 * With `keepBoth`, lines in conflict are taken from both sides.
 */
export async function applyChange(
  repository: Repository,
  before: Tree,
  after: Tree,
  onto: Tree,
  keepBoth = false,
): Promise<Tree | undefined> {
  // Without --diff3, git would keep only once the closing lines that two added blocks have in common.
  const flags = keepBoth ? ['--union', '--diff3'] : [];
  const edits: [string, FileEdit][] = [];
  for (const change of before.changesTo(after)) {
    const present = onto.entry(change.path);
    if (sameEntry(present, change.before) || sameEntry(present, change.after)) {
      edits.push([change.path, change.after]);
      continue;
    }
    const versions = await Promise.all([onto, before, after].map((tree) => tree.bytes(change.path)));
    const merged = versions.every((bytes) => bytes !== undefined) && (await mergeFile(repository, versions, flags));
    if (!merged) return undefined;
    edits.push([change.path, merged]);
  }
  return onto.with(edits);
}

/** Undefined where a conflict is left. `flags` are those of `git merge-file`. */
export function mergeFile(
  repository: Repository,
  oursBaseTheirs: Buffer[],
  flags: readonly string[],
): Promise<Buffer | undefined> {
  return withScratch(async (folder) => {
    const files = oursBaseTheirs.map((bytes, index) => {
      const file = path.join(folder, String(index));
      fs.writeFileSync(file, bytes);
      return file;
    });
    const { code } = await repository.tryGit(['merge-file', '--quiet', ...flags, ...files]);
    return code === 0 ? fs.readFileSync(path.join(folder, '0')) : undefined;
  });
}
