import { expect, it } from 'vitest';
import { mask } from '../../../src/syntax/javascript/mask.ts';
import { codeIn } from '../support.js';

it.each([
  ['f(await original<typeof import("./a")>())', 'f(await original())'],
  ['let a: import("./a").B<C>[]', 'let a'],
  ['export type * from "a"; export type * as b from "b"; interface A<in out T> {}', ''],
  ['interface A {\n  <T>(a: T): T\n  // Or two.\n  <T, U>(a: T): U\n}', ''],
  ['it.each<{ a: 1; b: 2 }>`a`(f); sql<Row>`x`', 'it.each`a`(f); sql`x`'],
  ['f(a ?? (b || c)!.d)', 'f(a ?? (b || c).d)'],
  ['export { a } from "a" with { type: "json" }', 'export { a } from "a"'],
])('lets the grammar read %j as %j', async (code, plain) => {
  expect(mask(code)).toHaveLength(code.length);
  expect(await codeIn(mask(code))).toEqual({ ...(await codeIn(plain)), brokenAt: undefined });
});

it('lets the grammar read an ampersand in JSX', async () => {
  expect((await codeIn(mask('f(<a href="?a&b=1">Tea & jam</a>)'), 'row.jsx')).brokenAt).toBeUndefined();
});
