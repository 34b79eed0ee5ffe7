import type { Tree } from '../git/tree.ts';
import { belongsToTests } from '../model/paths.ts';
import { runners } from '../runners/index.ts';
import { manifestOf } from '../runners/manifests.ts';
import { changesBetween } from './changes.ts';

/**
 * Whether a checkout can probably go from one tree to the other with the packages and the warm runners that it has.
 * It only decides which checkout gets a tree, and never a result.
 */
export function needSameSetUp(one: Tree, other: Tree): boolean {
  return !changesBetween(one, other).some(({ path: file }) => setsUp(file));
}

function setsUp(file: string): boolean {
  return !belongsToTests(file) && (manifestOf(file) !== undefined || runners.some((one) => one.isHarness(file)));
}
