import { describe, expect, it } from 'vitest';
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

async function auditFix(before, after) {
  const repo = createRepo({
    '.gitignore': 'node_modules\n',
    '.tdd.config.json': JSON.stringify({ rules: { 'combined-commit': 'off' } }),
    'package.json': JSON.stringify({ scripts: { test: 'tape test/*.js' }, devDependencies: { tape: '^5' } }),
    ...before,
  }).branch();
  await copyModules(modules, repo.root);
  repo.commit('fix: charge nothing for negative hours', after);
  const { verdict, summary } = await repo.audit();
  return { verdict, failWithout: summary.failWithout };
}

describe.runIf(needs('tape', modules ?? false))('a crash', () => {
  it('fails the test that throws after a check that passed', async () => {
    const report = await auditFix(
      { 'fee.js': source("throw new Error('negative')"), 'test/fee.js': suite('t.throws(() => fee(-1))') },
      { 'fee.js': source('return 0'), 'test/fee.js': suite('t.equal(fee(-1), 0)') },
    );
    expect(report).toEqual({ verdict: 'pass', failWithout: ['test/fee.js > charges'] });
  });

  it('fails the test whose callback throws before any check', async () => {
    const later = (forNegative) =>
      `${source(forNegative)}exports.later = (hours, done) => setTimeout(() => done(exports.fee(hours)));\n`;
    const test = "test('waits', (t) => require('../fee.js').later(-1, (sum) => t.end(t.equal(sum, 0))));\n";
    const report = await auditFix(
      { 'fee.js': later("throw new Error('negative')"), 'test/fee.js': suite('') },
      { 'fee.js': later('return 0'), 'test/fee.js': suite('') + test },
    );
    expect(report).toEqual({ verdict: 'pass', failWithout: ['test/fee.js > waits'] });
  });
});
