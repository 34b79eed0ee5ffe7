import type { Repository } from './repository.ts';

export interface Branch {
  readonly sha: string;
  /** The working tree that has it checked out. */
  readonly worktree: string | undefined;
}

/** The local branches, by name. */
export async function listBranches(repository: Repository): Promise<Map<string, Branch>> {
  const format = '--format=%(refname:lstrip=2)%00%(objectname)%00%(worktreepath)';
  const lines = (await repository.git(['for-each-ref', format, 'refs/heads'])).split('\n').filter(Boolean);
  return new Map(
    lines.map((line) => {
      const [name = '', sha = '', worktree] = line.split('\0');
      return [name, { sha, worktree: worktree || undefined }];
    }),
  );
}

export async function isBranchName(repository: Repository, name: string): Promise<boolean> {
  const { code } = await repository.tryGit(['check-ref-format', `refs/heads/${name}`]);
  return code === 0 && name !== 'HEAD' && !name.startsWith('-');
}

/** Git cannot hold both the branches `a` and `a/b`. */
export function areNested(name: string, other: string): boolean {
  return name.startsWith(`${other}/`) || other.startsWith(`${name}/`);
}

export async function isAncestor(repository: Repository, earlier: string, later: string): Promise<boolean> {
  return (await repository.tryGit(['merge-base', '--is-ancestor', earlier, later])).code === 0;
}

/** Where a branch has pointed, the latest first. `action` is git's own word, such as `commit` or `rebase`. */
export async function movesOf(repository: Repository, branch: string): Promise<{ sha: string; action: string }[]> {
  const flags = ['--walk-reflogs', '--no-show-signature', '--max-count=200', '--format=%H %gs'];
  const { stdout } = await repository.tryGit(['log', ...flags, `refs/heads/${branch}`, '--']);
  return [...stdout.matchAll(/^(\w+) ([\w-]*)/gm)].map(([, sha = '', action = '']) => ({ sha, action }));
}

/** The patch between two commits, whatever the user's diff settings. */
export function patchOf(repository: Repository, from: string, to: string): Promise<string> {
  return repository.git(['diff-tree', '-r', '-p', '-M', from, to]);
}
