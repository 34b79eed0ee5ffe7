import { describe, expect, it } from 'vitest';
import { runner } from '../../../src/runners/command/runner.ts';
import { RunTimeout } from '../../../src/runners/failures.ts';
import { request } from '../../support/workspace.js';
import { checkoutOf } from '../javascript/checkouts.js';

async function resultsOf(files, settings, { installed = {}, ...options } = {}) {
  const { user, lay, workspace } = await checkoutOf(files);
  user.write(installed);
  const [project] = await lay({}, runner, settings);
  const session = await runner.start(project, workspace);
  const { units } = await session.list();
  const [result] = await session.run(
    request(
      units.map(({ id }) => id),
      options,
    ),
  );
  return result.files;
}

const NODE = "const { describe, it } = require('node:test');\nconst assert = require('node:assert');\n";
const SHOP = {
  'test/cart.test.js': `${NODE}describe('cart', () => {
    it('adds', () => assert.equal(1, 2));
    it('totals', () => total());
    it('empties', () => { throw new RangeError('not yet'); });
    it.skip('refunds', () => {});
    it('is #1', () => {});
  });`,
  'test/till.test.js': `${NODE}require('../till');\nit('opens', () => {});`,
};

describe('the runner for any command', () => {
  it.each([
    ['TAP on standard output', { testCommand: 'node --test --test-reporter=tap' }, 'missing'],
    [
      'a JUnit file',
      {
        testCommand: 'node --test --test-reporter=junit --test-reporter-destination=out/a.xml',
        report: { format: 'junit', path: 'out/a.xml' },
      },
      expect.any(String),
    ],
  ])('reads %s', async (_, settings, loadFailure) => {
    expect(await resultsOf(SHOP, settings)).toMatchObject([
      {
        file: 'test/cart.test.js',
        tests: [
          {
            name: ['cart', 'adds'],
            failure: { kind: 'assertion', message: 'AssertionError: 1 == 2', file: 'test/cart.test.js', line: 4 },
          },
          { name: ['cart', 'totals'], failure: { kind: 'missing' } },
          { name: ['cart', 'empties'], failure: { kind: 'exception', message: 'RangeError: not yet' } },
          { name: ['cart', 'refunds'], status: 'skipped' },
          { name: ['cart', 'is #1'], status: 'passed' },
        ],
      },
      { file: 'test/till.test.js', tests: [], failure: { kind: loadFailure } },
    ]);
  });

  it("gives a package its dependencies' programs", async () => {
    const installed = {
      'node_modules/check/package.json': '{}',
      'node_modules/.bin/check': 'echo "ok 1 - works\n1..1"',
    };
    const files = await resultsOf(
      { 'package.json': { devDependencies: { check: '*' } } },
      { testCommand: 'check' },
      { installed },
    );
    expect(files).toEqual([{ file: '.', tests: [{ name: ['works'], status: 'passed' }] }]);
  });

  it('takes a test file that does not load for an outcome, though it leaves no report', async () => {
    const files = { 'test/a.js': "require('../till');\nit('opens', () => {});", 'test/b.js': "it('adds', () => {});" };
    expect(await resultsOf(files, { testCommand: 'node test/a.js' })).toMatchObject([
      { file: 'test/a.js', failure: { kind: 'missing' } },
      { file: 'test/b.js', failure: { kind: 'missing' } },
    ]);
  });

  it('takes a Perl test file that dies after its first test for an outcome', async () => {
    const died = 'Undefined subroutine &Shop::tip called at t/shop.t line 6.';
    const files = { 't/shop.t': `echo 'ok 1 - charges a fee'; echo '${died}' >&2; exit 255` };
    expect(await resultsOf(files, { testCommand: 'sh t/shop.t' })).toMatchObject([
      { file: 't/shop.t', tests: [{ status: 'passed' }], failure: { kind: 'missing', message: died, line: 6 } },
    ]);
  });

  const report = { format: 'junit', path: '*.xml' };
  it.each([
    [{ testCommand: 'true', report }, 'exited with 0 and left no valid JUnit XML in *.xml.'],
    [{ testCommand: 'echo All passed' }, 'printed neither TAP nor JUnit XML.'],
    [{ testCommand: 'echo "not ok 1\n1..1"' }, 'exited with 0, but its report holds a failure.'],
    [{ testCommand: 'echo "ok 1\n1..1"; exit 3' }, 'exited with 3, but its report holds no failure.'],
    [{ testCommand: 'echo "1..2\nok 1"' }, 'The TAP plans 2 tests and reports 1.'],
    [{ testCommand: 'node missing-runner.js' }, 'exited with 1'],
    [{ testCommand: ['no-such-runner'] }, 'names a program that is not installed.'],
    [{ report }, 'gives no `testCommand`.'],
    [{ testCommand: 'true', report: { format: 'tap', path: '../a.tap' } }, 'is outside the repository.'],
  ])('refuses %j', async (settings, message) => {
    const stale = { 'old.xml': '<testsuite><testcase name="works"/></testsuite>', 'test/a.sh': '' };
    await expect(resultsOf(stale, settings)).rejects.toMatchObject({
      name: 'TddError',
      message: expect.stringContaining(message),
    });
  });

  it('stops a command that hangs', async () => {
    await expect(resultsOf({}, { testCommand: 'sleep 60' }, { timeoutSeconds: 0.1 })).rejects.toBeInstanceOf(
      RunTimeout,
    );
  });
});
