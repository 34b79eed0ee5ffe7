import { expect, it } from 'vitest';
import { checksIn } from '../support.js';

const HEAD = `import assert, { deepEqual as same } from 'node:assert/strict';
import { expectPence, roundTrips, resetDb } from './helpers/money';
import { checkDigit } from '../src/barcode';`;

it.each([
  ['expect(f()).toEqual([1])', 'exact'],
  ['await expect.soft(f()).resolves.toBeNull()', 'exact'],
  ['expect(f()).toMatchSnapshot()', 'exact'],
  ['expect(f()).to.be.an("array").that.deep.equals([1])', 'existence exact'],
  ['f().should.be.true', 'exact'],
  ['same(f(), 1, "why"); assert(f() === 1); t.assert.equal(f(), 1); t.is(f(), 1)', 'exact exact exact exact'],
  ['await request(app).get("/").expect(200).expect("Content-Type", /json/)', 'exact partial'],
  ['if (f() !== 1) throw new Error("wrong")', 'exact'],
  ['const items = []; fill(items); expect(items).toEqual([1])', 'exact'],
  ['const before = cart.size; f(); expect(cart.size).toBe(before)', 'exact'],
  ['expect(f()).toEqual({ id: expect.any(Number) })', 'partial'],
  ['expect(f()).not.toBe(1); expect(f).toThrow(); assert.ok(f().includes(1))', 'partial partial partial'],
  ['screen.getByText("Paid"); expect(screen.getByText("Paid")).toBeTruthy()', 'partial partial'],
  ['expect(f()).toEqual(expect.anything()); expect(f()).not.toBeNull()', 'existence existence'],
  ['expect(typeof f).toBe("function"); expect(Array.isArray(f())).toBe(true)', 'existence existence'],
  [
    'expect.assertions(1); expectTypeOf(f).toBeFunction(); expect(f()).toHaveProperty("id")',
    'existence existence existence',
  ],
  ['expect(f()); expect(f()).toBeDefined', 'none none'],
  ['const a = f(), b = a, one = 1; expect(a).toBe(a); expect(a).toBe(b); expect(one + 1).toBe(2)', 'none none none'],
  ['expectPence(f(), 1); roundTrips(f())', 'helper helper'],
  ['resetDb(1); checkDigit("1"); repo.findById(1); await page.getByText("Pay").click()', ''],
  ['const never = () => expect(f()).toBe(1); vi.fn((a) => { if (a) throw a })', ''],
])('grades %j as %j', async (body, strengths) => {
  expect((await checksIn(body, HEAD)).map(({ strength }) => strength).join(' ')).toBe(strengths);
});

it.each([
  ['if (a) CHECK', true],
  ['a && CHECK', true],
  ['if (a) return; CHECK', true],
  ['try { CHECK } catch {}', true],
  ['await f().catch(() => CHECK)', true],
  ['f().then(() => CHECK)', true],
  ['try { CHECK } finally { g() }', false],
  ['for (const a of [1]) CHECK', false],
  ['return f().then(() => CHECK)', false],
  ['const b = a.map((c) => { return c }); CHECK', false],
])('knows whether the check in %j may be missed', async (body, conditional) => {
  expect(await checksIn(body.replace('CHECK', 'expect(f()).toBe(1)'))).toMatchObject([{ conditional }]);
});

it('follows hooks and helpers, and fills in their arguments and constants', async () => {
  const head = `const SEAT = 12;
    function hasTable({ table }, number) { expect(table).toBeCloseTo(number, 0); hasTable() }
    afterEach(() => expect(log).toHaveLength(0));`;
  expect(await checksIn('const guest = await parse("Noor"); hasTable(guest, SEAT)', head)).toMatchObject([
    { subject: ['parse', '(', '"Noor"', ')', '.', 'table'], matcher: 'toBeCloseTo', range: [11.5, 12.5], line: 2 },
    { subject: ['log', '.', 'length'], expected: ['0'] },
  ]);
});
