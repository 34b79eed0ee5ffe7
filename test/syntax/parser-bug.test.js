import { expect, it, vi } from 'vitest';
import { Tree } from '../../src/git/tree.ts';
import { Objects } from '../../src/git/objects.ts';
import { languageOf, outlineOf, unreadableFiles } from '../../src/syntax/index.ts';

it('takes a file that our parser cannot read as plain text, and names it', async () => {
  const tree = (await Tree.load(new Objects('.', 'sha1'), null)).with([['shop.go', 'package shop']]);
  vi.spyOn(languageOf('shop.go'), 'outline').mockImplementationOnce(() => {
    throw new TypeError('node.children is not iterable');
  });
  expect(await outlineOf(tree, 'shop.go')).toBeUndefined();
  expect(unreadableFiles(tree)).toEqual(['shop.go']);
  expect(unreadableFiles(tree.with([['shop.go', 'package mended']]))).toEqual([]);
});
