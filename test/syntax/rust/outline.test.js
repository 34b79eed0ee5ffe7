import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { droppedChecks } from '../../../src/syntax/checks.ts';
import { outline } from '../../../src/syntax/index.ts';
import { changeOf } from '../support.js';

const read = (code) => outline('src/lib.rs', code);
const checksIn = async (body) => (await read(`#[test] fn works() { ${body} }`)).tests[0].checks;
const compare = (before, after) => changeOf('src/lib.rs', before, after);

const CART = `/// \`\`\`
/// assert_eq!(shop::total(&[]), 0);
/// \`\`\`
///
/// \`\`\`text
/// no code
/// \`\`\`
pub fn total(prices: &[u32]) -> u32 { prices.iter().sum() }

#[cfg(all(test, unix))]
mod tests {
    fn prices() -> Vec<u32> { vec![1, 2] }
    fn unused() {}
    #[test]
    fn sums() { assert_eq!(super::total(&prices()), 3); }
    #[tokio::test]
    #[ignore = "later"]
    #[should_panic(expected = "overflow")]
    async fn overflows() { super::total(&[u32::MAX, 1]); }
}`;

describe('a source file with tests', () => {
  it('has its examples and its test module as tests, and the rest as code', async () => {
    const { tests, declarations, functions, inlineTests } = await read(CART);
    expect(tests.map(({ name }) => name.join('::'))).toEqual(['total::example', 'tests::sums', 'tests::overflows']);
    expect([declarations, functions].map((list) => list.map(({ name }) => name))).toEqual([['total'], ['total']]);
    expect(inlineTests).toHaveLength(2);
  });

  it('gives a test the helpers that it names, and no others', async () => {
    const { context } = (await read(CART)).tests[1];
    expect(context).toContain('prices');
    expect(context).not.toContain('unused');
  });

  it('reads ignore as a marker, and should_panic as a check', async () => {
    const { marker, unmark, checks } = (await read(CART)).tests[2];
    expect([marker, CART.slice(...unmark[0].span)]).toEqual(['skip', '#[ignore = "later"]']);
    expect(checks).toMatchObject([{ matcher: 'should_panic', expected: ['"overflow"'] }]);
  });

  it('counts code that a test build lacks as source', async () => {
    expect((await read('#[cfg(not(test))] fn a() {} #[cfg(all(not(test), unix))] fn b() {}')).inlineTests).toEqual([]);
  });

  it('is read without an error wherever it is cut', () =>
    fc.assert(
      fc.asyncProperty(fc.nat(CART.length), fc.nat(40), async (at, length) =>
        Array.isArray((await read(CART.slice(0, at) + CART.slice(at + length))).tests),
      ),
      { seed: 1, numRuns: 100 },
    ));
});

it.each([
  ['assert_eq!(f(), 3, "because {}", 1);', 'exact'],
  ['assert!(f::<u8, u8>() == 3);', 'exact'],
  ['assert!(matches!(f(), Err(Empty)));', 'exact'],
  ['assert!(f().is_none());', 'exact'],
  ['assert_ne!(f(), 3);', 'partial'],
  ['assert!(f().contains("a"));', 'partial'],
  ['f().unwrap_err();', 'partial'],
  ['assert!(f().is_ok());', 'existence'],
  ['assert!(matches!(f(), Some(_)));', 'existence'],
  ['assert!(true);', 'none'],
  ['let x = f(); assert_eq!(x, x);', 'none'],
  ['assert_sorted(f());', 'helper'],
])('finds that %s is %s', async (body, strength) => {
  expect(await checksIn(body)).toMatchObject([{ strength }]);
});

it.each([
  ['assert_eq!(f(), 3);', 'let found = f(); assert!(3 == found);', 0],
  ['assert!(f() > 0 && g());', 'assert!(f() > 1); assert!(g());', 0],
  ['assert_eq!(f(), Some(3));', 'assert!(f().is_some());', 1],
  ['assert!(f() > 1);', 'assert!(f() > 0);', 1],
  ['assert_eq!(f(), 3);', 'if g() { assert_eq!(f(), 3); }', 1],
  ['assert_eq!(f(), 3);', 'if g() { return; } assert_eq!(f(), 3);', 1],
])('finds that from %s to %s, %i checks are lost', async (before, after, lost) => {
  expect(droppedChecks(await checksIn(before), await checksIn(after))).toHaveLength(lost);
});

describe('a change of source', () => {
  it.each([
    [
      'formatting',
      'fn f(a: u8) -> u8 { match a { 1 => g(a, 2), _ => 0 } }',
      '#[inline]\nfn f(a: u8,) -> u8 { match a { 1 => { g(a, 2,) } _ => 0, } }',
    ],
    ['new types', 'struct A { a: u8 }', '#[derive(Debug)] struct A { a: u8 } enum B { C } trait D { fn d(); }'],
    ['the order of imports', 'use a::b; use a::c;', 'use a::{c, b};'],
  ])('is none where it is of %s', async (_, before, after) => {
    expect((await compare(before, after)).behaviour).toBe(false);
  });

  it('is one where the type of a field changes', async () => {
    expect((await compare('struct A { a: u8 }', 'struct A { a: i8 }')).behaviour).toBe(true);
  });

  it('is one where an attribute that a derive reads changes', async () => {
    const struct = (name) => `struct A { #[serde(rename = "${name}")] a: u8 }`;
    expect((await compare(struct('a'), struct('b'))).behaviour).toBe(true);
  });

  it.each([
    ['fn f(a: u8) -> u8 { todo!() }', 0],
    ['fn f(a: u8) -> Result<Vec<u8>, E> { let _ = a; Ok(Vec::new()) }', 0],
    ['impl A { fn new(a: u8) -> Self { Self { a, b: vec![] } } }', 0],
    ['fn f(a: u8) -> u8 { a }', 1],
    ['fn f() -> u8 { g() }', 1],
    ['impl A { fn a(&self) -> u8 { self.a } }', 1],
  ])('that adds %s has %i things beyond stubs', async (code, count) => {
    expect((await compare('', code)).beyondStubs).toHaveLength(count);
  });

  it('renames a type that has no code, and its variant', async () => {
    const { renamed } = await compare(
      'pub enum Fault { Empty, Long(u8), Odd }',
      'pub enum Flaw { Blank, Long(u8), Odd }',
    );
    expect(Object.fromEntries(renamed)).toEqual({ Fault: 'Flaw', Empty: 'Blank' });
  });
});

it.each([
  ['fn f(a: &str) -> Cow<str> { g(a) }', "fn f(a: &str) -> Cow<'_, str> { g(a) }", true],
  ["fn f<'a, 'b: 'a, T>(a: &'a T) -> &'a T { a }", 'fn f<T>(a: &T) -> &T { a }', true],
  ["impl<'a> Show for Cart<'a> { fn f(&'a self) { g() } }", "impl Show for Cart<'_> { fn f(&self) { g() } }", true],
  [`const A: &'static str = "a";`, 'const A: &str = "a";', true],
  ["fn f(a: Cow<'_, str>) { g(a) }", "fn f(a: Cow<'_, [u8]>) { g(a) }", false],
  ["fn f() { 'a: loop { 'b: loop { break 'a; } } }", "fn f() { 'a: loop { 'b: loop { break 'b; } } }", false],
])('from %s to %s changes only lifetimes: %s', async (before, after, isSame) => {
  expect((await compare(before, after)).behaviour).toBe(!isSame);
});
