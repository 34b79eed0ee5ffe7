import { describe, expect, it } from 'vitest';
import { outline } from '../../../src/syntax/index.ts';
import { applyEdits } from '../../../src/syntax/spans.ts';
import { testsIn } from '../support.js';

const namesIn = async (code) => (await testsIn(code)).map(({ name }) => name.join(' > '));

it.each([
  ['describe("a", () => { context("b", function () { specify("c", () => {}).timeout(5) }) })', ['a > b > c']],
  ['it("a", () => {}); it("a", () => {}); it("", () => {})', ['a', 'a', '']],
  ['test.describe.serial("a", () => { test.beforeEach(f); test("b", () => test.step("c", () => {})) })', ['a > b']],
  [
    'import check, { suite as group } from "node:test"; group("a", () => check("b", { timeout: 1 }, () => {}))',
    ['a > b'],
  ],
  ['const test = require("tape"); test(function adds() {})', ['adds']],
  ['import * as v from "vitest"; const db = v.test.extend({}); db.concurrent("a", () => {})', ['a']],
  ['import { dbTest } from "./fixtures"; dbTest("a", () => {})', ['a']],
  ['function adds() {}\nit("a", adds); it("b", withDb(() => {}))', ['a', 'b']],
  ['const test = (a, b) => b(); test("a", () => {}); /a/.test("a"); run({ only: true, skip: "it" })', []],
  ['test("a", async (t) => { await t.test("b", () => list.some((re) => re.test("c"))) })', ['a', 'a > b']],
  ['test.skip(isCi, "slow"); test.skip(({ os }) => os, "slow")', []],
  ['describe("d", () => {\n  it("a", () => { expect(f(1).toBe(2);\n  it("b", () => {});\n', ['d > a', 'd > b']],
  ['it("a", () => { f("1) });\nit("b", () => {});', ['a', 'b']],
])('finds the tests of %j', async (code, names) => {
  expect(await namesIn(code)).toEqual(names);
});

it.each([
  ['it.each([1])("adds %i (%%)", () => {})', 'adds 1 (%)', 'subtracts 1 (%)'],
  ['describe.each`a\n${1}`("row $a.b", () => it("adds", () => {}))', 'row 1 > adds', 'row 1 > adds up'],
  ['it.each`a\n${1}`("row $a", () => {})', 'row 1', 'column 1'],
  ['describe("a", () => { for (const n of [1]) it(`${n} + 1`, () => {}) })', 'a > 1 + 1', 'b > 1 + 1'],
  ['describe("a", () => rows.forEach((n) => it("adds " + n, () => {})))', 'a > adds 1', 'b > a > adds 1'],
  ['const unit = "cart"; describe(unit, () => it("adds", () => {}))', 'cart > adds', 'till > adds'],
  [
    'describe("a", () => { function shared() { it("adds", () => {}) }\ndescribe("b", shared) })',
    'a > b > adds',
    'a > b',
  ],
  ['test("a", (t) => shared(t))', 'a > b', 'ab'],
])('matches the reported names of %j', async (code, reported, other) => {
  const [test, ...rest] = await testsIn(code);
  expect(rest).toEqual([]);
  expect(reported).toMatch(new RegExp(test.pattern));
  expect(other).not.toMatch(new RegExp(test.pattern));
});

