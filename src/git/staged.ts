import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Repository } from './repository.ts';

/** The tree that git is about to commit. `commit -a` and `commit PATH` build it in an index that only the hook is told of. */
export function stagedTree(repository: Repository, indexFile?: string): Promise<string> {
  const env = indexFile ? { GIT_INDEX_FILE: path.resolve(indexFile) } : {};
  return repository.git(['write-tree'], { env, locks: true });
}

/** The further parents of the merge that is being made. */
export async function mergeHeads(repository: Repository): Promise<string[]> {
  const text = await readFile(path.join(repository.gitDir, 'MERGE_HEAD'), 'utf8').catch(() => '');
  const heads = await Promise.all((text.match(/\w+/g) ?? []).map((id) => repository.findCommit(id)));
  return heads.filter((sha) => sha !== undefined);
}

export interface HeadCommit {
  sha: string;
  parents: string[];
  /** In seconds since 1970. */
  authored: number;
}

/** Undefined before a first commit. */
export async function headCommit(repository: Repository): Promise<HeadCommit | undefined> {
  const format = ['--no-commit-header', '--format=%H %at %P'];
  const { code, stdout } = await repository.tryGit(['rev-list', '--max-count=1', ...format, 'HEAD', '--']);
  const [sha = '', authored, ...parents] = stdout.trim().split(' ');
  return code === 0 ? { sha, parents, authored: Number(authored) } : undefined;
}

/** A message as git stores it after an editor: without comments, and without the diff below the scissors. */
export function stripComments(repository: Repository, text: string): Promise<string> {
  const [input] = text.split(/^\S+ -{24} >8 -{24}\r?$/m);
  return repository.git(['stripspace', '--strip-comments'], { input });
}
