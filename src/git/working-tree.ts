import { lstat, readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Repository } from './repository.ts';
import type { FileEdit, Tree } from './tree.ts';

/** The files as they are on disk, less ignored ones. Where `wanted` is false, a file stays as HEAD has it. */
export async function readWorkingTree(repository: Repository, wanted: (file: string) => boolean): Promise<Tree> {
  const [head, status] = await Promise.all([
    repository.findCommit('HEAD'),
    repository.git(['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules']),
  ]);
  const changed = status.split('\0').map((entry) => entry.slice('XY '.length));
  const edits: [string, FileEdit][] = [];
  for (const file of changed.filter((one) => one !== '' && wanted(one))) {
    const place = path.join(repository.root, file);
    const stats = await lstat(place).catch(() => undefined);
    edits.push([file, stats?.isFile() ? await readFile(place) : undefined]);
  }
  return (await repository.treeOf(head ?? null)).with(edits);
}

/** Those of these files on disk that git ignores. */
export async function ignoredAmong(repository: Repository, files: readonly string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const listed = await repository.git([
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--',
    ...files,
  ]);
  return listed.split('\0').filter(Boolean);
}