describe('markers', () => {
  it.each([
    ['it.skip("a", () => { f() })', 'skip'],
    ['xit("a", () => { f() })', 'skip'],
    ['it.concurrent.fails("a", () => { f() })', 'expected-failure'],
    ['test.fixme("a", () => { f() })', 'skip'],
    ['xdescribe("s", () => it.failing("a", () => { f() }))', 'skip'],
    ['const later = it.skip; later("a", () => { f() })', 'skip'],
    ['it("a", { todo: "soon" }, () => { f() })', 'skip'],
    ['it("a", (t) => { t.skip("soon"); return; f() })', 'skip'],
    ['it("a", function () { this.skip(); f() })', 'skip'],
    ['test("a", () => { test.fail(); f() })', 'expected-failure'],
  ])('takes the marker off %j, and nothing else', async (code, marker) => {
    const [marked] = await testsIn(code);
    const unmarked = await outline('cart.test.js', applyEdits(code, marked.unmark));
    const [plain] = await testsIn('it("a", () => { f() })');
    expect(marked).toMatchObject({ marker, body: plain.body });
    expect(unmarked).toMatchObject({ brokenAt: undefined, tests: [{ marker: undefined, body: plain.body }] });
  });

  it.each([
    ['describe.only("s", () => it("a", f))', 'focus'],
    ['fit("a", f)', 'focus'],
    ['it.todo("a")', 'skip'],
    ['it.skipIf(isCi)("a", f)', undefined],
    ['(online ? it : it.skip)("a", f)', undefined],
    ['it("a", { skip: isCi }, (t) => { if (slow) t.skip() })', undefined],
    ['it("a", () => { pager.skip(); f({ only: true }) })', undefined],
  ])('has nothing to take off %j', async (code, marker) => {
    expect(await testsIn(code)).toMatchObject([{ marker, unmark: [] }]);
  });
});

describe('the context of a test', () => {
  const FILE = `const { total } = require('./cart');
const RATE = 20, SPARE = 1;
const spy = vi.spyOn(clock, 'now');
vi.mock('./tax', () => ({ tax: 2 }));
function price() { return RATE }
describe('cart', () => {
  let cart;
  beforeEach(() => { cart = [price()] });
  it.each([3])('adds', (n) => { const sum = total(cart); expect(sum).toBe(n) });
  // More.
});`;
  const contextOf = async (code) => (await testsIn(code)).find(({ name }) => name.includes('adds')).context;

  it.each([
    ['// More.', 'it("other", () => {}); describe("inner", () => { beforeEach(f) });'],
    ['// More.', 'for (const n of [1]) it(`${n}`, f); const shared = () => it("b", f); shared();'],
    ['const RATE', 'import x from "x"; const sum = 1; function unused() {}\nconst RATE'],
    ['{ total }', '{ total, count }'],
    ['SPARE = 1', 'SPARE = 2'],
    ["describe('cart'", "describe.skip('basket'"],
  ])('is the same when %j becomes %j', async (from, to) => {
    expect(await contextOf(FILE.replace(from, to))).toEqual(await contextOf(FILE));
  });

  it.each([
    ['RATE = 20', 'RATE = 21'],
    ['tax: 2', 'tax: 3'],
    ["'now'", "'today'"],
    ['[price()]', '[]'],
    ['[3]', '[4]'],
  ])('changes when %j becomes %j', async (from, to) => {
    expect(await contextOf(FILE.replace(from, to))).not.toEqual(await contextOf(FILE));
  });

  it.each([
    'for (const n of [7]) it("adds", f)',
    '[7].forEach((n) => it("adds", f))',
    'function shared(n) { it("adds", f) }\nshared(7)',
    'function shared() { it("adds", f) }\ndescribe("a", () => { beforeEach(() => f(7)); shared() })',
    'const db = test.extend({ n: 7 }); db("adds", f)',
  ])('holds the data of %j', async (code) => {
    expect(await contextOf(code)).toContain('7');
  });
});

it('keeps inline tests apart from the source around them', async () => {
  const source = 'export function add(a) { return a + 1 }\n';
  const code = `${source}if (import.meta.vitest) { const { it } = import.meta.vitest; it('adds', () => add(1)) }`;
  expect(await outline('add.ts', code)).toMatchObject({
    inlineTests: [[source.length, code.length]],
    tests: [{ name: ['adds'], context: [], pattern: undefined }],
    declarations: [{ name: 'add' }],
    functions: [{ name: 'add' }],
  });
});
