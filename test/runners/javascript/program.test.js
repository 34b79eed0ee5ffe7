import { expect, it } from 'vitest';
import { majorToRun } from '../../../src/runners/javascript/dependencies/install/program.ts';

it.each([
  ['pnpm', 6, 7],
  ['pnpm', 9, 9],
  ['yarn', 1, 1],
  ['yarn', 2, 3],
])('for %s %i runs version %i', (name, major, expected) => {
  expect(majorToRun({ name, major })).toBe(expected);
});
