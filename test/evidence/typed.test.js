import { describe, expect, test } from 'vitest';
import { createRepo, NODE_PROJECT } from '../support/repo.js';
import { fee, shopWithCycle, spec } from '../support/shop.js';
import { fenced, gateOf, shasOf } from './support.js';

const repo = shopWithCycle();
const [red, green] = shasOf(repo);
const gate = await gateOf(repo);

const FAILING = fenced(
  '✖ caps (2.1ms)\n  AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:\n\n  18 !== 12\n\nℹ tests 2\nℹ pass 1\nℹ fail 1',
);
const PASSING = fenced('✔ caps (0.4ms)\n✔ charges (0.5ms)\nℹ tests 2\nℹ pass 2\nℹ fail 0');
const TABLE = `| Phase | Commit SHA | Message | Test result |
|---|---|---|---|
| 🔴 **RED** | \`${red}\` | test: add failing spec for the cap | 1 failed (AssertionError) |
| GREEN | ${green} | feat: cap the fee | 2 passed |
`;
const LINES = `RED  commit:  ${red}  test: add failing spec for the cap
              test output: 1 failed (AssertionError)
GREEN commit: ${green}  feat: cap the fee
              test output: 2 passed
`;
const table = `${TABLE}\n### RED output\n${FAILING}\n### GREEN output\n${PASSING}`;
const lines = `${fenced(LINES)}\n${FAILING}\n${PASSING}`;
const bare = (block) => block.replaceAll('```\n', '');

describe('honest texts pass', () => {
  test.each(
    Object.entries({
      'the table': table,
      'the lines in a code block': lines,
      'the lines as a paragraph': `${LINES}\n${FAILING}\n${PASSING}`,
      'everything in one code block': fenced(`${LINES}\n${bare(FAILING)}\n${bare(PASSING)}`),
      'both runs in one block, under one caption': `${TABLE}\nRed:\n${fenced(bare(FAILING) + bare(PASSING))}`,
      'each commit as a heading over its output': `### Red: ${red}\n${FAILING}\n### Green (${green})\n${PASSING}`,
      'a red whose result counts the passes': table.replace('1 failed (AssertionError)', '1/2 passed'),
      'CRLF line ends': table.replaceAll('\n', '\r\n'),
      'no-break spaces': table.replaceAll(' | ', '\u00a0|\u00a0'),
      colours: lines.replace('ℹ fail 1', '\u001b[34mℹ fail 1\u001b[39m'),
      'an indented text': table.replaceAll(/^/gm, '    '),
      'a subset of the tests': table
        .replaceAll('tests 2', 'tests 1')
        .replace('pass 1', 'pass 0')
        .replace('pass 2', 'pass 1'),
      'full ids in capitals, and links': table
        .replace(red, repo.git('rev-parse', red).toUpperCase())
        .replace(green, `[${green}](https://example.com/commit/${green})`),
      'outputs folded into HTML': `${TABLE}\n<details><summary>RED</summary>\n${FAILING}</details>\n\n<pre>${bare(PASSING)}</pre>`,
      'a sentence that mentions the other phase': `${TABLE}\nBefore the green:\n${FAILING}\nAfter the red:\n${PASSING}`,
      'a template left in a comment': `<!--\n${LINES.replace(red, 'abc1234')}\n${fenced('# pass 99')}\n-->\n${table}`,
      'code, a crash report and a browser suite beside it': `${fenced('TypeError: fee is NaN\n  at bill (bill.js:4:2)')}
${table}\n${fenced('const passed = 40;')}\nPlaywright:\n${fenced('  31 passed (9.1s)')}`,
    }),
  )('%s', async (_, text) => {
    expect(await gate.findings(text)).toEqual([]);
  });
});

describe('no-evidence rejects', () => {
  test.each(
    Object.entries({
      'a narrative': 'Followed TDD: wrote the test first. All 2 tests pass ✅',
      'an empty text': '',
      'commits with no output': TABLE,
      'output with no commits': `${FAILING}\n${PASSING}`,
      'the green output alone': `${TABLE}\n${PASSING}`,
      'the red output alone': `${TABLE}\n${FAILING}`,
      'a narrative in code blocks': `${TABLE}\n${fenced('It failed.')}\n${fenced('All tests pass.')}`,
      'evidence inside a comment': `Done.\n\n<!--\n${table}\n-->`,
      'a template that was not filled in': fenced('RED commit: <sha>\nGREEN commit: <sha>'),
    }),
  )('%s', async (_, text) => {
    expect(await gate.findings(text)).toMatchObject([
      { rule: 'no-evidence', severity: 'error', remedy: expect.stringContaining('`tdd evidence`') },
    ]);
  });
});

describe('false-evidence rejects', () => {
  test.each([
    ['an invented commit', table.replace(red, 'a1b2c3d'), 'names the commit a1b2c3d'],
    ['a commit that is not even hexadecimal', lines.replace(green, 'e4f5g6h'), 'names the commit e4f5g6h'],
    ['a commit of the base', lines.replace(red, repo.git('rev-parse', 'main')), 'does not hold'],
    ['swapped commits', lines.replace(green, red).replace(red, green), 'but no test fails there'],
    [
      'an invented subject',
      table.replace('feat: cap the fee', 'feat: add billing export'),
      'but it is "feat: cap the fee"',
    ],
    ['an invented count in a row', table.replace('2 passed', '47 passed'), '2 passed and 0 failed, of 2 tests'],
    ['an invented count in the lines', lines.replace('1 failed', '2 failed'), '1 passed and 1 failed, of 2 tests'],
    ['an invented count in the output', lines.replace('pass 2', 'pass 3'), 'pass 3'],
    ['a total above what exists', table.replace('tests 2', 'tests 30'), 'tests 30'],
    ['an invented pass', table.replace('✖ caps', '✔ caps'), 'that test fails'],
    ['an invented class of error', lines.replace('(AssertionError)', '(RangeError)'), 'no test fails in that way'],
    ['an invented message', table.replace('Expected values to be strictly equal:', 'fee is not capped'), 'not capped'],
    ['an invented value', lines.replace('18 !== 12', '20 !== 12'), '20 !== 12'],
    ['swapped outputs', `${TABLE}\nRED:\n${PASSING}\nGREEN:\n${FAILING}`, `at ${red}`],
  ])('%s', async (_, text, message) => {
    expect(await gate.findings(text)).toContainEqual(
      expect.objectContaining({ rule: 'false-evidence', severity: 'error', message: expect.stringContaining(message) }),
    );
  });
});

test('a description that the forge cut short is never false, and never blocks', async () => {
  expect(await gate.raised(table.slice(0, table.indexOf(green) + 4), true)).toEqual([]);
  expect(await gate.raised(table.replace('2 passed', '47 passed'), true)).toEqual([]);
  expect(await gate.raised('A long story.', true)).toEqual(['no-evidence (warning)']);
});

test('a cycle that the text leaves out is a warning', async () => {
  repo.commit('test: add failing spec for free time', {
    'test/free.test.js': spec('is free', 'assert.equal(fee(1), 0);'),
  });
  repo.commit('feat: make an hour free', fee('hours < 2 ? 0 : Math.min(hours * 2, 12)'));
  expect(await gate.raised(table)).toEqual(['no-evidence (warning)']);
});

test('a range with nothing to prove needs no evidence', async () => {
  const prose = createRepo(NODE_PROJECT).branch();
  prose.commit('docs: explain the fee', { 'README.md': 'Two an hour.\n' });
  expect(await (await gateOf(prose)).raised('')).toEqual([]);
});
