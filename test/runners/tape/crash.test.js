import { expect, it } from 'vitest';
import { createRepo } from '../../support/repo.js';
import { copyModules, needs, npmPackages } from '../../support/toolchains.js';

const modules = await npmPackages('tape@5');

const suite = (lastCheck) => `const test = require('tape');
const { fee } = require('../fee.js');

test('charges', (t) => {
  t.equal(fee(3), 6);
  ${lastCheck};
  t.end();
});
`;
const source = (forNegative) =>
  `exports.fee = (hours) => {\n  if (hours < 0) ${forNegative};\n  return hours * 2;\n};\n`;

it.runIf(needs('tape', modules ?? false))('fails the test that throws after a check that passed', async () => {
  const repo = createRepo({
    '.gitignore': 'node_modules\n',
    '.tdd.config.json': JSON.stringify({ rules: { 'combined-commit': 'off' } }),
    'package.json': JSON.stringify({ scripts: { test: 'tape test/*.js' }, devDependencies: { tape: '^5' } }),
    'fee.js': source("throw new Error('negative')"),
    'test/fee.js': suite('t.throws(() => fee(-1))'),
  }).branch();
  await copyModules(modules, repo.root);
  repo.commit('fix: charge nothing for negative hours', {
    'fee.js': source('return 0'),
    'test/fee.js': suite('t.equal(fee(-1), 0)'),
  });

  const { verdict, summary } = await repo.audit();
  expect({ verdict, failWithout: summary.failWithout }).toEqual({
    verdict: 'pass',
    failWithout: ['test/fee.js > charges'],
  });
});
