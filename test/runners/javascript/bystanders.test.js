import { expect, it } from 'vitest';
import { isBystander } from '../../../src/runners/javascript/dependencies/bystanders.ts';

it.each([
  ['eslint', { name: 'shop' }, [], true],
  ['@typescript-eslint/parser', { name: 'shop' }, [], true],
  ['@types/node', { name: 'shop' }, ['vitest'], true],
  ['@types/node', { name: 'shop' }, ['ts-jest'], false],
  ['eslint', { name: 'eslint-plugin-shop' }, [], false],
  ['prettier', { name: 'shop', dependencies: { prettier: '3' } }, [], false],
  ['tsdown', { name: 'shop' }, [], false],
])('the version of %s in %j, beside %j, is of no account: %s', (name, manifest, others, expected) => {
  const needs = { packages: [{ manifest }], external: others.map((other) => ({ name: other })) };
  expect(isBystander(needs, { name })).toBe(expected);
});
