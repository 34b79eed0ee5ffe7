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

export async function isAncestor(repository: Repository, earlier: string, later: string): Promise<boolean> {
  return (await repository.tryGit(['merge-base', '--is-ancestor', earlier, later])).code === 0;
}

/** Where a branch has pointed, the latest first. `action` is git's own word, such as `commit` or `rebase`. */
export async function movesOf(repository: Repository, branch: string): Promise<{ sha: string; action: string }[]> {
  const args = [
    'log',
    '--walk-reflogs',
    '--no-show-signature',
    '-n',
    '200',
    '--format=%H %gs',
    `refs/heads/${branch}`,
    '--',
  ];
  const { stdout } = await repository.tryGit(args);
  return [...stdout.matchAll(/^(\w+) ([\w-]*)/gm)].map(([, sha = '', action = '']) => ({ sha, action }));
}

/** The patch between two commits, whatever the user's diff settings. */
export function patchOf(repository: Repository, from: string, to: string): Promise<string> {
  return repository.git(['diff-tree', '-r', '-p', '-M', from, to]);
}

/** The files at or below `paths` in the working tree that differ from `HEAD`, or that git does not track. */
export async function uncommittedIn(repository: Repository, paths: readonly string[]): Promise<string[]> {
  const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  const output = await repository.git([
    '--literal-pathspecs',
    'status',
    ...flags,
    '--',
    ...paths.map((one) => one || '.'),
  ]);
  return output.split('\0').flatMap((line) => line.slice(3) || []);
}
