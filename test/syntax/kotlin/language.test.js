import { expect, it } from 'vitest';
import { droppedChecks } from '../../../src/syntax/checks.ts';
import { changeOf, codeIn, testsIn, unmarkedIn } from '../support.js';

const FILE = 'src/test/kotlin/CartTest.kt';
const suite = (body, head = '') => `package shop\n\n${head}\nclass CartTest {\n${body}\n}\n`;
const testOf = async (body) => (await testsIn(suite(`@Test fun a() = runTest {\n${body}\n}`), FILE))[0];
const TOTAL = 'fun total(rate: Int): Int = items.sum() * rate';
const source = (body, total = TOTAL) => `package shop\n\nclass Cart(val items: List<Int>) {\n${total}\n${body}\n}\n`;
const change = (before, after) => changeOf('src/main/kotlin/Cart.kt', before, after);
const numbersIn = ({ context }) => context.filter((token) => /^\d/.test(token)).sort();

it('names tests as JUnit does, and gives each the hooks, rows and helpers that it uses', async () => {
  const tests = await testsIn(
    suite(`private val cart = Cart(7)\n@Test\nfun \`adds (two)\`() { cart.add() }
      @Nested inner class Refunds {\n@BeforeEach fun open() { f(8) }\n@Test fun b() { f() }\n}
      @ParameterizedTest\n@MethodSource("rows")\nfun c(n: Int) { f(n) }
      companion object {\n@JvmStatic fun rows() = listOf(9)\n}`),
    FILE,
  );
  expect(tests.map(({ name }) => name.join('.'))).toEqual(['CartTest.adds (two)', 'CartTest.Refunds.b', 'CartTest.c']);
  expect(tests.map(numbersIn)).toEqual([['7'], ['8'], ['9']]);
  expect('CartTest > c > [1]').toMatch(new RegExp(tests[2].pattern));
});

it('takes a marker off a function or a class, wherever the grammar puts it', async () => {
  const body = '@Test fun a() { f() }';
  expect(await unmarkedIn(suite(`@Ignore ${body}\n@Test fun b() {}`), FILE)).toEqual({
    markers: ['skip', undefined],
    text: suite(` ${body}\n@Test fun b() {}`),
  });
  const after = '\n@Suppress("x")\nfun helper() = 1\n';
  expect(await unmarkedIn(suite(body, '@Tag("a")\n@Disabled("why")') + after, FILE)).toEqual({
    markers: ['skip'],
    text: suite(body, '@Tag("a")\n') + after,
  });
});

it('finds the tests of Kotest specs, with their markers', async () => {
  const code = (x, bang, on) => `class A : DescribeSpec({
    val cart = Cart(7)
    describe("a cart") {\nbeforeTest { f(8) }\nit("adds") { cart.add() }\n${x}it("waits") { f() }\n}
  })
  class B : StringSpec() {\ninit {\n"${bang}c" { f() }\n"d".config(enabled = ${on}) { f() }
    listOf(9).forEach { n -> "row $n" { f(n) } }\n}\n}\n`;
  const tests = await testsIn(code('x', '!', false), FILE);
  expect(tests.map(({ name }) => name.join('.'))).toEqual(['A.adds', 'A.waits', 'B.c', 'B.d', 'B.row $n']);
  expect(tests.map(numbersIn)).toEqual([['7', '8'], ['8'], [], [], ['9']]);
  expect('B > row 9').toMatch(new RegExp(tests[4].pattern));
  expect((await unmarkedIn(code('x', '!', false), FILE)).text).toBe(code('', '', true));
});

