import { posix } from 'node:path';
import type { Tree } from '../../git/tree.ts';

const SCRIPT = /\.[cm]?[jt]sx?$/;

/**
 * The file in the tree that holds the tests of `unit`. That is another where a build made it, as with
 * `tsc && node --test dist`: the one whose path, less its extension, ends most like it.
 */
export function sourceOf(unit: string, tree: Tree): string {
  if (tree.has(unit)) return unit;
  const wanted = partsOf(unit);
  const likeness = (file: string): number => {
    const parts = partsOf(file);
    const shared = wanted.findIndex((part, at) => part !== parts[at]);
    const sameTop = posix.dirname(file).split('/', 1)[0] === wanted.at(-1);
    return (shared < 0 ? wanted.length : shared) + (sameTop ? 0.5 : 0);
  };
  const namesakes = tree.find(SCRIPT).filter((file) => partsOf(file)[0] === wanted[0]);
  return namesakes.sort((a, b) => likeness(b) - likeness(a))[0] ?? unit;
}

function partsOf(file: string): string[] {
  return file.replace(SCRIPT, '').split('/').reverse();
}
