import { beforeAll, expect, it } from 'vitest';
import { createRepo, NODE_PROJECT } from '../support/repo.js';
import { severities, testFile } from './support.js';

const SUM = 'export const f = (a, b) => a + b;';
const STUB = "export function f() { throw new Error('not implemented'); }";

/** One cycle each: the source at the base, in the red and in the green, and the body of the test. */
const CYCLES = {
  'a test that asks only for a type': { test: "assert.equal(typeof f(1, 2), 'number');", green: SUM, is: ['error'] },
  'a test that asks only for an array': {
    test: 'assert.ok(Array.isArray(await f()));',
    green: 'export async function f() { return [1]; }',
    is: ['error'],
  },
  'a test whose red was the throw of a stub': { red: STUB, test: 'f(1, 2);', green: SUM, is: ['error'] },
  'a test that only forbids the throw of a stub': {
    red: STUB,
    test: 'assert.doesNotThrow(() => f(1, 2));',
    green: SUM,
    is: ['error'],
  },
  "a test that only forbids a stub's constant": {
    red: 'export function f() { return 0; }',
    test: 'assert.notEqual(f(1, 2), 0);',
    green: SUM,
    is: ['error'],
  },
  'a test that calls the function, and checks a copy of it': {
    test: 'f(1, 2);\nconst copy = (a, b) => a + b;\nassert.equal(copy(1, 2), 3);',
    green: SUM,
    is: ['error'],
  },
  'a test that asks only that a method of a default export answers': {
    imported: 'Cart',
    test: 'assert.notEqual(new Cart().total(), undefined);',
    green: 'export default class Cart { constructor() { this.all = [2]; } total() { return this.all[0]; } }',
    is: ['error'],
  },
  'a test of existence that caught working code in a fault': {
    base: 'export const f = (key) => ({ a: 1 })[key];',
    test: "assert.notEqual(f('A'), undefined);",
    green: 'export const f = (key) => ({ a: 1 })[key.toLowerCase()];',
    is: ['error'],
  },
  "a test of a predicate's answer": { test: 'assert.ok(f(2));', green: 'export const f = (n) => n % 2 === 0;', is: [] },
  'a test that expects undefined': {
    test: 'assert.equal(f([]), undefined);',
    green: 'export const f = (all) => all[0];',
    is: [],
  },
  'a test that expects a throw': {
    test: 'assert.throws(() => f(-1), RangeError);',
    green: 'export function f(n) { if (n < 0) throw new RangeError(); }',
    is: [],
  },
  'a test that a new function does nothing': {
    test: 'const send = mock.fn();\nf([], send);\nassert.equal(send.mock.callCount(), 0);',
    green: 'export function f(all, send) { all.forEach(send); }',
    is: [],
  },
  'a test that a new function leaves its input alone': {
    test: 'const input = [2, 1];\nf(input);\nassert.deepEqual(input, [2, 1]);',
    green: 'export const f = (all) => [...all].sort();',
    is: [],
  },
  'a test that old code no longer does something': {
    base: 'export function f(log, pin) { log.push(`pin ${pin}`); }',
    test: 'const log = [];\nf(log, 42);\nassert.doesNotMatch(log.join(), /42/);',
    green: "export function f(log) { log.push('pin'); }",
    is: [],
  },
  'a test with no check that reproduced a crash': {
    base: 'export function f(order) { order.lines.sort(); }',
    test: 'f({});',
    green: 'export function f(order) { order.lines?.sort(); }',
    is: [],
  },
  'a test of data that came with a function': {
    imported: '{ RATES }',
    test: 'assert.equal(RATES.vat, 20);',
    green: 'export const RATES = { vat: 20 };\nfunction unused() { return RATES.vat; }',
    is: [],
  },
  'a test of a constructor that calls its parent': {
    imported: '{ Missing }',
    test: "assert.equal(new Missing('a').message, 'a');",
    green: 'export class Missing extends Error { constructor(what) { super(what); } }',
    is: [],
  },
  'a test whose module does not load with stubs': {
    test: 'f();',
    green: 'const make = () => ({ run() {} });\nexport const f = make().run.bind(null);',
    is: [],
  },
};

const greens = {};
let report;

beforeAll(async () => {
  const cycles = Object.entries(CYCLES).map(([title, cycle], index) => ({ title, name: `m${index}`, ...cycle }));
  const source = (name, text) => (text ? { [`src/${name}.js`]: `${text}\n` } : {});
  const repo = createRepo(Object.assign({}, NODE_PROJECT, ...cycles.map(({ name, base }) => source(name, base))));
  repo.branch();
  repo.commit(
    'test: add failing specs',
    Object.assign(
      {},
      ...cycles.flatMap(({ name, imported = '{ f }', test, red }) => [
        testFile(name, imported, test),
        source(name, red),
      ]),
    ),
  );
  for (const { title, name, green } of cycles) greens[title] = repo.commit(`feat: ${name}`, source(name, green));
  greens.combined = repo.commit('feat: both at once', { ...testFile('both', '{ f }', 'f();'), ...source('both', SUM) });
  report = await repo.audit('--rule', 'combined-commit=off');
});

it.each(Object.entries(CYCLES).map(([title, { is }]) => [title, is[0] ?? 'nothing', is]))(
  'reports %s as %s',
  (title, _, expected) => {
    expect(report.commits.find(({ sha }) => sha === greens[title]).phase).toBe('green');
    expect(severities(report, 'hollow-test', greens[title])).toEqual(expected);
  },
);

it('holds a derived red to the same standard', () => {
  expect(report.findings.filter(({ commit, severity }) => commit === greens.combined && severity === 'error')).toEqual([
    expect.objectContaining({
      rule: 'hollow-test',
      message: '"case 1" still passes when f() returns nothing, or junk.',
    }),
  ]);
});

it('says that a green was not checked where its stubs break the module', () => {
  expect(report.notChecked.filter(({ rule }) => rule === 'hollow-test')).toEqual([
    expect.objectContaining({ commit: greens['a test whose module does not load with stubs'] }),
  ]);
});
