import fc from 'fast-check';
import { expect, it } from 'vitest';
import { claimOf, waiversOf } from '../../src/history/claims.ts';

const NONE = { red: [], green: [], refactor: [] };
const SUBJECTS = [
  ['test(cart): add failing spec', 'red'],
  ['test: RED for refunds', 'red'],
  ['Add failing test for spaces', 'red'],
  ['RED: short handles', 'red'],
  ['🔴 lower case', 'red'],
  ['test: cover the shared code, as required', null],
  ['test(red-button): pin down its colour', null],
  ['test: fix the failing spec', null],
  ['feat(cart)!: ignore refunds', 'green'],
  ['✨ feat: refunds', 'green'],
  ['Implement refunds', 'green'],
  ['fixtures: add a cart', null],
  ['♻️ name the step', 'refactor'],
  ['perf(cart): sum once', 'refactor'],
  [':recycle: name the step', 'refactor'],
  ['tdd(red): refunds', 'red'],
  ['TDD green: refunds', 'green'],
  ['Apply ruff/pyupgrade rule UP031', 'refactor'],
  ['Enforce ruff/flake8-bugbear rules (B)', 'refactor'],
  ['Enforce ESLint rules', 'refactor'],
  ['chore: run prettier', 'refactor'],
  ['Resolve manual_let_else pedantic clippy lint', 'refactor'],
  ['gofmt', 'refactor'],
  ['Format the code with black (#12)', 'refactor'],
  ['Fix flake8 warnings', 'refactor'],
  ['eslint: fix no-unused-vars', 'refactor'],
  ['Fix compiler warnings', 'refactor'],
  ['fix: deprecation warning', 'refactor'],
  ['Fix mypy errors', 'refactor'],
  ['fix or ignore all clippy warnings', 'refactor'],
  ['Trivial changes suggested by clippy.', 'refactor'],
  ['Migrate to ruff. (#96)', 'refactor'],
  ['Replace Flake8 with Ruff', 'refactor'],
  ['Switch from ESLint to Biome', 'refactor'],
  ['optimize writeVarint (fast path)', 'refactor'],
  ['Speed up the parser', 'refactor'],
  ['Improve performance of sums', 'refactor'],
  ['Optimizer: add a pass', null],
  ['Fix the compiler', 'green'],
  ['Fix warnings', 'green'],
  ['black: add support for match', null],
  ['prettier: keep blank lines in JSX', null],
  ['eslint plugin: new rule', null],
  ['Resolve ESLint plugins from the config folder', null],
  ['Run the linter on save', null],
  ['fix: linter crashes on empty files', 'green'],
  ['feat: run ESLint on save', 'green'],
  ['Add a black theme', null],
  ['Support the flat config of ESLint', null],
  ['Style the button', null],
  ['chore: housekeeping', null],
];

it.each(SUBJECTS)('reads "%s" as %s', (subject, claim) => {
  expect(claimOf(subject, NONE)).toBe(claim);
});

it('reads the same claim whatever the letter case and the ticket prefix', () => {
  const ticket = fc.constantFrom('', 'SHOP-41 ', 'SHOP-41: ', '[SHOP-41] ', '#7 ', '  ');
  const property = fc.property(
    fc.constantFrom(...SUBJECTS),
    ticket,
    fc.boolean(),
    ([subject, claim], prefix, upper) => {
      expect(claimOf(prefix + (upper ? subject.toUpperCase() : subject.toLowerCase()), NONE)).toBe(claim);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it("puts the policy's patterns first", () => {
  expect(claimOf('fix: rouge', { ...NONE, red: ['\\brouge\\b'] })).toBe('red');
});

it('reads waivers as people type them, and not from prose', () => {
  const message = 'fix: x\n\nSee Tdd-Waive: regression\nTDD-waive:  No-Red - a spike\nTdd-Waive: large-green';
  expect([...waiversOf(message)]).toEqual([
    ['no-red', 'a spike'],
    ['large-green', ''],
  ]);
});
