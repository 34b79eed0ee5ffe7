import { posix } from 'node:path';
import { isWithin } from '../../../system/folders.ts';
import type { Needs } from './needs.ts';

/**
 * Whether a build may write `output` otherwise once `file` has changed. As Turborepo and Nx have it, a file of one
 * workspace bears only on that workspace and on those that depend on it.
 */
export function mayChangeOutput({ root, packages, links }: Needs, file: string, output: string): boolean {
  const members = packages.map(({ dir }) => dir).filter((dir) => dir !== root);
  const ownerOf = (place: string): string | undefined =>
    members.filter((dir) => isWithin(dir, place)).sort((a, b) => b.length - a.length)[0];
  const [changed, builder] = [ownerOf(file), ownerOf(output)];
  if (changed === undefined || builder === undefined || posix.basename(file) === 'package.json') return true;

  // What is linked at the root can be imported by any workspace, whether or not that declares it.
  const used = new Set([builder, root]);
  for (const dir of used) for (const { from, to } of links) if (from === dir) used.add(to.dir);
  return used.has(changed);
}
