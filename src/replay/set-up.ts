import path from 'node:path';
import type { Tree } from '../git/tree.ts';
import { belongsToTests } from '../model/paths.ts';
import { runners } from '../runners/index.ts';
import { changesBetween } from './changes.ts';

/**
 * Whether a checkout can probably go from one tree to the other with the packages and the warm runners that it has.
 * It only decides which checkout gets a tree, and never a result.
 */
export function needSameSetUp(one: Tree, other: Tree): boolean {
  return changesBetween(one, other).every(({ path: file }) => belongsToTests(file) || !isManifest(file));
}

function isManifest(file: string): boolean {
  return runners.some(({ manifest }) => manifest?.name.test(path.posix.basename(file)));
}
