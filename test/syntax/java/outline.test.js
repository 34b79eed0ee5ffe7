import { describe, expect, it } from 'vitest';
import { droppedChecks } from '../../../src/syntax/checks.ts';
import { outline } from '../../../src/syntax/index.ts';
import { changeOf } from '../support.js';

const read = (code) => outline('Cart.java', code);
const checksIn = async (body, head = '') =>
  (await read(`${head} class A { @Test void works() { ${body} } }`)).tests[0].checks;
const compare = (before, after) => changeOf('Cart.java', before, after);

const SUITE = `class CartTest {
  Cart cart;
  int unused;
  @BeforeEach void fill() { cart = new Cart(3); }
  @Test(expected = Empty.class) void rejects() { cart.pay(); }
  @ParameterizedTest @MethodSource("prices") void sums(int price) { expectTotal(price); }
  static int[] prices() { return new int[] { 77 }; }
  void expectTotal(int total) { assertEquals(total, cart.total()); }
  @Nested @Disabled("later") class Refunds { @Test void subtracts() {} }
  abstract static class Contract { @Test void holds() {} }
}`;

describe('a test class', () => {
  it('names each test after its classes, and leaves out those that only subclasses run', async () => {
    const { tests } = await read(SUITE);
    expect(tests.map(({ name }) => name.join('.'))).toEqual([
      'CartTest.rejects',
      'CartTest.sums',
      'CartTest.Refunds.subtracts',
    ]);
    expect('CartTest > sums > [1]').toMatch(new RegExp(tests[1].pattern));
  });

  it('gives a test its hooks, its table and its helpers, with their checks', async () => {
    const [rejects, sums] = (await read(SUITE)).tests;
    expect(sums.context).toEqual(expect.arrayContaining(['fill', '77', 'expectTotal']));
    expect(sums.context).not.toContain('unused');
    expect([rejects, sums].map(({ checks }) => checks.map(({ matcher }) => matcher))).toEqual([['throws'], ['equals']]);
  });

  it('finds the marker of a class around a test', async () => {
    const { marker, unmark } = (await read(SUITE)).tests[2];
    expect([marker, SUITE.slice(...unmark[0].span)]).toEqual(['skip', '@Disabled("later")']);
  });
});

it.each([
  ['Assertions.assertEquals(3, f(), "why");', 'exact'],
  ['assertThat(f()).as("why").isEqualTo(3);', 'exact'],
  ['assertThat(f(), is(equalTo(3)));', 'exact'],
  ['verify(mailer).send("a");', 'exact'],
  ['assertThrows(Empty.class, () -> f());', 'partial'],
  ['try { f(); fail(); } catch (Empty e) {}', 'partial'],
  ['assertThat(f()).contains("a");', 'partial'],
  ['assertNotNull(f());', 'existence'],
  ['assertTrue(f() != null);', 'existence'],
  ['assertTrue(true);', 'none'],
])('finds that %s is %s', async (body, strength) => {
  expect(await checksIn(body)).toMatchObject([{ strength }]);
});

it("knows that JUnit 4's message comes first", async () => {
  const checks = await checksIn('assertEquals("why", 3, f());', 'import static org.junit.Assert.*;');
  expect(checks).toMatchObject([{ subject: ['f', '(', ')'], expected: ['3'] }]);
});

it.each([
  ['assertEquals(3, f());', 'int found = f(); assertThat(found).isEqualTo(3);', 0],
  ['assertEquals(3.0, f(), 0.1);', 'assertEquals(3.0, f(), 5);', 1],
  ['assertEquals(3, f());', 'try { assertEquals(3, f()); } catch (AssertionError e) {}', 1],
])('finds that from %s to %s, %i checks are lost', async (before, after, lost) => {
  expect(droppedChecks(await checksIn(before), await checksIn(after))).toHaveLength(lost);
});

describe('a change of source', () => {
  it.each([
    [
      'formatting',
      'class A { int f(int a) { if (a > 0) return 1; return 0; } }',
      'class A { @Override int f(final int a) { if (a > 0) { return 1; } return 0; } }',
    ],
    ['types', '', 'import java.util.List; record A(List<B> all) {} interface B { int b(); } enum C { D, E }'],
  ])('is none where it is of %s', async (_, before, after) => {
    expect((await compare(before, after)).behaviour).toBe(false);
  });

  it.each([
    ['int f() { throw new UnsupportedOperationException(); }', 0],
    ['private final List<B> all = new ArrayList<>(); List<B> f() { return List.of(); }', 0],
    ['int a; A(int a) { this.a = a; }', 0],
    ['int f(int a) { return a * 2; }', 1],
    ['int f() { return g(); }', 1],
  ])('that adds %s has %i things beyond stubs', async (code, count) => {
    expect((await compare('class A {}', `class A { ${code} }`)).beyondStubs).toHaveLength(count);
  });
});
