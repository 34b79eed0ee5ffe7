import path from 'node:path';
import { withScratch } from '../system/scratch.ts';
import { Objects } from './objects.ts';
import type { Repository } from './repository.ts';
import { Tree } from './tree.ts';

/**
 * Has git make a tree without writing to the repository, and gives it as an edit of `near`. `write` runs git with `env`,
 * which sends new objects to `folder`, and resolves to the tree's id.
 */
export function writeTreeAside(
  repository: Repository,
  near: Tree,
  write: (env: Record<string, string>, folder: string) => Promise<string>,
): Promise<Tree> {
  return withScratch(async (folder) => {
    const env = {
      GIT_OBJECT_DIRECTORY: folder,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(path.join(repository.commonDir, 'objects')),
    };
    const oid = await write(env, folder);
    if (oid === near.id) return near;
    const objects = new Objects(repository.root, repository.objectFormat, env);
    try {
      const written = await Tree.load(objects, oid);
      const changed = near.changedPaths(written);
      for (const file of changed) repository.objects.add((await written.bytes(file)) ?? '');
      return near.withFrom(written, changed);
    } finally {
      objects.close();
    }
  });
}
