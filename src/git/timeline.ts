import type { Repository } from './repository.ts';

export interface DatedCommit {
  readonly sha: string;
  readonly parents: readonly string[];
  /** The committer's time, in milliseconds. */
  readonly at: number;
  readonly subject: string;
}

export interface Tag {
  readonly name: string;
  /** What it points at. */
  readonly sha: string;
  /** The tagger's time, or else the committer's, in milliseconds. */
  readonly at: number;
}

/** Every commit that `sha` reaches, parents first. No tree is read. */
export async function listTimeline(repository: Repository, sha: string): Promise<DatedCommit[]> {
  const format = ['--no-commit-header', '--encoding=UTF-8', '--format=%ct %H %P%x00%s'];
  const output = await repository.git(['rev-list', '--topo-order', '--reverse', ...format, sha, '--']);
  return output.split('\n').map((line) => {
    const [ids = '', subject = ''] = line.split('\0');
    const [seconds, own = '', ...parents] = ids.trim().split(' ');
    return { sha: own, parents, at: Number(seconds) * 1000, subject };
  });
}

export async function listTags(repository: Repository): Promise<Tag[]> {
  const format = '--format=%(refname:strip=2) %(creatordate:unix) %(objectname) %(*objectname)';
  const lines = (await repository.git(['for-each-ref', format, 'refs/tags'])).split('\n').filter(Boolean);
  return lines.map((line) => {
    const [name = '', seconds, own = '', target] = line.split(' ');
    return { name, sha: target || own, at: Number(seconds) * 1000 };
  });
}

/** The version in the latest tag that a commit contains: `2.3.0` for `v2.3.0`. */
export async function taggedVersion(repository: Repository, commit: string | null): Promise<string | undefined> {
  if (commit === null) return undefined;
  const { stdout } = await repository.tryGit(['describe', '--tags', '--abbrev=0', '--match=*[0-9].[0-9]*', commit]);
  return /\d+(?:\.\d+)+/.exec(stdout)?.[0];
}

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
