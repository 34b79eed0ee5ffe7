import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Repository } from '../git/repository.ts';
import type { Entry } from '../git/tree.ts';

/** The working tree's files that the policy's `copy` list names. Nothing else is borrowed from it. */
export async function readCopies(repository: Repository, globs: readonly string[]): Promise<[string, Entry][]> {
  if (globs.length === 0) return [];
  const { glob } = await import('tinyglobby');
  const files = await glob([...globs], { cwd: repository.root, dot: true, ignore: ['.git', '**/node_modules'] });
  return Promise.all(
    files
      .filter((file) => !file.startsWith('../'))
      .sort()
      .map(async (file): Promise<[string, Entry]> => {
        const oid = repository.objects.add(await readFile(path.join(repository.root, file)));
        return [file, { mode: 'file', oid }];
      }),
  );
}
