import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { droppedChecks } from '../../../src/syntax/checks.ts';
import { outline } from '../../../src/syntax/index.ts';
import { applyEdits } from '../../../src/syntax/spans.ts';
import { changeOf } from '../support.js';

const read = (code) => outline('shop_test.go', `package shop\n${code}\n`);
const testsIn = async (code) => (await read(code)).tests;
const namesIn = async (code) => (await testsIn(code)).map(({ name }) => name.join('/'));
const checksIn = async (body) => (await testsIn(`func TestIt(t *testing.T) {\n${body}\n}`))[0].checks;
const change = (before, after) => changeOf('shop.go', `package shop\n${before}\n`, `package shop\n${after}\n`);

const table = (rows) => `
func TestFee(t *testing.T) {
	tests := []struct {
		name string
		in, want int
	}{${rows}}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got := Fee(tt.in); got != tt.want {
				t.Errorf("got %d", got)
			}
		})
	}
}`;

describe('tests', () => {
  it('are the rows of a table, named as go test prints them', async () => {
    const rows = '{name: "small order", in: 1}, {"small order", 2, 3}, {"", 0, 0}';
    expect(await namesIn(table(rows))).toEqual(['TestFee/small_order', 'TestFee/small_order#01', 'TestFee/#00']);
  });

  it('stay as they were when a row is added, retitled or edited beside them', async () => {
    const [a, b] = await testsIn(table('{"a", 1, 2}, {"b", 2, 3}'));
    const [retitled, edited] = await testsIn(table('{"first", 1, 2},\n{"b", 2, 4},\n{"c", 3, 4},\n'));
    expect(retitled).toMatchObject({ body: a.body, context: a.context });
    expect(edited.body).not.toEqual(b.body);
  });

  it('are found in maps, nested subtests, suites and examples', async () => {
    const code = `
func TestMain(m *testing.M) {}
func Testify() {}
func TestMap(t *testing.T) {
	for name, n := range map[string]int{"one": 1} { t.Run(name, func(t *testing.T) { use(n) }) }
}
func TestNested(t *testing.T) {
	t.Run("a", func(t *testing.T) { t.Run("b/c", func(t *testing.T) { f() }) })
}
func (s *CartSuite) TestEmpty() { s.Equal(0, Total()) }
func TestCart(t *testing.T) { suite.Run(t, new(CartSuite)) }
func ExampleQuiet() { f() }
func ExampleFee() {
	f()
	// Output: 1
}`;
    expect(await namesIn(code)).toEqual(['TestMap/one', 'TestNested/a/b/c', 'TestCart/TestEmpty', 'ExampleFee']);
  });

  it('have a pattern where a title is computed', async () => {
    const [test] = await testsIn('func TestN(t *testing.T) { t.Run(fmt.Sprint(n), func(t *testing.T) { f() }) }');
    expect('TestN > 12').toMatch(new RegExp(test.pattern));
  });

  it('keep their meaning with t.Skip off, which counts only on no condition', async () => {
    const code = `package shop\n${table('{"a", 1, 2}').replace('\ttests :=', '\tt.Skip("later")\n\ttests :=')}\n`;
    const [marked] = (await outline('a_test.go', code)).tests;
    const [bare] = (await outline('a_test.go', applyEdits(code, marked.unmark))).tests;
    expect(marked.marker).toBe('skip');
    expect(bare).toMatchObject({ marker: undefined, body: marked.body, context: marked.context });
    const [short] = await testsIn('func TestA(t *testing.T) { if testing.Short() { t.Skip() }; f() }');
    expect(short.marker).toBeUndefined();
  });
});

