import type { Repository } from './repository.ts';

export interface Commit {
  readonly sha: string;
  readonly parents: readonly string[];
  /** The id of its git tree. */
  readonly tree: string;
  readonly subject: string;
  /** The whole message, subject included. */
  readonly message: string;
}

const DEFAULT_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master', 'origin/trunk', 'trunk'];

/** The commits that `git rev-list` gives for these arguments, parents first. */
export async function listCommits(repository: Repository, revisions: readonly string[]): Promise<Commit[]> {
  const format = ['--no-commit-header', '--encoding=UTF-8', '--format=%x00%H %T %P%x00%B'];
  const output = await repository.git(['rev-list', '--topo-order', '--reverse', ...format, ...revisions, '--']);
  return [...output.matchAll(/\0([^\0]*)\0([^\0]*)/g)].map(([, ids = '', text = '']) => {
    const [sha = '', tree = '', ...parents] = ids.trim().split(' ');
    return { sha, tree, parents, ...readMessage(text) };
  });
}

export function readMessage(text: string): Pick<Commit, 'subject' | 'message'> {
  const message = text.replaceAll('\r\n', '\n').trim();
  return { subject: message.split('\n', 1)[0]?.trim() ?? '', message };
}

export async function mergeBase(repository: Repository, a: string, b: string): Promise<string | undefined> {
  const { code, stdout } = await repository.tryGit(['merge-base', a, b]);
  return code === 0 ? stdout : undefined;
}

/** The branch that work is merged into, as `origin/main` or `main`. */
export async function defaultBranch(repository: Repository): Promise<string | undefined> {
  const refs = DEFAULT_BRANCHES.map((name) => (name.includes('/') ? `refs/remotes/${name}` : `refs/heads/${name}`));
  const output = await repository.git(['for-each-ref', '--format=%(refname) %(symref)', ...refs]);
  const targets = new Map(output.split('\n').map((line) => line.split(' ') as [string, string]));
  const ref = refs.find((candidate) => targets.has(candidate));
  return ref && (targets.get(ref) || ref).replace(/^refs\/(remotes|heads)\//, '');
}
