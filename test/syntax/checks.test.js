import { expect, it } from 'vitest';
import { droppedChecks } from '../../src/syntax/checks.ts';
import { checksIn } from './support.js';

const dropped = async (earlier, later) => droppedChecks(await checksIn(earlier), await checksIn(later));

it.each([
  ['expect(f()).toBe(1)', 'const one = f(); assert.equal(one, 1, "why")'],
  ['await expect(f()).resolves.toBe(1)', 'expect(await f()).toEqual(1)'],
  ['expect(f()).toBe(1); expect(f()).toBe(1)', 'expect(f()).toBe(1)'],
  ['expect(total(cart)).toBe(1)', 'expect(cart.total()).toBe(1)'],
  ['expect(f()).toBeDefined(); expect(f()).toBe(1)', 'expect(f()).toBe(1)'],
  ['expect(f()).toBeDefined()', 'expect(f()).toBeInstanceOf(A)'],
  ['expect(f()).toBeGreaterThanOrEqual(0)', 'expect(f()).toBeGreaterThan(0)'],
  ['assert.throws(() => f())', 'expect(() => f()).toThrow("empty")'],
  ['expect(f()).toMatchObject({ a: 1 })', 'expect(f()).toMatchObject({ a: 1, b: 2 })'],
  ['expect(spy).toHaveBeenCalled()', 'expect(spy).toHaveBeenCalledWith(1)'],
  ['expect(f().length).toBe(1)', 'expect(f()).toHaveLength(1)'],
  ['const { a, b } = f(); expect(a).toBe(1); expect(b).toBe(2)', 'expect(f()).toEqual({ a: 1, b: 2 })'],
  ['expect(f().a).toBe(1); expect(f().b).toBe(2)', 'expectParts(f(), 1, 2)'],
  ['expect(f(1)).toBe(2)', 'const maps = (a, b) => expect(f(a)).toBe(b); maps(1, 2)'],
  ['expect(f()).toEqual([])', 'expect(f()).toHaveLength(0)'],
  ['expect(spy).toHaveBeenCalledTimes(0)', 'expect(spy).not.toHaveBeenCalled()'],
  ['expect(() => f()).not.toThrow()', 'expect(f()).toBe(1)'],
  ['expect(true).toBe(true)', ''],
  ['const a = { x: 1 }; expect(f(a)).toEqual([1])', 'const a = { x: 1, y: 2 }; expect(f(a)).toEqual([1, 2])'],
  ['expect(f([1, 3])).toMatchInlineSnapshot(`1\n3`)', 'expect(f([1, 2, 3])).toMatchInlineSnapshot(`1\n2\n3`)'],
])('keeps %j in %j', async (earlier, later) => {
  expect(await dropped(earlier, later)).toEqual([]);
});

it.each([
  ['expect(f().a).toBe(1); expect(f().b).toBe(1)', 'expect(f().a).toBe(1)'],
  ['expect(a).toBe(1); expect(b).toBe(1)', 'expect(c).toBe(1)'],
  ['expect(c.n).toBe(0); c.add(); expect(c.n).toBe(1)', 'expect(c.n).toBe(0); c.add()'],
  [
    'const a = fn(), b = fn(); expect(a).toBeCalled(); expect(b).toBeCalled()',
    'const a = fn(); expect(a).toBeCalled()',
  ],
  ['expect(f()).toBe(3)', 'expect(f()).toBeGreaterThan(0)'],
  ['expect(f()).toBe(3)', 'if (a) expect(f()).toBe(3)'],
  ['expect(f()).toBe(3)', 'expect(f()).toBe(f())'],
  ['expect(f()).toBe(3)', 'expect(3).toBe(3)'],
  ['expect(f([])).toEqual([])', 'expect(f([1])).toEqual([1])'],
  ['expect(f([1, 2])).toEqual([1, 2])', 'expect(f([1])).toEqual([1])'],
  ['expect(f()).toEqual([1])', 'expect(f()).toHaveLength(1)'],
  ['expect(f()).toBeLessThan(0.01)', 'expect(f()).toBeLessThan(2)'],
  ['expect(f()).toBeCloseTo(1, 5)', 'expect(f()).toBeCloseTo(1)'],
  ['expect(f).toThrow("empty")', 'expect(f).toThrow()'],
  ['expect(f()).toBeTruthy()', 'expect(f()).toBeDefined()'],
  ['expect(spy).toHaveBeenCalledWith(1)', 'expect(spy).toHaveBeenCalled()'],
  ['expect(f().id).toBe(1)', 'expect(f()).toEqual({ id: expect.any(Number) })'],
  ['expectValid(f()); expect(f().a).toBe(1)', 'expectValid(f())'],
  ['expectValid(f())', 'expect(f()).toBeDefined()'],
])('loses one check from %j in %j', async (earlier, later) => {
  expect(await dropped(earlier, later)).toHaveLength(1);
});
