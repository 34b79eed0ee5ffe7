import { expect, it } from 'vitest';
import { outline } from '../../../src/syntax/index.ts';

it.each([
  ['export const f = () => 1, N = 2; function g() {}', '+function f, +constant N, function g'],
  ['function f() {}\nexport { f as g }; export * from "./a"', '+function f, +wiring g, +wiring *'],
  ['export default class { #a = 1; b() {} }', '+class default, constant default.#a, +function default.b'],
  ['exports.f = function () {}; const { a, b } = require("a")', '+function f, wiring a, wiring b'],
  ['function a() {}\nmodule.exports = { a, b() {}, c: 1 }', '+function a, +wiring a, +function b, +constant c'],
  ['function A() {}\nA.prototype.f = function () {}', 'function A, function A.f'],
  ['const api = { n: 1, get() {} }; enum S { On }', 'constant api, function api.get, class S, constant S.On'],
  ['"use strict"; import "./a"; start()', 'wiring use strict, statement , statement '],
])('declares the parts of %j', async (code, expected) => {
  const { declarations } = await outline('cart.ts', code);
  expect(declarations.map(({ exported, kind, name }) => `${exported ? '+' : ''}${kind} ${name}`).join(', ')).toBe(
    expected,
  );
});

it.each([
  ['function f(a) { void a; throw new Error(`not yet: ${a}`) }', 'throws'],
  ['const f = async () => {}', 'throws'],
  ['const f = () => Promise.reject(new Error("todo"))', 'throws'],
  ['function f() { return { total: -1, items: [], state: State.Open } }', 'constant'],
  ['const f = () => Promise.resolve("")', 'constant'],
  ['const Row = () => <div id="row" />', 'constant'],
  ['class A { add() { return this } }', 'constant'],
  ['class E extends Error { constructor(id) { super(`No ${id}`); this.name = "E"; this.id = id } }', 'constant'],
  ['const A = Object.freeze({ day: 24 * 60, seen: new Map() })', 'constant'],
  ['const f = (a) => a', undefined],
  ['const f = (a) => ({ total: a * 2 })', undefined],
  ['function f(a) { if (a) throw a }', undefined],
  ['function f(a = work()) { return 1 }', undefined],
  ['let n = 0; n++; const f = () => n', undefined],
  ['const f = () => (a) => a + 1', undefined],
  ['const A = [1, 2].map(double)', undefined],
  ['class A { constructor(a) { this.a = a.trim() } }', undefined],
])('takes %j for a stub that is %s', async (code, stub) => {
  expect((await outline('cart.tsx', code)).declarations.at(-1).stub).toBe(stub);
});

it('lists functions with their bodies and branches', async () => {
  const code = `export class Till {
    private fee = (a) => ({ a: a ?? 1 });
    pay(a) { if (a) one(); else if (b) two(); else list.map((c) => c ? 3 : 4) }
  }`;
  const { functions } = await outline('till.ts', code);
  const read = ({ branches }) => branches.map(({ span }) => code.slice(...span));
  expect(functions).toMatchObject([
    { name: 'Till.fee', exported: false, parent: undefined, line: 2 },
    { name: 'Till.pay', exported: true, parent: undefined },
    { name: '', exported: false, parent: 1 },
  ]);
  expect(code.slice(...functions[0].body)).toBe('({ a: a ?? 1 })');
  expect(functions.map(read)).toEqual([['1'], ['one();', 'two();', 'list.map((c) => c ? 3 : 4)'], ['3', '4']]);
});

it('lists the imports that run', async () => {
  const code = `import a, { b as c, type D } from './a'; import type E from './e'; export { f } from './f';
    const { g } = require('./g'); const h = require('./h')(1); async function i() { await import('./j') }`;
  expect((await outline('cart.ts', code)).imports).toMatchObject([
    { from: './a', names: ['a', 'c'], plain: true, line: 1 },
    { from: './f', names: [], plain: false },
    { from: './g', names: ['g'], plain: true, line: 2 },
    { from: './h', plain: false },
    { from: './j', plain: false },
  ]);
});
