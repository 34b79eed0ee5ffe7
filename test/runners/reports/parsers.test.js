import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { failureOf } from '../../../src/runners/reports/failure.ts';
import { parseJunit } from '../../../src/runners/reports/junit.ts';
import { fileResults } from '../../../src/runners/reports/results.ts';
import { parseTap } from '../../../src/runners/reports/tap.ts';
import { testFilesIn } from '../../../src/runners/reports/test-files.ts';
import { treeOf } from '../javascript/checkouts.js';

const status = fc.constantFrom('passed', 'failed', 'skipped');
const outcomes = ({ cases }) => cases.map(({ title, status }) => ({ title, status }));
const SEED = { seed: 1 };

describe('JUnit XML', () => {
  const escape = (text) => text.replaceAll(/[<>&"\n]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  const BODY = { passed: '', failed: '<failure message="no"/>', skipped: '<skipped/>' };
  const write = (cases) =>
    `<?xml version="1.0"?><testsuite name="s">${cases.map(({ title, status }) => `<testcase name="${escape(title)}">${BODY[status]}</testcase>`).join('\n')}</testsuite>`;
  const cases = fc.array(fc.record({ title: fc.string(), status }));

  it('reads back any cases, with other output around them', () => {
    fc.assert(
      fc.property(cases, (all) => void expect(outcomes(parseJunit(`> test\n${write(all)}\ndone`))).toEqual(all)),
      SEED,
    );
  });

  it('is never read from a report that was cut off', () => {
    fc.assert(
      fc.property(cases, fc.nat(), (all, at) => parseJunit(write(all).slice(0, at % write(all).length)) === undefined),
      SEED,
    );
  });

  it('reads a large report', () => {
    const many = Array.from({ length: 3000 }, () => ({ title: 'a > "b"', status: 'passed' }));
    expect(outcomes(parseJunit(write(many).replaceAll('&#62;', '&gt;')))).toEqual(many);
  });

  it('reads retries, CDATA and the failure of a suite', () => {
    const { cases: read } = parseJunit(`<testsuites><testsuite name="cart" file="cart.rb">
      <testcase name="adds"><flakyFailure/></testcase><error type="IOError"><![CDATA[a <b>]]></error></testsuite></testsuites>`);
    expect(read).toMatchObject([
      { suites: ['cart'], title: 'adds', file: 'cart.rb', status: 'passed', retried: true },
      { title: undefined, status: 'failed', error: { type: 'IOError', text: 'a <b>', presumed: 'exception' } },
    ]);
  });
});

describe('TAP', () => {
  it.each([
    ['last', 'ok 1 a\n1..1\nnot ok 1 b\n# got 2\n1..1\nok 1 c\n1..1'],
    ['first', '1..1\nok 1 a\n1..1\nnot ok 1 b\n# got 2\n1..1\nok 1 c'],
    ['among the lines of prove', 't/a.t ..\n1..1\nok 1 a\nok\nnot ok 1 b\n# got 2\n1..1\nt/c.t ..\nok 1 c\n1..1\nok'],
    ['first and last', '1..1\nok 1 a\nnot ok 1 b\n# got 2\n1..1\n1..0 # SKIP\n1..1\nok 1 c'],
  ])('is read from streams with no version line, whose plans come %s', (_, text) => {
    const { cases, incomplete } = parseTap(text);
    expect(cases.map(({ title, status }) => `${title} ${status}`)).toEqual(['a passed', 'b failed', 'c passed']);
    expect([cases[1].error.text, incomplete]).toEqual(['got 2', undefined]);
  });

  const point = ({ title, status }, at) =>
    `${status === 'failed' ? 'not ok' : 'ok'} ${at + 1} - ${title.replaceAll(/[\\#]/g, '\\$&')}${status === 'skipped' ? ' # SKIP' : ''}`;
  const lines = (cases) => ['TAP version 14', ...cases.map(point), `1..${cases.length}`];
  const cases = fc.array(fc.record({ title: fc.stringMatching(/^\w[\w #\\é>]*\w$/), status }), { minLength: 1 });

  it('reads back any cases, from several streams and with either line end', () => {
    const readsBack = (first, second, end) => {
      const report = parseTap(['> test', ...lines(first), ...lines(second)].join(end));
      expect(outcomes(report)).toEqual([...first, ...second]);
      expect(report.incomplete).toBeUndefined();
    };
    fc.assert(fc.property(cases, cases, fc.constantFrom('\n', '\r\n'), readsBack), SEED);
  });

  it('is incomplete wherever it was cut off', () => {
    const cut = (all, at) =>
      parseTap(
        lines(all)
          .slice(0, 1 + (at % (all.length + 1)))
          .join('\n'),
      );
    fc.assert(
      fc.property(cases, fc.nat(), (all, at) => cut(all, at).incomplete !== undefined),
      SEED,
    );
    expect(parseTap('1..3\nok 1 a\n').incomplete).toBe('The TAP plans 3 tests and reports 1.');
    expect(parseTap('ok 1 a\nBail out! No database\n').incomplete).toBe('The run bailed out: No database.');
  });

  it('is whole where a test silenced the console for some lines in the middle', () => {
    const { cases, incomplete } = parseTap('TAP version 13\nok 1 a\nok 4 d\n1..4\n');
    expect([cases.map(({ title }) => title), incomplete]).toEqual([['a', 'd'], undefined]);
  });

  it('is not found in other output', () => {
    expect(parseTap('ok  \texample.com/shop\t0.01s\nAll passed')).toBeUndefined();
  });
});

describe('a failure', () => {
  it.each([
    ['assertion', 'org.opentest4j.AssertionFailedError', 'expected: <timed out> but was: <2>', ''],
    ['assertion', '', 'assert 1 == 2', 'E   assert 1 == 2'],
    ['assertion', '', '', 'Error: expect(received).toBe(expected)'],
    ['assertion', '', 'values differ', ''],
    ['exception', 'java.lang.IllegalStateException', 'not yet', ''],
    ['exception', '', '', 'SyntaxError: Unexpected end of JSON input'],
    ['missing', '', "AttributeError: 'Cart' object has no attribute 'total'", ''],
    ['exception', '', 'NotImplementedError', ''],
    ['missing', 'Error', 'Call to undefined method Cart::total()', ''],
    ['timeout', 'java.util.concurrent.TimeoutException', 'adds() timed out after 1 second', ''],
  ])('is %s for %s %s %s', (kind, type, message, text) => {
    expect(failureOf({ type, message, text, presumed: 'assertion' }, false, '/shop', '.').kind).toBe(kind);
  });
});

describe('a case', () => {
  async function placed(files, report) {
    const tree = await treeOf(files);
    const results = fileResults(report, { tree, root: '/shop', dir: '.', files: await testFilesIn(tree, '.') });
    return results.flatMap(({ file, tests, failure }) => [
      ...tests.map(({ name, status }) => `${file}: ${name.join(' > ')} ${status}`),
      ...(failure ? [`${file}: ${failure.kind}`] : []),
    ]);
  }

  it('is found by its file or its class', async () => {
    const files = {
      'src/test/java/com/acme/CartTest.java': '',
      'tests/test_till.py': '',
      'tests/test_tax.py': '',
      'spec/a_spec.rb': '',
    };
    const report = parseJunit(`<testsuite>
      <testcase classname="com.acme.CartTest$Refunds" name="adds"/>
      <testcase classname="tests.test_till.TestTill" name="test_opens"/>
      <testcase classname="" name="tests.test_tax"><error message="collection failure">E   SyntaxError: invalid syntax</error></testcase>
      <testcase file="/shop/spec/a_spec.rb" name="works"/>
      <testcase name="elsewhere"/></testsuite>`);
    expect(await placed(files, report)).toEqual([
      'src/test/java/com/acme/CartTest.java: adds passed',
      'tests/test_till.py: test_opens passed',
      'tests/test_tax.py: syntax',
      'spec/a_spec.rb: works passed',
      '.: elsewhere passed',
    ]);
  });

  it('is found by its title, even one that two files share', async () => {
    const suite = "describe('cart', () => { it('adds', () => {}); });";
    const files = { 'test/a.js': suite, 'test/b.js': suite, 'test/cli.bats': '@test "prints help" {' };
    expect(await placed(files, parseTap('ok 1 cart adds\nnot ok 2 cart adds\nok 3 prints help\n1..3'))).toEqual([
      'test/a.js: cart > adds passed',
      'test/b.js: cart > adds failed',
      'test/cli.bats: prints help passed',
    ]);
  });

  it('is found by the prefix that AVA gives it, and a file that did not load by its path', async () => {
    const files = {
      'test/a.js': "test('adds', (t) => {});",
      'test/b.test.js': "test('adds', (t) => {});",
      'test/c.js': '',
    };
    const report = parseTap(
      'ok 1 - b › adds\nnot ok 2 - a › adds\nnot ok 3 - Uncaught exception in test/c.js\nError: no\n1..3',
    );
    expect(await placed(files, report)).toEqual([
      'test/b.test.js: adds passed',
      'test/a.js: adds failed',
      'test/c.js: exception',
    ]);
  });

  it('is named as a row of the loop that made it', async () => {
    const files = { 'test/a.js': "describe('cart', () => { for (const n of [1]) it(`adds ${n}`, () => {}); });" };
    expect(await placed(files, parseTap('ok 1 cart adds 1\n1..1'))).toEqual(['test/a.js: cart > adds 1 passed']);
  });

  it('joins the other assertions of its test', async () => {
    const files = { 'test/a.js': "test('adds', (t) => {}); test('removes', (t) => {});" };
    const report = parseTap('# adds\nok 1 is equal\nnot ok 2 is equal\n# removes\nok 3 is equal\n1..3');
    expect(await placed(files, report)).toEqual(['test/a.js: adds failed', 'test/a.js: removes passed']);
  });

  it('belongs to the subtest that its heading names, as tape prints it', async () => {
    const files = {
      'test/a.js': `
        test('cart', (t) => { t.test('adds', (t) => {}); t.test('adds', (t) => {}); });
        test('till', (t) => { t.test('adds', (t) => {}); });`,
      'test/b.js': '',
    };
    const report = parseTap('# cart\n# adds\nok 1 a\nok 2 a\n# adds\nnot ok 3 a\n# till\n# adds\nok 4 a\n1..4');
    expect(await placed(files, report)).toEqual([
      'test/a.js: cart > adds passed',
      'test/a.js: cart > adds failed',
      'test/a.js: till > adds passed',
    ]);
  });

  it('belongs to the row that its heading names', async () => {
    const files = {
      'test/a.js': `
        for (const n of [1]) test(\`opens \${n}\`, (t) => {});
        test('cart', (t) => { for (const n of [1, 2]) t.test(\`adds \${n}\`, (t) => {}); });`,
      'test/b.js': '',
    };
    const report = parseTap('# opens 1\nok 1 a\nok 2 a\n# cart\n# adds 1\nok 3 a\n# adds 2\nnot ok 4 a\n1..4');
    expect(await placed(files, report)).toEqual([
      'test/a.js: opens 1 passed',
      'test/a.js: cart > adds 1 passed',
      'test/a.js: cart > adds 2 failed',
    ]);
  });
});
