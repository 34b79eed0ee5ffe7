import fs from 'node:fs';

// The scripted agent of `tdd demo --run`. It speaks the protocol of any `command` agent.

const { TDD_ROLE: role = '', TDD_STEP: step = '', TDD_ATTEMPT: attempt = '' } = process.env;

const answer = (value: object): void => console.log(JSON.stringify(value));
const edit = (file: string, from: string, to: string): void =>
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(from, to));
const testOf = (title: string, ...checks: string[]): string =>
  `\ntest('${title}', () => {\n${checks.map((check) => `  assert.equal(${check});\n`).join('')}});\n`;

const PLAN = [
  { id: 'refunds', title: 'Ignore refunds', context: 'total() skips negative prices.' },
  { id: 'shipping', title: 'Charge for shipping', context: 'shipping(sum) is 5 below a sum of 50, and then 0.' },
];
const IMPORTS = "import assert from 'node:assert/strict';\nimport { test } from 'node:test';\n";

/** By `role step attempt`, `role step` or `role`. */
const SCRIPT: Record<string, () => void> = {
  planner: () => answer({ steps: PLAN }),
  research: () => console.log('Tests use node:test, and lie in test/.'),
  'tester refunds': () => fs.appendFileSync('test/cart.test.js', testOf('ignores refunds', 'total([2, -3, 4]), 6')),
  'implementer refunds 1': () => edit('test/cart.test.js', '4]), 6', '4]), 3'),
  'implementer refunds': () => edit('src/cart.js', 'prices.reduce', 'prices.filter((price) => price > 0).reduce'),
  'tester shipping': () =>
    fs.writeFileSync(
      'test/shipping.test.js',
      `${IMPORTS}import { shipping } from '../src/shipping.js';\n${testOf('ships free from 50', 'shipping(49), 5', 'shipping(50), 0')}`,
    ),
  'implementer shipping': () =>
    fs.writeFileSync('src/shipping.js', 'export function shipping(sum) {\n  return sum < 50 ? 5 : 0;\n}\n'),
  'refactorer shipping 1': () => {
    edit('src/shipping.js', '50', 'FREE_FROM');
    edit('src/shipping.js', 'export', 'const FREE_FROM = 50;\n\nexport');
  },
  refactorer: () => console.log('Nothing is worth changing.'),
};

const turn = SCRIPT[`${role} ${step} ${attempt}`] ?? SCRIPT[`${role} ${step}`] ?? SCRIPT[role];
if (turn) turn();
else answer({ approved: true, findings: [] });