it.each([
  ['assertEquals(3, f())', 'assertTrue(f() > 0)', true],
  ['assertEquals(3, f())', 'assertNotNull(f())', true],
  ['assertEquals(3, f())', 'if (g()) assertEquals(3, f())', true],
  ['assertEquals(3, f())', 'if (g()) return@runTest\nassertEquals(3, f())', true],
  ['assertEquals(3, f())', 'runCatching { assertEquals(3, f()) }', true],
  ['assertEquals(3, f())', 'g()?.let { assertEquals(3, f()) }', true],
  ['assertEquals(3, f())', 'try { assertEquals(3, f()) } catch (e: Throwable) { }', true],
  ['assertFailsWith<Refused> { f() }', 'assertFails { f() }', true],
  ['assertThrows<Refused> { f() }', 'f()', true],
  ['f() shouldBe 3', 'f() shouldNotBe null', true],
  ['f() shouldBe 3', 'f() shouldBeGreaterThan 0', true],
  ['assertThat(f()).isEqualTo(3)', 'assertThat(f()).isNotNull()', true],
  ['verify { log.add(3) }', 'verify { log.add(any()) }', true],
  ['assertEquals(3, f())', 'val n = f()\nassertEquals(message = "why", actual = n, expected = 3)', false],
  ['assertEquals(3, f())', 'f() shouldBe 3', false],
  ['assertTrue(f() == 3)', 'assertTrue { f() == 3 }', false],
  ['assertTrue(f() is Cart)', 'assertIs<Cart>(f())', false],
  ['assertFails { f() }', 'shouldThrow<Refused> { f() }', false],
  ['assertNull(f())', 'f().shouldBeNull()', false],
])('from %j to %j, loses a check: %s', async (before, after, loses) => {
  const [earlier, later] = await Promise.all([testOf(before), testOf(after)]);
  expect(droppedChecks(earlier.checks, later.checks).length > 0).toBe(loses);
});

it.each([
  ['fun tax(a: Int): Int = TODO("later")\nfun b(): Int { throw NotImplementedError() }\nfun c() {}', []],
  ['val tax: Int get() = 0\nval all = mutableListOf<Int>()\nfun b(): Rate { return Rate(value = -1) }', []],
  ['companion object { const val RATE = 20 }\nclass Refused(why: String) : Exception(why)', []],
  ['fun total(code: String): Int = 0\nconstructor() : this(none)', []],
  ['fun tax(a: Int) = a * 2', ['Cart.tax']],
  ['fun tax(a: Int) = "$a"', ['Cart.tax']],
  ['val tax by lazy { 2 }', ['Cart.tax']],
  ['init { require(false) }', ['']],
])('tells stubs from code in %j', async (added, beyond) => {
  expect((await change(source(''), source(added))).beyondStubs.map(({ name }) => name)).toEqual(beyond);
});

it('lets a red add a property or an unused parameter, but not replace a working body', async () => {
  const beyond = async (after) => (await change(source(''), after)).beyondStubs.length;
  expect(await beyond(source('').replace('<Int>', '<Int>, val code: String? = null'))).toBe(0);
  expect(await beyond(source('').replace('rate: Int', 'rate: Int, off: Int = 0'))).toBe(0);
  expect(await beyond(source('').replace('rate: Int', 'rate: Int, items: List<Int> = 0'))).toBe(1);
  expect(await beyond(source('', 'fun total(rate: Int): Int = TODO()'))).toBe(1);
});

it('sees no behaviour in comments, types and the form of a body', async () => {
  const types =
    'interface Priced {\nfun total(rate: Int): Int\n}\ndata class Line(val at: Instant)\nenum class S { ON }\n';
  const tidy = source('/** Why. */', 'override fun total(rate: Int): Int {\nreturn items.sum() * rate\n}');
  expect((await change(source(''), tidy.replace('>) {', '>) : Priced {') + types)).behaviour).toBe(false);
  expect((await change('', `package shop\nimport java.time.Instant\n${types}`)).behaviour).toBe(false);
  expect((await change(`import a.plus\n${TOTAL}`, `import b.plus\n${TOTAL}`)).behaviour).toBe(true);
});

it('sees the rename of a class, a function and a property', async () => {
  const after = source('').replace('Cart', 'Basket').replace('total', 'price').replaceAll('items', 'lines');
  expect(Object.fromEntries((await change(source(''), after)).renamed)).toEqual({
    Cart: 'Basket',
    total: 'price',
    items: 'lines',
  });
});

it('reads the valid code that the grammar rejects', async () => {
  const code = 'class A {\nval b = object : B { override fun f() = g { 1 } }\nval c = $$"$a"\n}\nclass C\n';
  const read = await codeIn(code, 'A.kt');
  expect(read.brokenAt).toBeUndefined();
  expect(read.code).toHaveLength(3);
});
