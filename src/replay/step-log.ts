import { debuglog } from 'node:util';
import type { Tree } from '../git/tree.ts';

const log = debuglog('tdd');

/** With `NODE_DEBUG=tdd`, prints when a step on a tree began and how long it took. */
export async function logged<T>(step: string, tree: Tree, work: () => Promise<T>): Promise<T> {
  if (!log.enabled) return work();
  const began = performance.now();
  try {
    return await work();
  } finally {
    const { origin, edits } = tree.recipe;
    const name = [origin?.slice(0, 7), ...edits.map(([file]) => file)].join(' + ');
    const seconds = (milliseconds: number): string => (milliseconds / 1000).toFixed(2);
    log('%s s +%s %s, on %s', seconds(began), seconds(performance.now() - began), step, name);
  }
}
