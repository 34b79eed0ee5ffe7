import { posix } from 'node:path';
import type { Tree } from '../git/tree.ts';
import { runners } from './index.ts';
import type { Manifest } from './types.ts';
import { foldersOf } from '../system/folders.ts';

/** Several runners keep settings in package.json, and each restores its own. */
export function manifestOf(file: string): Manifest | undefined {
  const all = runners.flatMap(({ manifest }) => (manifest?.name.test(posix.basename(file)) ? manifest : []));
  const restoreHarness: Manifest['restoreHarness'] = (name, earlier, later) =>
    all.reduce((text, manifest) => manifest.restoreHarness(name, earlier, text), later);
  return all[0] && { ...all[0], restoreHarness };
}

/** The nearest folder above a path that has a manifest. */
export function projectOf(tree: Tree, path: string): string {
  return foldersOf(path).find((folder) => hasManifest(tree, folder)) ?? '.';
}

export function hasManifest(tree: Tree, folder: string): boolean {
  return tree.list(folder).some((name) => manifestOf(name));
}
