import { diffModule } from '../../src/replay/module-diff.ts';
import { createWorkspace } from '../support/workspace.js';

const { tree } = await createWorkspace();

/** Each way in which two versions of a file differ, or `everything` where all its users must run again. */
export async function differences(file, earlier, later) {
  const found = await diffModule(file, tree.with([[file, earlier]]), tree.with([[file, later]]));
  const kinds = found?.map(({ extra }) => (extra ? (extra.name ?? 'tests') : 'body'));
  return kinds ? [...new Set(kinds)].join(', ') : 'everything';
}
