import { expect, it } from 'vitest';
import { outline } from '../../../src/syntax/index.ts';
import { changeOf, testsIn, unmarkedIn } from '../support.js';

const FILE = 'tests/cart_test.cpp';
const source = (body) =>
  `#ifndef CART_H\n#define CART_H\nnamespace shop {\nint total(int a) { return a + 1; }\n${body}\n}\n#endif\n`;

it('finds the tests of GoogleTest and Catch2, with a fixture as context', async () => {
  const { tests, brokenAt } = await outline(
    FILE,
    `class Cart : public testing::Test { int size = 7; };\nTEST_F(Cart, Adds) { a(); }\nTEST_P(Rows, Fits) { b(); }
    TEST_CASE("takes \\"x\\"", "[cart]") { SECTION("first") { REQUIRE(c() == 1); } }`,
  );
  expect(brokenAt).toBeUndefined();
  expect(tests.map(({ name }) => name)).toEqual([['Cart', 'Adds'], ['Rows', 'Fits'], ['takes "x"']]);
  expect(tests[0].context).toContain('7');
  expect('Small/Rows > Fits/0').toMatch(new RegExp(tests[1].pattern));
  expect(tests[2].checks).toMatchObject([{ strength: 'exact', conditional: false }]);
});

it('takes a plain program for one test, but only among tests', async () => {
  const code = 'void adds() { assert(f(1) == 2); }\nint main() { adds(); }';
  expect(await testsIn(code, FILE)).toMatchObject([{ checks: [{ expected: ['2'] }] }]);
  expect(await testsIn(code, 'src/main.cpp')).toEqual([]);
});

it('weighs checks', async () => {
  const body =
    'const int n = f(1); EXPECT_EQ(n, 2) << "why"; ASSERT_GT(n, 1); EXPECT_NE(p, nullptr); if (n) EXPECT_TRUE(n == 3);';
  const [{ checks }] = await testsIn(`TEST(A, B) { ${body} }`, FILE);
  expect(checks.map(({ strength }) => strength)).toEqual(['exact', 'partial', 'existence', 'exact']);
  expect([checks[0].subject, checks[3].conditional]).toEqual([['f', '(', '1', ')'], true]);
});

it('takes markers off', async () => {
  expect(await unmarkedIn('TEST(A, DISABLED_B) { b(); }\nTEST(A, C) { GTEST_SKIP() << "why"; c(); }', FILE)).toEqual({
    markers: ['skip', 'skip'],
    text: 'TEST(A, B) { b(); }\nTEST(A, C) {  c(); }',
  });
});

it.each([
  ['int tax(int a) { (void)a; throw std::logic_error("later"); }', []],
  [
    'constexpr int kRate = 20; class Cart { public: Cart(int a) : a_(a) {} int tax() const { return 0; } int a_; };',
    [],
  ],
  ['template <class T> T tax(T a) { return a * 2; }', ['tax']],
])('tells stubs from code in %j', async (added, beyond) => {
  expect((await changeOf('src/cart.h', source(''), source(added))).beyondStubs.map(({ name }) => name)).toEqual(beyond);
});

it('sees a rename, and no behaviour in a comment or a prototype', async () => {
  expect((await changeOf('src/cart.h', source(''), source('// why\nint tax(int a);'))).behaviour).toBe(false);
  expect([...(await changeOf('src/cart.h', source(''), source('').replace('total', 'price'))).renamed]).toEqual([
    ['total', 'price'],
  ]);
});

it('takes the exit code of a plain program for its checks', async () => {
  const code = 'int main(void) { if (fee(1) != 11) { puts("no"); return 1; } return fee(2) > 0 ? 0 : 1; }';
  const [{ checks }] = await testsIn(code, 'tests/fee_test.c');
  expect(checks.map(({ matcher, expected }) => [matcher, ...expected].join(' '))).toEqual(['equals 11', '> 0']);
});
