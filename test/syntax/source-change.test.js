import { expect, it } from 'vitest';
import { outline } from '../../src/syntax/index.ts';
import { compareSource } from '../../src/syntax/source-change.ts';

/** Each side is the text of `a.ts`, or texts by path. */
async function compare(...sides) {
  const [before, after] = sides.map((side) => (typeof side === 'string' ? { 'a.ts': side } : side));
  const read = (files, path) => (path in files ? outline(path, files[path]) : undefined);
  const paths = Object.keys({ ...before, ...after });
  return compareSource(
    await Promise.all(
      paths.map(async (path) => ({ path, before: await read(before, path), after: await read(after, path) })),
    ),
  );
}

const NET = 'export function net(gross) { return gross / 1.2 }\n';
const FEE = 'export function fee(order) { if (order.late) return 5; return order.lines.length }\n';

it.each([
  [`${NET} const WORD = /\\w+/; ${FEE}`, `const WORD = /\\w+/; ${NET} ${FEE}`, false],
  ['let n = 1; start(); const MOST = 2;', 'const MOST = 2; let n = 1; start();', false],
  ['const a = next(); const b = next();', 'const b = next(); const a = next();', true],
  ['enum E { A, B }', 'enum E { B, A }', true],
  ['var a = 1; var a = 2;', 'var a = 2; var a = 1;', true],
])('sees behaviour in a new order, unless only literals move: %s', async (before, after, behaviour) => {
  expect(await compare(before, after)).toMatchObject({ behaviour });
});

it('sees no behaviour in types, comments, layout and the order of imports', async () => {
  const change = await compare('import a from "a"; import b from "b"; export const f = x => a(b, x)', {
    'a.ts':
      'import b from "b"; import a from "a"; import { T } from "./t";\n// Why.\nexport const f = (x: T) => a(b, x);',
    't.ts': 'export type T = 1',
  });
  expect(change).toEqual({
    behaviour: false,
    diffs: [expect.objectContaining({ changed: false }), expect.objectContaining({ changed: false })],
    beyondStubs: [],
    onlyDeletes: false,
    deleted: [],
    madePrivate: [],
    renamed: new Map(),
    moved: false,
  });
});

it.each([
  [NET, `import a from "a"; ${NET} export const N = 1; export class C { f() { return a } }`, []],
  [NET.replace('export ', ''), NET, []],
  ['export function f() { throw 1 }', 'export function f(a) { return 0 }', []],
  ['export enum S { On }', 'export enum S { On, Off }', []],
  ['module.exports = { a: (n) => n + 1 }', 'module.exports = { a: (n) => n + 1, b() {} }', []],
  [NET, NET + FEE, ['fee']],
  [NET, 'export function net() { throw 1 }', ['net']],
  [NET, NET.replace('export ', ''), ['net']],
  [NET + FEE, NET, ['fee']],
  [NET, `${NET} function net(gross) {}`, ['net']],
  ['export const N = 1', 'export const N = 2', ['N']],
  ['import a from "a"; export const f = () => a()', 'import a from "b"; export const f = () => a()', ['a']],
  [NET, `${NET} import "./patch"`, ['']],
])('from %j to %j, goes beyond stubs in %j', async (before, after, names) => {
  const change = await compare(before, after);
  expect(change.behaviour).toBe(true);
  expect(change.beyondStubs.map(({ name }) => name)).toEqual(names);
});

it.each([
  [`import a from "a"; const N = a(); ${NET} function f() { return N }\nexport { f }`, NET, true],
  [{ 'a.ts': 'export * from "./b"', 'b.ts': `${NET} start()` }, '', true],
  ['class A { add() {} f() { seen.add(1) } }', 'class A { f() { seen.add(1) } }', true],
  [`${NET} start()`, NET, false],
  [`${NET} const server = start()`, NET, false],
  ['function parseInt() {}\nconst f = () => parseInt()', 'const f = () => parseInt()', false],
  ['class A { constructor() { g() } }', 'class A {}', false],
  ['class A { f() {} } class B extends A { f() {} }', 'class A { f() {} } class B extends A {}', false],
  [NET + FEE, NET.replace('1.2', '1.3'), false],
])('from %j to %j, only deletes: %s', async (before, after, onlyDeletes) => {
  expect(await compare(before, after)).toMatchObject({ behaviour: true, onlyDeletes });
});

it.each([
  [NET + FEE, NET.replace('net', 'beforeTax').replaceAll('gross', 'price') + FEE, { net: 'beforeTax' }, []],
  [FEE, FEE.replace('fee', 'charge').replace('5', 'LATE_FEE'), { fee: 'charge' }, []],
  ['class A { add(n) { this.n += n } }', 'class B { put(n) { this.n += n } }', { A: 'B', add: 'put' }, []],
  ['const f = (total) => ({ total })', 'const f = (total) => ({ sum: total })', {}, []],
  ['const f = (a) => ({ n: a }).n', 'const f = (a) => ({ sum: a }).sum', { n: 'sum' }, []],
  ['class A { f(rows) { return this.rows } }', 'class A { f(all) { return this.all } }', { rows: 'all' }, []],
  ['const f = (a) => Math.floor(a)', 'const f = (b) => Math.ceil(b)', {}, []],
  ['const f = () => document.body', 'const f = () => document.head', {}, []],
  [NET, FEE, {}, ['net']],
])('from %j to %j, renames %j and deletes %j', async (before, after, renamed, deleted) => {
  expect(await compare(before, after)).toMatchObject({
    renamed: new Map(Object.entries(renamed)),
    deleted,
    moved: false,
  });
});

it.each([
  [NET + FEE, { 'a.ts': NET, 'b.ts': FEE }],
  [NET, { 'b.ts': NET.replace('net', 'beforeTax') }],
  ['export * from "./c"', { 'b.ts': 'export * from "./c"' }],
])('sees a move from %j to %j', async (before, after) => {
  expect(await compare(before, after)).toMatchObject({ moved: true, deleted: [], onlyDeletes: false });
});
