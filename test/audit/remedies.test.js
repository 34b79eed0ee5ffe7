import { expect, it } from 'vitest';
import { createRepo } from '../support/repo.js';
import { fee, SHOP, spec } from '../support/shop.js';

it('shows why a fix counts as a red, where its own test fails', async () => {
  const repo = createRepo(SHOP).branch();
  repo.commit('fix: cap the fee', {
    'test/cap.test.js': spec('caps', 'assert.equal(fee(9), 12);'),
    ...fee('hours > 6 ? CAP : hours * 2'),
  });
  repo.commit('fix: give the cap a value', fee('hours > 6 ? 12 : hours * 2'));

  const { findings } = await repo.audit();
  expect(findings.find(({ rule }) => rule === 'code-in-red')).toMatchObject({
    message: expect.stringContaining('It counts as a red'),
    output: expect.stringContaining('CAP is not defined'),
    remedy: expect.stringContaining('meant to pass'),
  });
});

it('points at the file that changed, where the difference shows in a caller', async () => {
  const repo = createRepo({
    ...SHOP,
    'src/rates.js': 'export const RATES = { short: 2, long: 1 };\n',
    'src/fee.js': `import { RATES } from './rates.js';\nexport const fee = (hours) => hours * RATES[hours > 8 ? 'long' : 'short'];\n`,
  }).branch();
  repo.commit('Raise the long rate', { 'src/rates.js': 'export const RATES = { short: 2, long: 3 };\n' });

  const { findings } = await repo.audit();
  expect(findings.find(({ rule }) => rule === 'no-red')).toMatchObject({
    file: 'src/rates.js',
    message: expect.stringMatching(/changes src\/rates\.js.*`fee\(9\)` gave 9/),
  });
});

it('keeps a message short where the input is long, and gives the whole input in the remedy', async () => {
  const source = (limit) => ({
    'src/fee.js': `export const fee = (text) => (text.length === 900 ? ${limit} : 0);\n`,
  });
  const repo = createRepo({
    ...SHOP,
    ...source(1),
    'test/fee.test.js': spec('charges', "assert.ok(fee('a'.repeat(900)) > 0);"),
  }).branch();
  repo.commit('Charge more', source(2));

  const { message, remedy } = (await repo.audit()).findings.find(({ rule }) => rule === 'no-red');
  expect(message).toMatch(/`fee\("a+ … a+"\)` gave 1, and now gives 2/);
  expect(message.length).toBeLessThan(600);
  expect(remedy).toContain('a'.repeat(900));
});
