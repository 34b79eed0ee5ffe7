import { remember } from '../system/collections.ts';
import type { Tree } from './tree.ts';

/** Makes a reader that looks at each version of a file once, whatever tree holds it. A missing file has no text. */
export function oncePerVersion<T>(
  read: (text: string, file: string) => T | Promise<T>,
): (tree: Tree, file: string) => Promise<T> {
  const answers = new WeakMap<Tree['objects'], Map<string, Promise<T>>>();
  return (tree, file) => {
    const known = remember(answers, tree.objects, () => new Map<string, Promise<T>>());
    return remember(known, `${tree.entry(file)?.oid} ${file}`, async () => read((await tree.text(file)) ?? '', file));
  };
}
