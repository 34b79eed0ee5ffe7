import type { Repository } from './repository.ts';

/** The branch that is checked out, if any. */
export async function currentBranch(repository: Repository): Promise<string | undefined> {
  const { code, stdout } = await repository.tryGit(['symbolic-ref', '-q', 'HEAD']);
  return code === 0 ? stdout.replace(/^refs\/heads\//, '') : undefined;
}

/** The branch that a remote's `HEAD` named when it was last asked. */
export async function remoteHead(repository: Repository, remote: string): Promise<string | undefined> {
  const { code, stdout } = await repository.tryGit(['symbolic-ref', '-q', `refs/remotes/${remote}/HEAD`]);
  return code === 0 ? stdout.slice(`refs/remotes/${remote}/`.length) : undefined;
}

export interface NewCommits {
  /** How many commits there are. */
  size: number;
  /** The excluded commits that they grow from. None where they go back to a first commit. */
  from: string[];
}

/**
 * The commits of `head` that are in none of `excluded`. Each of those is a commit id, or a `--remotes` option of `git rev-list`.
 * With `most`, only that many of the latest commits.
 */
export async function commitsNotIn(
  repository: Repository,
  head: string,
  excluded: readonly string[],
  most?: number,
): Promise<NewCommits> {
  const limit = most === undefined ? [] : ['--topo-order', `--max-count=${most}`];
  const flags = ['--boundary', ...limit, '--ignore-missing'];
  const output = await repository.git(['rev-list', ...flags, head, '--not', ...excluded, '--']);
  const lines = output.split('\n').filter(Boolean);
  const from = lines.filter((line) => line.startsWith('-')).map((line) => line.slice(1));
  return { size: lines.length - from.length, from };
}

/** The address of `origin`, or of the first remote. */
export async function remoteUrl(repository: Repository): Promise<string | undefined> {
  const remotes = (await repository.git(['remote'])).split('\n');
  const remote = remotes.includes('origin') ? 'origin' : remotes[0];
  return remote ? repository.git(['remote', 'get-url', '--', remote]) : undefined;
}
