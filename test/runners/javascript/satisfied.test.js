import { describe, expect, it } from 'vitest';
import { needsOf } from '../../../src/runners/javascript/dependencies/needs.ts';
import { isSatisfied } from '../../../src/runners/javascript/dependencies/satisfied.ts';
import { openRepo, tempFolder } from '../../support/repo.js';
import { treeOf } from './checkouts.js';

const wanting = (tax) => ({ 'package.json': { devDependencies: { tax } } });

/** Whether an install of tax 1.2.0 serves a tree. */
async function serves(files, installed = {}) {
  const base = openRepo(tempFolder());
  base.write({ 'node_modules/tax/package.json': '{ "version": "1.2.0" }', ...installed });
  const tree = await treeOf(files);
  return isSatisfied(tree, await needsOf(tree, '.'), base.root);
}

describe('an install', () => {
  it.each([
    ['a range that it fits', wanting('^1.0.0'), true],
    ['another major', wanting('^2.0.0'), false],
    ['an alias', wanting('npm:@acme/vat@~1.2'), true],
    ['a catalog', { ...wanting('catalog:'), 'pnpm-workspace.yaml': 'catalog: { tax: ^2.0.0 }' }, false],
    ['an address that it did not come from', wanting('github:acme/tax#next'), false],
    ['a package that it lacks', { 'package.json': { dependencies: { vat: '*' } } }, false],
    ['a patch that it lacks', { ...wanting('*'), 'patches/tax+1.2.0.patch': '' }, false],
  ])('is judged against %s', async (_, files, expected) => {
    expect(await serves(files)).toBe(expected);
  });

  it.each([
    ['package-lock.json', (version) => JSON.stringify({ packages: { 'node_modules/tax': { version } } })],
    ['npm-shrinkwrap.json', (version) => JSON.stringify({ dependencies: { tax: { version } } })],
    [
      'pnpm-lock.yaml',
      (version) =>
        `importers:\n  .:\n    devDependencies:\n      tax:\n        version: ${version}(vat@9.0.0)\npackages:\n`,
    ],
    ['yarn.lock', (version) => `tax@^0.9.0 || ^1, tax@^1.0.0:\r\n  version "${version}"\r\n`],
    ['yarn.lock', (version) => `__metadata:\n  version: 8\n\n"tax@npm:^1.0.0":\n  version: ${version}\n`],
  ])('must hold the versions in a %s that is not its own', async (name, locking) => {
    const locked = (version) => ({ ...wanting('^1.0.0'), [name]: locking(version) });
    expect(await serves(locked('1.2.0'))).toBe(true);
    expect(await serves(locked('1.1.0'))).toBe(false);
    expect(await serves(locked('1.1.0'), { [name]: locking('1.1.0') })).toBe(true);
    expect(await serves(locked('0.9.0'))).toBe(true);
  });
});
