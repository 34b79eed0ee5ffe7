import { expect, it } from 'vitest';
import { testsLackOutput } from '../../../src/runners/javascript/dependencies/own-output.ts';
import { treeOf } from './checkouts.js';

const EXPORTS = { name: 'shop', exports: './dist/index.js' };
const RELEASE = { devDependencies: { shop: '*' } };

it.each([
  ['its own name', EXPORTS, 'shop', {}, true],
  ['its output by a path', EXPORTS, '../dist/index.js', {}, true],
  ['its source', EXPORTS, '../src/index.js', {}, false],
  ['source in a folder that has the name of its output', EXPORTS, '../src/dist/index.js', {}, false],
  ['output that is committed', EXPORTS, 'shop', { 'dist/index.js': '' }, false],
  ['a name that has an alias', EXPORTS, 'shop', { 'vitest.config.js': "alias: { shop: './src' }" }, false],
  ['an earlier release', { name: 'shop', main: 'dist/index.js', ...RELEASE }, 'shop', {}, false],
  ['a name that `exports` takes from an earlier release', { ...EXPORTS, ...RELEASE }, 'shop', {}, true],
])('knows whether tests that import %s need a build', async (_, manifest, from, files, expected) => {
  const tree = await treeOf({ 'package.json': manifest, 'test/a.test.js': `import '${from}';`, ...files });
  expect(await testsLackOutput(tree, { dir: '.', manifest })).toBe(expected);
});
