import fs from 'node:fs';
import { expect, it } from 'vitest';
import { createRepo, tempFolder } from '../support/repo.js';

it('clears the checkout of a large repository, after it has given its verdict', async () => {
  const assets = Array.from({ length: 5001 }, (_, n) => [`assets/${n % 50}/${n}.txt`, '']);
  const repo = createRepo({
    ...Object.fromEntries(assets),
    'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
    'one.test.js': "require('node:test')('runs', () => {});",
  }).branch();
  repo.commit('docs: say what it is', { 'README.md': 'A shop\n' });
  const TMPDIR = tempFolder();
  expect((await repo.tdd(['audit'], { env: { TMPDIR } })).exitCode).toBe(0);
  await expect.poll(() => fs.readdirSync(TMPDIR), { timeout: 60_000 }).toEqual([]);
});
