import { expect, test } from 'vitest';
import { shopWithCycle } from '../support/shop.js';

test('a limit that is longer than a timer can hold does not end each run at once', async () => {
  const repo = shopWithCycle({ '.tdd.config.json': '{ "timeouts": { "run": 99999999, "install": 99999999 } }' });
  const { verdict, error } = await repo.audit();
  expect([verdict, error?.message]).toEqual(['pass', undefined]);
});
