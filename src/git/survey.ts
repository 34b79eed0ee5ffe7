import type { Repository } from './repository.ts';

/** The latest commits that are not merges, each with the files that it changes. */
export async function recentChanges(
  repository: Repository,
  limit: number,
): Promise<{ subject: string; files: string[] }[]> {
  const format = ['--no-renames', '--no-show-signature', '--name-only', '-z', '--format=%x01%s'];
  const { stdout } = await repository.tryGit(['log', `--max-count=${limit}`, '--no-merges', ...format]);
  const [, ...entries] = stdout.split('\u0001');
  return entries.map((entry) => {
    const [subject = '', ...files] = entry.split(/\0\n?/);
    return { subject, files: files.filter(Boolean) };
  });
}

/** How many of the latest commits on this branch's own line are merges. */
export async function recentMerges(repository: Repository, limit: number): Promise<number> {
  const flags = ['--first-parent', '--parents', `--max-count=${limit}`];
  const { stdout } = await repository.tryGit(['rev-list', ...flags, 'HEAD', '--']);
  return stdout.split('\n').filter((line) => line.split(' ').length > 2).length;
}

/** The address of `origin`, or of the first remote. */
export async function remoteUrl(repository: Repository): Promise<string | undefined> {
  const remotes = (await repository.git(['remote'])).split('\n');
  const remote = remotes.includes('origin') ? 'origin' : remotes[0];
  return remote ? repository.git(['remote', 'get-url', '--', remote]) : undefined;
}

export async function gitVersion(repository: Repository): Promise<string> {
  return /\d+\.\d+(\.\d+)?/.exec(await repository.git(['version']))?.[0] ?? '0.0';
}
