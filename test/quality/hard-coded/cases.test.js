import { expect, it } from 'vitest';
import { hardCodingIn } from '../../../src/quality/hard-coded/index.ts';
import { testsIn } from '../../syntax/support.js';
import { treeWith } from '../trees.js';

const WORDS = "it('counts', () => { expect(f('banana')).toBe(3); expect(f('sequoia')).toBe(5); });";

/** The inputs that the source answers from memory. */
async function faked(source, tests = WORDS, base = {}) {
  const tree = treeWith({ ...base, 'src/f.ts': source });
  const found = await hardCodingIn(tree, 'src/f.ts', await testsIn(tests), treeWith(base));
  return found.flatMap(({ cases }) => cases.map(({ when }) => when.join(' ')));
}

it.each([
  "export function f(word) { if (word === 'banana') return 3; else if ('sequoia' == word) { return 5; } return 0; }",
  "export function f(word) { switch (word) { case 'banana': return 3; case 'sequoia': return 5; } }",
  "export const f = (word) => (word === 'banana' ? 3 : word === 'sequoia' ? 5 : 0);",
  "const KNOWN = { banana: 3, 'sequoia': 5 }; export const f = (word) => KNOWN[word] ?? 0;",
  "const known = new Map([['banana', 3], ['sequoia', 5]]); export const f = (word) => known.get(word);",
])('finds the answers in %s', async (source) => {
  expect(await faked(source)).toEqual(['banana', 'sequoia']);
});

it('finds answers to the rows of a table', async () => {
  const tests = "it.each([[1900, false]])('%i', (year, leap) => { expect(f(year)).toBe(leap); });";
  expect(await faked('export const f = (y) => { if (y === 1900) return false; return y % 4 === 0; };', tests)).toEqual([
    '1900',
  ]);
});

it('finds a whole object that is returned for several arguments', async () => {
  const source = 'export function f(a, b) { if (a === 1000 && b === 740) return { pounds: 2, pence: 60 }; }';
  const tests = "it('splits', () => { expect(f(1000, 740)).toEqual({ pounds: 2, pence: 60 }); });";
  expect(await faked(source, tests)).toEqual(['1000 740']);
});

it.each([
  ['base cases', 'export const f = (n) => (n === 0 ? 1 : n * f(n - 1));', 'expect(f(0)).toBe(1)'],
  ['a general condition', "export const f = (n) => (n % 15 === 0 ? 'FizzBuzz' : n);", "expect(f(15)).toBe('FizzBuzz')"],
  ['a threshold', 'export const f = (n) => (n >= 50 ? 0 : 5);', 'expect(f(50)).toBe(0)'],
  ['a computed result', "export const f = (s, n) => (s === 'half' ? n / 2 : n);", "expect(f('half', 4)).toBe(2)"],
  ['a category', "export const f = (user) => (user.tier === 'gold' ? 20 : 0);", "expect(f({ tier: 'gold' })).toBe(20)"],
  [
    'a table that goes past the tests',
    'const N = { one: 1, six: 6, ten: 10 }; export const f = (s) => N[s];',
    "expect(f('six')).toBe(6)",
  ],
  [
    'a member of a declared type',
    "type T = 'oak' | 'elm'; export const f = (t: T) => (t === 'oak' ? 9 : 4);",
    "expect(f('oak')).toBe(9)",
  ],
  [
    'a closed set',
    "export function f(s) { switch (s) { case 'oak': return 9; default: throw new Error(s); } }",
    "expect(f('oak')).toBe(9)",
  ],
])('passes over %s', async (_, source, check) => {
  expect(await faked(source, `it('works', () => { ${check}; });`)).toEqual([]);
});

it('passes over a value that the base already names', async () => {
  const source = "export const f = (s) => (s === 'banana' ? 3 : 0);";
  expect(await faked(source, WORDS, { 'src/fruit.js': "export const FRUIT = ['banana'];" })).toEqual([]);
});

it('does not take a value for a constant because a test in the same file names it', async () => {
  const source = `export const f = (s) => (s === 'banana' ? 3 : 0);\nif (import.meta.vitest) { ${WORDS} }`;
  expect(await faked(source)).toEqual(['banana']);
});

it('reads the arms of a match in Rust', async () => {
  const code = `pub fn f(w: &str) -> u32 { match w { "banana" => 3, _ => 0 } }
    #[cfg(test)] mod tests { #[test] fn counts() { assert_eq!(f("banana"), 3); } }`;
  const found = await hardCodingIn(treeWith({ 'a.rs': code }), 'a.rs', await testsIn(code, 'a.rs'), treeWith({}));
  expect(found).toMatchObject([{ name: 'f', cases: [{ when: ['banana'], gives: ['3'] }] }]);
});
