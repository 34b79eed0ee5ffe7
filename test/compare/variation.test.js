import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { areEqual } from '../../src/compare/agreement.ts';
import { Domain } from '../../src/compare/domain.ts';
import { encodeInput, encodeOutput } from '../../src/compare/javascript/runtime/encode.ts';
import { spelling } from '../../src/compare/javascript/spelling.ts';
import { piecesOfPattern, samplesOfPattern } from '../../src/compare/patterns.ts';
import { sizeOf, smallerCalls } from '../../src/compare/shrink.ts';
import { vary } from '../../src/compare/vary.ts';
import { sourceOf } from '../../src/compare/wording.ts';

const SEEDED = { seed: 15, numRuns: 60 };
const LITERALS = {
  numbers: [50, 0.5, 2 ** 40],
  changedNumbers: [],
  strings: ['gift'],
  changedStrings: [],
  samples: [],
  otherSamples: [],
  walksKeys: false,
  choices: [['food', 'toys']],
  constants: [],
  changesRounding: false,
};

const order = fc.record(
  {
    pence: fc.integer({ min: -1000, max: 1000 }),
    note: fc.string({ unit: 'grapheme', maxLength: 12 }),
    kind: fc.constantFrom('food', 'toys'),
    sizes: fc.array(fc.nat(99), { maxLength: 4 }),
    isExpress: fc.boolean(),
  },
  { noNullPrototype: true },
);

const callWith = (...args) => ({
  kind: 'call',
  file: 'shop.js',
  name: 'quote',
  steps: [{ how: 'call', args: args.map((arg) => encodeInput(arg, () => undefined)) }],
});

/** The arguments that the call has when it is pasted into a test. */
const argumentsOf = (call) => new Function('quote', `return ${sourceOf(call, spelling)}`)((...args) => args);

function isOrder({ pence, note, kind, sizes, isExpress }) {
  const isCount = (number) => Number.isInteger(number) && Math.abs(number) <= 2_000_000;
  const hasKind = ['food', 'toys'].includes(kind);
  return [pence, ...sizes].every(isCount) && note.isWellFormed() && hasKind && typeof isExpress === 'boolean';
}

describe('variation', () => {
  it('gives the same distinct calls each time, all of the recorded type', () => {
    const property = fc.property(fc.array(order, { minLength: 1, maxLength: 3 }), (orders) => {
      const recorded = orders.map((one) => callWith(one));
      const varied = vary(recorded, new Domain(recorded, LITERALS), 100);
      const texts = varied.map((call) => JSON.stringify(call));
      expect(JSON.stringify(vary(recorded, new Domain(recorded, LITERALS), 100))).toBe(`[${texts.join()}]`);
      expect(new Set(texts).size).toBe(texts.length);
      expect(texts.length).toBeGreaterThan(20);
      expect(varied.flatMap(argumentsOf).filter((one) => !isOrder(one))).toEqual([]);
    });
    fc.assert(property, SEEDED);
  });

  it('tries a literal and both of its neighbours', () => {
    const property = fc.property(fc.integer({ min: 0, max: 5000 }), (pence) => {
      const recorded = [callWith({ pence })];
      const tried = [...recorded, ...vary(recorded, new Domain(recorded, LITERALS), 100)].flatMap(argumentsOf);
      expect(tried.map((one) => one.pence)).toEqual(expect.arrayContaining([0, 49, 50, 51, pence + 1]));
    });
    fc.assert(property, SEEDED);
  });
});

it('puts a changed literal into each part of a text, and around it', () => {
  const recorded = [callWith('a=1; b=2')];
  const domain = new Domain(recorded, { ...LITERALS, changedStrings: ['[', ']'] });
  const tried = vary(recorded, domain, 400).flatMap(argumentsOf);
  expect(tried).toEqual(expect.arrayContaining(['[a=1; b=2]', 'a=[; b=2', 'a=1; ]b=2']));
});

it('cuts a text short before each of its signs', () => {
  const recorded = [callWith('<p>Tea <b>for</b> two</p>')];
  const tried = vary(recorded, new Domain(recorded, LITERALS), 200).flatMap(argumentsOf);
  expect(tried).toEqual(expect.arrayContaining(['<p>Tea <b', '<p>Tea <b>for</b> two']));
});

it('reads a sign that a pattern writes by its code', () => {
  expect(piecesOfPattern(String.raw`;[\x09\u00a0]*`)).toEqual([';', '\t', '\u00a0']);
});

describe('shrinking', () => {
  it('offers only smaller calls of the same type, the smallest first', () => {
    const property = fc.property(order, (one) => {
      const call = callWith(one);
      const smaller = smallerCalls(call, new Domain([call], LITERALS), 100);
      const sizes = smaller.map(sizeOf);
      expect(sizes).toEqual(sizes.toSorted((a, b) => a - b));
      expect(Math.max(...sizes)).toBeLessThan(sizeOf(call));
      expect(smaller.flatMap(argumentsOf).filter((other) => !isOrder(other))).toEqual([]);
    });
    fc.assert(property, SEEDED);
  });

  it('comes down to the one sign that matters', () => {
    const text = fc.string({ maxLength: 30 });
    const property = fc.property(text, text, (head, tail) => {
      let call = callWith(`${head}§${tail}`);
      const domain = new Domain([call], LITERALS);
      for (let round = 0; round < 3; round++) {
        call = smallerCalls(call, domain, 400).find((one) => argumentsOf(one)[0].includes('§')) ?? call;
      }
      expect(sourceOf(call, spelling)).toBe('quote("§")');
    });
    fc.assert(property, SEEDED);
  });
});

describe('equality', () => {
  const equal = (a, b) => areEqual(encodeOutput(a), encodeOutput(b), (name) => !name.startsWith('_'));
  const instance = (fields) => Object.assign(new (class Cart {})(), fields);

  it.each([
    [0.1 + 0.2, 0.3],
    [0, -0],
    [
      { a: 1, b: 2, c: undefined },
      { b: 2, a: 1 },
    ],
    [new Set([1, 2]), new Set([2, 1])],
    [instance({ _cache: 1, items: [1], old: 1 }), instance({ _cache: 2, items: new Set([1]) })],
  ])('holds for %o and %o', (a, b) => expect(equal(a, b)).toBe(true));

  it.each([
    [1e12, 1e12 + 1],
    [1, '1'],
    [null, undefined],
    [
      [1, 2],
      [2, 1],
    ],
    [{ a: 1 }, { a: 1, b: 2 }],
    [new Date(0), new Date(1)],
    [instance({ total: 1 }), instance({ total: 2 })],
  ])('fails for %o and %o', (a, b) => expect(equal(a, b)).toBe(false));
});

it("samples a pattern with Python's flags and anchors", () => {
  expect(samplesOfPattern('(?i)\\A(potat|tomat)o\\Z').sort()).toEqual(['potato', 'tomato']);
});