describe('checks', () => {
  it.each([
    ['if got := F(); got != 2 { t.Errorf("") }', 'exact'],
    ['if !reflect.DeepEqual(F(), want) { t.Fatal() }', 'exact'],
    ['if diff := cmp.Diff(want, F()); diff != "" { t.Error(diff) }', 'exact'],
    ['switch { case F() != 2: t.Fail() }', 'exact'],
    ['require.Equal(t, 2, F())', 'exact'],
    ['if F() < 1 { t.Error() }', 'partial'],
    ['if _, err := F(); err == nil { t.Error() }', 'partial'],
    ['assert.Contains(t, F(), "a")', 'partial'],
    ['if F() == nil { t.Fatal() }', 'existence'],
    ['assert.NoError(t, F())', 'existence'],
    ['if 1 != 1 { t.Fatal() }', 'none'],
    ['assertTotal(t, F(), 2)', 'helper'],
  ])('%j is %s', async (body, strength) => {
    expect((await checksIn(body)).map((check) => check.strength)).toEqual([strength]);
  });

  const exact = 'if got := F(); got != 3 { t.Errorf("") }';
  it.each([
    [exact, 'assert.Equal(t, 3, F())', 0],
    ['_, err := F()\nif err != nil { t.Fatal() }', '_, err := F()\nif (err != nil) != tt.wantErr { t.Fatal() }', 0],
    [exact, `if tt.wantErr { require.Error(t, err); return }\n${exact}`, 0],
    [exact, exact.replace('!=', '<'), 1],
    [exact, exact.replace('Errorf', 'Logf'), 1],
    [exact, `if false { ${exact} }`, 1],
  ])('from %j to %j drops %i', async (before, after, dropped) => {
    expect(droppedChecks(await checksIn(before), await checksIn(after))).toHaveLength(dropped);
  });
});

describe('source', () => {
  it.each([
    ['// +build !windows', '//go:build !windows\n// +build !windows', false],
    ['// +build linux,386 darwin', '//go:build (linux && 386) || darwin', false],
    ['// +build linux,386', '//go:build linux && 386', false],
    ['// +build linux', '// +build darwin', true],
    ['// +build linux', '//go:build darwin\n// +build linux', true],
  ])('is built on other systems once %j becomes %j: %s', async (before, after, differs) => {
    const file = (header) => `${header}\n\npackage shop\n`;
    expect((await changeOf('shop.go', file(before), file(after))).behaviour).toBe(differs);
  });

  const cart = 'type Cart struct { items []int }\nfunc (c *Cart) Size() int { return len(c.items) }\n';

  it('is the same with comments and new types, but not with another tag or directive', async () => {
    const typed = `// Cart holds.\n${cart.replace('[]int', '[]int; note string')}type Sizer interface { Size() int }`;
    expect((await change(cart, typed)).behaviour).toBe(false);
    expect((await change(cart, cart.replace('[]int', '[]int `json:"-"`'))).behaviour).toBe(true);
    expect((await change('//go:embed a\nvar s string', '//go:embed b\nvar s string')).behaviour).toBe(true);
  });

  it('shows the renaming of a type and a field', async () => {
    const { renamed } = await change(cart, cart.replaceAll('Cart', 'Basket').replaceAll('items', 'lines'));
    expect(Object.fromEntries(renamed)).toEqual({ Cart: 'Basket', items: 'lines' });
  });

  it.each([
    ['func F(a int) int { panic("not implemented") }', true],
    ['func F(a int) (*Cart, error) { return nil, errors.New("todo") }', true],
    ['func New(items []int) *Cart { return &Cart{items: items} }', true],
    ['var ErrEmpty = errors.New("empty")', true],
    ['func F(a int) int { return a * 2 }', false],
    ['func (c *Cart) First() []int { return c.items }', false],
    ['var F = func(a int) int { return a * 2 }', false],
    ['func init() { register() }', false],
  ])('%j holds only stubs: %s', async (code, isStub) => {
    expect((await change(cart, cart + code)).beyondStubs.length === 0).toBe(isStub);
  });

  it('has an outline whatever is cut out of it', async () => {
    const code = cart + table('{"a", 1, 2}');
    const survives = async ([at, length]) => {
      const { tests } = await read(code.slice(0, at) + code.slice(at + length));
      expect(tests.every(({ name }) => name[0].startsWith('Test'))).toBe(true);
    };
    await fc.assert(fc.asyncProperty(fc.tuple(fc.nat(code.length), fc.nat(12)), survives), { seed: 1 });
  });
});

it('reads a testify check with two operands under an if', async () => {
  const checks = await checksIn('if name != "" {\n assert.Contains(t, Greet(name), name)\n}');
  expect(checks).toMatchObject([{ matcher: 'Contains', expected: ['name'], conditional: true }]);
});
