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
