import { Objects } from '../../src/git/objects.ts';
import { Tree } from '../../src/git/tree.ts';

const empty = await Tree.load(new Objects('.', 'sha1'), null);

/** A tree that is held in memory. */
export function treeWith(files) {
  return empty.with(Object.entries(files));
}
