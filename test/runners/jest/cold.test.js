import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { request } from '../../support/workspace.js';
import { hasJest, startJest } from './support.js';

it.runIf(hasJest(26))('runs a Jest that cannot be kept warm with its own command, under the same names', async () => {
  const { session } = await startJest(26, {
    'jest.config.js': 'module.exports = { bail: 1, collectCoverage: true };',
    '__tests__/cart.js': `describe('cart', () => {
      it('asserts', () => expect(1).toBe(2));
      it('adds', () => expect(1 + 1).toBe(2));
      it.skip('is skipped', () => {});
    });`,
    'late.test.js': "require('./late');",
  });
  const { units } = await session.list();
  expect(units.flatMap(({ files }) => files).sort()).toEqual(['__tests__/cart.js', 'late.test.js']);
  const files = (await session.run(request(units.map(({ id }) => id)))).flatMap((result) => result.files);
  expect(files.toSorted((a, b) => (a.file < b.file ? -1 : 1))).toMatchObject([
    {
      tests: [
        { name: ['cart', 'asserts'], failure: { kind: 'assertion' } },
        { name: ['cart', 'adds'], status: 'passed' },
        { name: ['cart', 'is skipped'], status: 'skipped' },
      ],
    },
    { failure: { kind: 'missing' } },
  ]);
});

it.runIf(hasJest(26))('runs only the files that are asked for, whatever their names and the script hold', async () => {
  const { session, workspace } = await startJest(
    26,
    {
      'src/[id] (new).test.js': "it('adds', () => {});",
      'src/other.test.js': "it('leaves a mark', () => require('fs').writeFileSync('mark', ''));",
    },
    { args: ['src', '--testPathIgnorePatterns', 'dist'] },
  );
  expect(await session.run(request(['src/[id] (new).test.js']))).toMatchObject([
    { unit: 'src/[id] (new).test.js', files: [{ tests: [{ name: ['adds'], status: 'passed' }] }] },
  ]);
  expect(fs.existsSync(path.join(workspace.root, 'mark'))).toBe(false);
});
