import { expect, it } from 'vitest';
import { createRepo, NODE_PROJECT } from '../support/repo.js';
import { testFile } from './support.js';

it('counts a mutant that loops for ever as killed', async () => {
  const source = (step) => `import { setTimeout } from 'node:timers/promises';
    export async function f(n) {
      while (await setTimeout(20, n < 3))
        ${step};
      return n;
    }`;
  const repo = createRepo({
    ...NODE_PROJECT,
    'src/count.js': source('n = n + 1'),
    ...testFile('count', '{ f }', 'assert.equal(await f(0), 3);'),
  }).branch();
  repo.commit('refactor: count up', { 'src/count.js': source('n++') });
  expect((await repo.tdd(['mutate'])).stdout).toBe('Killed 1 of 1 mutant (100%). 1 made a test hang.');
});
