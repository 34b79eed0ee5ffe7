import { expect, it } from 'vitest';
import { differences } from '../differences.js';

const CODE = 'pub fn total() -> u32 {\n    1\n}\n';
const tests = (body) => `\n#[cfg(test)]\nmod tests {\n    ${body}\n}\n`;
const between = (earlier, later) => differences('src/lib.rs', earlier, later);

it.each([
  ['a first test module', CODE, CODE + tests(''), 'tests'],
  ['an edit to the tests', CODE + tests(''), CODE + tests('#[test] fn a() {}'), 'tests'],
  ['a new function above the tests', CODE + tests(''), `${CODE}\n/// Tax.\nfn tax() {}\n${tests('')}`, 'tests, tax'],
  ['a new method', 'impl Cart {\n}', 'impl Cart {\n    pub fn add(&self) {}\n}', 'add'],
  [
    "a method that replaces a trait's",
    'impl Sum for Cart {\n}',
    'impl Sum for Cart {\n    fn add() {}\n}',
    'everything',
  ],
  ['a new function with an attribute', CODE, `${CODE}#[no_mangle]\npub fn malloc() {}\n`, 'everything'],
  ['code that a feature turns on too', CODE, `${CODE}#[cfg(any(test, feature = "a"))]\nmod b {}\n`, 'everything'],
  ['an example', `/// \`\`\`\n/// a\n/// \`\`\`\nstruct A;`, `/// \`\`\`\n/// b\n/// \`\`\`\nstruct A;`, 'everything'],
  [
    'a string that ends as a comment would',
    `const A: &str = "\n// a";${tests('')}`,
    `const A: &str = "\n// b";${tests('')}`,
    'everything',
  ],
])('for other crates, %s', async (_, earlier, later, expected) => {
  expect(await between(earlier, later)).toBe(expected);
});

it.each([
  ['pub fn a() { 1 }', 'body'],
  ["#[must_use]\n#[cfg(unix)]\npub fn a<'x>(b: &'x u8) { 1 }", 'body'],
  ["impl<'x> From<u8> for A<'x> { fn from() { 1 } }", 'body'],
  ['pub fn a<T>() { 1 }', 'everything'],
  ['pub fn a<T: Copy>() { 1 }', 'everything'],
  ['impl<T> A<T> { pub fn a() { 1 } }', 'everything'],
  ['impl<const N: usize> A<N> { pub fn a() { 1 } }', 'everything'],
  ['pub trait A { fn a() { 1 } }', 'everything'],
  ['pub fn a() -> impl Sized { 1 }', 'everything'],
  ['pub async fn a() { 1 }', 'everything'],
  ['pub const fn a() { 1 }', 'everything'],
  ['#[inline]\npub fn a() { 1 }', 'everything'],
  ['#[async_trait]\nimpl A for B { fn a() { 1 } }', 'everything'],
  ['fn a() { impl Drop for A { fn drop() { 1 } } }', 'everything'],
])('an edit to the body in %j matters to other crates as %s', async (code, expected) => {
  expect(await between(code, code.replace('1', '2'))).toBe(expected);
});
