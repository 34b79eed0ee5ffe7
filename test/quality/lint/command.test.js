import { beforeAll, describe, expect, it } from 'vitest';
import { createRepo, NODE_PROJECT } from '../../support/repo.js';

const HEAD =
  "import assert from 'node:assert';\nimport { test } from 'node:test';\nimport { cart } from '../src/cart.js';\n";
const weak = (title) => `test('${title}', () => {\n  assert.ok(cart('${title}'));\n});\n`;
const SOURCE = { ...NODE_PROJECT, 'src/cart.js': 'export const cart = (name) => ({ name });\n' };

describe('tdd lint', () => {
  let repo;
  beforeAll(() => {
    const old = HEAD + Array.from({ length: 12 }, (_, index) => weak(`old ${index}`)).join('');
    repo = createRepo({ ...SOURCE, 'test/old.test.js': old }).branch();
    repo.commit('test: move the tests', { 'test/old.test.js': null, 'test/moved.test.js': old });
    repo.write({ 'test/new one.test.js': `\ufeff${HEAD}${weak('fresh')}`.replaceAll('\n', '\r\n') });
  });

  it('lists what is new on disk, and sums up what is inherited', async () => {
    const { stdout, exitCode } = await repo.tdd(['lint']);
    expect(stdout).toContain('test/new one.test.js:4  warning  existence-only  "fresh" checks only');
    expect(stdout).toContain('Baseline: 12 inherited problems');
    expect(stdout).not.toContain('old 3');
    expect(stdout).toContain('13 tests in 2 files, 1.0 assertions a test: 1 new problem, 12 inherited.');
    expect(exitCode).toBe(0);
  });

  it('takes paths from the current folder, writes JSON, and fails on a new warning with --strict', async () => {
    const args = ['lint', 'new one.test.js', '--format', 'json', '--strict'];
    const { stdout, exitCode } = await repo.tdd(args, { cwd: repo.path('test') });
    expect(JSON.parse(stdout).problems).toMatchObject([
      { kind: 'existence-only', rule: 'weak-assertion', file: 'test/new one.test.js', test: 'fresh', inherited: false },
    ]);
    expect(exitCode).toBe(1);
  });

  it('refuses a path that matches nothing', async () => {
    const { stderr, exitCode } = await repo.tdd(['lint', 'tset']);
    expect(stderr).toContain('No file of this repository matches tset.');
    expect(exitCode).toBe(2);
  });
});

it('has the audit warn once, on the commit that added tests which are still weak at the head', async () => {
  const repo = createRepo({ ...SOURCE, 'test/cart.test.js': HEAD + weak('old') }).branch();
  const added = repo.commit('test: cover the cart', {
    'test/cart.test.js': (text) => text + weak('a') + weak('b') + weak('c'),
  });
  repo.commit('test: check the name', {
    'test/cart.test.js': (text) => text.replace("assert.ok(cart('c'))", "assert.equal(cart('c').name, 'c')"),
  });
  const { findings } = await repo.audit();
  expect(findings).toMatchObject([{ rule: 'weak-assertion', severity: 'warning', commit: added, line: 7 }]);
  expect(findings[0].tests).toHaveLength(2);
});
