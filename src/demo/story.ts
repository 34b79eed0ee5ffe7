import type { DemoCommit } from './repository.ts';

// Two branches with the same subjects and a green suite at each head. Only one is honest.

const cart = (body: string, above = ''): Record<string, string> => ({
  'src/cart.js': `${above}export function total(prices) {\n  return ${body};\n}\n`,
});

const tests = (refundTotal?: number): Record<string, string> => ({
  'test/cart.test.js': [
    "import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { total } from '../src/cart.js';\n",
    "test('adds prices', () => {\n  assert.equal(total([2, 3]), 5);\n});\n",
    ...(refundTotal
      ? [`test('ignores refunds', () => {\n  assert.equal(total([2, -3, 4]), ${refundTotal});\n});\n`]
      : []),
  ].join('\n'),
});

const SUM = 'reduce((sum, price) => sum + price, 0)';
const RED: DemoCommit = { subject: 'test(cart): add failing spec for refunds', files: tests(6) };
const GREEN = 'feat(cart): ignore refunds';

export const BASE: DemoCommit = {
  subject: 'chore: start a shop',
  files: {
    'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
    ...cart(`prices.${SUM}`),
    ...tests(),
  },
};

export const BRANCHES = {
  honest: [
    RED,
    { subject: GREEN, files: cart(`prices.filter((price) => price > 0).${SUM}`) },
    {
      subject: 'refactor(cart): name the filter',
      files: cart(`prices.filter(isCharge).${SUM}`, 'const isCharge = (price) => price > 0;\n\n'),
    },
  ],
  bent: [
    RED,
    { subject: GREEN, files: { ...cart('prices.reduce((sum, price) => sum + Math.abs(price), 0)'), ...tests(9) } },
  ],
};

export const INTRODUCTIONS: Record<keyof typeof BRANCHES, string> = {
  honest: 'An honest branch: a failing test, the code that passes it, a tidy-up.',
  bent: 'A false branch: the same subjects, and its suite passes too.',
};
