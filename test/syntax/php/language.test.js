import { expect, it } from 'vitest';
import { changeOf, testsIn, unmarkedIn } from '../support.js';

const FILE = 'tests/CartTest.php';
const suite = (body) => `<?php\nclass CartTest extends TestCase {\n${body}\n}\n`;
const source = (body) =>
  `<?php\nnamespace Shop;\nclass Cart {\n function total($items) { return array_sum($items); }\n${body}\n}\n`;

it('finds tests by name, annotation and attribute, with their providers as context', async () => {
  const tests = await testsIn(
    suite(`function testA() { a(); }\n/** @test */\nfunction b() { b(); }\n#[Test, DataProvider('rows')]\nfunction c($n) { c(); }
      static function rows() { return [[7]]; }\nprivate function testHelper() {}`),
    FILE,
  );
  expect(tests.map(({ name }) => name.join('.'))).toEqual(['CartTest.testA', 'CartTest.b', 'CartTest.c']);
  expect(tests.map(({ context }) => context.includes('7'))).toEqual([false, false, true]);
  expect('CartTest > c with data set #0').toMatch(new RegExp(tests[2].pattern));
});

it('weighs checks, those of a helper in the class included', async () => {
  const body = `$n = f(1); $this->assertSame(2, $n, 'why'); self::assertGreaterThan(1, $n); $this->assertNotNull($n);
    $this->assertTrue(true); if ($n) { $this->assertTrue($n === 3); } $this->assertFits($n);`;
  const [{ checks }] = await testsIn(
    suite(`function testA() { ${body} }\nfunction assertFits($n) { $this->assertCount(1, $n); }`),
    FILE,
  );
  expect(checks.map(({ strength }) => strength)).toEqual(['exact', 'partial', 'existence', 'none', 'exact', 'exact']);
  expect(checks[0]).toMatchObject({ subject: ['f', '(', '1', ')'], expected: ['2'] });
  expect(checks[4].conditional).toBe(true);
});

it('takes a marker off, but not a skip on a condition', async () => {
  const guarded = 'function testB() { if (b()) { $this->markTestSkipped(); } }';
  expect(
    await unmarkedIn(suite(`function testA() { $this->markTestIncomplete('why'); a(); }\n${guarded}`), FILE),
  ).toEqual({
    markers: ['skip', undefined],
    text: suite(`function testA() {  a(); }\n${guarded}`),
  });
});

it.each([
  ["function tax($a): int { throw new \\LogicException('later'); }", []],
  [
    'const RATE = 20; private array $items = []; function __construct($a) { $this->a = $a; } function tax() { return 0; }',
    [],
  ],
  ['function tax($a) { return $a * 2; }', ['Cart.tax']],
])('tells stubs from code in %j', async (added, beyond) => {
  expect((await changeOf('src/Cart.php', source(''), source(added))).beyondStubs.map(({ name }) => name)).toEqual(
    beyond,
  );
});

it('sees a rename, and no behaviour in a comment or an interface', async () => {
  expect((await changeOf('src/Cart.php', source(''), `${source('// why')}interface Priced {}`)).behaviour).toBe(false);
  expect([...(await changeOf('src/Cart.php', source(''), source('').replace('total', 'price'))).renamed]).toEqual([
    ['total', 'price'],
  ]);
});
