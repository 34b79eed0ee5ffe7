import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { droppedChecks } from '../../../src/syntax/checks.ts';
import { outline } from '../../../src/syntax/index.ts';
import { applyEdits } from '../../../src/syntax/spans.ts';
import { changeOf } from '../support.js';

const testsIn = async (code) => (await outline('test_shop.py', code)).tests;
const checksIn = async (body) => (await testsIn(`def test_it(self):\n${body.replaceAll(/^/gm, '    ')}\n`))[0].checks;
const change = (before, after) => changeOf('shop.py', before, after);

describe('tests', () => {
  const file = `
import pytest, unittest
RATE = 2
UNUSED = 3

@pytest.fixture
def test_cart():
    return Cart(RATE)

@pytest.mark.parametrize("n", [1, 2])
def test_rows(test_cart, n):
    assert test_cart.total(n) == n

class Shared:
    def test_shared(self):
        assert self.make() == 1

class TestOuter(Shared):
    class TestInner:
        def test_deep(self): assert f()

class CartCase(unittest.TestCase):
    def setUp(self):
        self.cart = Cart(7)
    def test_total(self):
        self.assertEqual(self.cart.total(), 0)
`;

  it('are found in functions, nested classes, base classes and unittest cases', async () => {
    expect((await testsIn(file)).map(({ name }) => name.join(' > '))).toEqual([
      'test_rows',
      'TestOuter > test_shared',
      'TestOuter > TestInner > test_deep',
      'CartCase > test_total',
    ]);
  });

  it('have the fixtures, hooks and constants that they use as context', async () => {
    const [rows, , , total] = await testsIn(file);
    expect('test_rows[1-a]').toMatch(new RegExp(rows.pattern));
    expect(rows.context).toEqual(expect.arrayContaining(['parametrize', 'Cart', 'RATE']));
    expect(rows.context).not.toContain('UNUSED');
    expect(total.context).toContain('7');
  });

  it('are shadowed by a later one of the same name', async () => {
    const tests = await testsIn('def test_a(): assert f(1)\ndef test_a(): assert f(2)\n');
    expect(tests.map(({ shadowed }) => shadowed)).toEqual([true, undefined]);
  });

  it.each([
    ['@pytest.mark.skip(reason="later")\ndef test_a():\n    assert f()', 'skip'],
    ['@pytest.mark.xfail(strict=True)\n@other\ndef test_a():\n    assert f()', 'expected-failure'],
    ['def test_a():\n    pytest.skip("later")\n    assert f()', 'skip'],
    ['pytestmark = [pytest.mark.skip, other]\ndef test_a():\n    assert f()', 'skip'],
    ['class TestA:\n    @unittest.expectedFailure\n    def test_a(self):\n        assert f()', 'expected-failure'],
    ['@pytest.mark.skipif(sys.platform == "win32", reason="")\ndef test_a():\n    assert f()', undefined],
  ])('keep their meaning with the marker off: %j', async (code, marker) => {
    const [marked] = await testsIn(code);
    const bare = await outline('test_shop.py', applyEdits(code, marked.unmark));
    expect(marked.marker).toBe(marker);
    expect(bare).toMatchObject({ brokenAt: undefined, tests: [{ marker: undefined, body: marked.body }] });
  });
});

describe('checks', () => {
  it('reads a helper that is called in each branch of an if', async () => {
    const checks = await checksIn('if full:\n    assert_valid(cart)\nelse:\n    assert_empty(cart)');
    expect(checks).toMatchObject([
      { matcher: 'assert_valid', conditional: false },
      { matcher: 'assert_empty', conditional: false },
    ]);
  });

  it.each([
    ['assert f(1) == 2', 'exact'],
    ['assert f() is None', 'exact'],
    ['assert f() == pytest.approx(0.3)', 'exact'],
    ['self.assertEqual(2, f(1))', 'exact'],
    ['seen = []\nf(seen)\nassert seen == [1]', 'exact'],
    ['before = f()\ng()\nassert f() == before', 'exact'],
    ['assert f() == pytest.approx(3, abs=1)', 'partial'],
    ['assert "a" in f()', 'partial'],
    ['with pytest.raises(ValueError):\n    f()', 'partial'],
    ['assert f() is not None', 'existence'],
    ['self.assertIsInstance(f(), int)', 'existence'],
    ['assert (f() == 1, "message")', 'none'],
    ['assert f() == 1 or True', 'none'],
    ['assert_frames_equal(f(), wanted)', 'helper'],
  ])('%j is %s', async (body, strength) => {
    expect((await checksIn(body)).map((check) => check.strength)).toEqual([strength]);
  });

  it.each([
    ['self.assertEqual(f(1), 2)', 'got = f(1)\nassert got == 2', 0],
    ['assert f() > 0 and g() == 1', 'assert g() == 1\nassert f() >= 5', 0],
    ['with pytest.raises(ValueError): f()', 'with pytest.raises(ValueError, match="no"): f()', 0],
    ['with pytest.raises(ValueError): f()', 'with pytest.raises(Exception): f()', 1],
    ['with pytest.raises(E, match="a.b"): f()', 'with pytest.raises(E, match=r"a\\.b"): f()', 0],
    ['with pytest.raises(E, match=r"a\\.b"): f()', 'with pytest.raises(E, match="a.b"): f()', 1],
    ['assert f() == 3', 'assert f() >= 3', 1],
    ['assert f() == pytest.approx(3, abs=0.1)', 'assert f() == pytest.approx(3, abs=1)', 1],
    ['assert f() == 3', 'try:\n    assert f() == 3\nexcept AssertionError:\n    pass', 1],
    ['assert f() == 3', 'return\nassert f() == 3', 1],
  ])('from %j to %j drops %i', async (before, after, dropped) => {
    expect(droppedChecks(await checksIn(before), await checksIn(after))).toHaveLength(dropped);
  });
});

describe('source', () => {
  const total = "def total(prices, sign='$'):\n    return sign + str(sum(prices) * (1 + 2))\n";

  it('is the same with docstrings, hints, types, other quotes and other line ends', async () => {
    const typed = `"""Totals."""
from __future__ import annotations
from collections.abc import Sequence
from typing import Protocol

class Priced(Protocol):
    def price(self) -> int: ...

def total(
    prices: Sequence[int],
    sign: str = "$",
) -> str:
    """The sum."""
    return (sign + str((sum(prices)) * (1 + 2)))  # all of them
`;
    expect((await change(total, typed.replaceAll('\n', '\r\n'))).behaviour).toBe(false);
  });

  it.each([
    [`'{} of {}'.format(a, b + 1)`, `f'{a} of {b + 1}'`, true],
    [`('bad: ' '{!r}'.format(a))`, `('bad: ' f'{a!r}')`, true],
    [`'{0:>4} {{{name}}}'.format(a, name=b)`, `f'{a:>4} {{{b}}}'`, true],
    [`'{0} {0}'.format(a)`, `f'{a} {a}'`, true],
    [`'{0.unit}'.format(a)`, `f'{a.unit}'`, true],
    [`'{} of {}'.format(a, b)`, `f'{b} of {a}'`, false],
    [`'{!r}'.format(a)`, `f'{a}'`, false],
    [`'{0} {0}'.format(a())`, `f'{a()} {a()}'`, false],
    [`'{1} {0}'.format(a(), b())`, `f'{b()} {a()}'`, false],
    [`'{}'.format(a, b())`, `f'{a}'`, false],
    [`'{}'.format(*a)`, `f'{a}'`, false],
    [`'{0[b]}'.format(a)`, `f'{a[b]}'`, false],
    [`'{{' f'{a}'`, `f'{{{a}'`, false],
  ])('%s and %s are the same: %s', async (before, after, isSame) => {
    const [earlier, later] = [before, after].map((text) => `def show(a, b):\n    return ${text}\n`);
    expect((await change(earlier, later)).behaviour).toBe(!isSame);
  });

  it.each([
    ['', 'TYPE_CHECKING = False\nif TYPE_CHECKING:\n    from typing import Final\n', true],
    ['', 'TYPE_CHECKING = True\n', false],
    ['class A:\n    LIMIT = 1\n', 'class A:\n    name: str\n    LIMIT = 1\n', true],
    ['def f(a):\n    b = a\n', 'def f(a):\n    b: int\n    b = a\n', true],
    ['@dataclass\nclass A:\n    n: int\n', '@dataclass\nclass A:\n    n: int\n    name: str\n', false],
    ['class A(NamedTuple):\n    n: int\n', 'class A(NamedTuple):\n    n: int\n    name: str\n', false],
    ['class A(object):\n    N = 1\n', 'class A:\n    N = 1\n', true],
    ['class A(B):\n    N = 1\n', 'class A(B, t.Generic[T, U]):\n    N = 1\n', true],
    ['class A(B, metaclass=M):\n    N = 1\n', 'class A(Generic[T], B, metaclass=M):\n    N = 1\n', true],
    ['class A(B[int]):\n    N = 1\n', 'class A(C[int]):\n    N = 1\n', false],
    ['class A(BASES[0]):\n    N = 1\n', 'class A(BASES[1]):\n    N = 1\n', false],
    ['class A(Page[User]):\n    N = 1\n', 'class A(Page[Admin]):\n    N = 1\n', false],
  ])('from %j to %j changes only types: %s', async (before, after, isSame) => {
    expect((await change(total + before, total + after)).behaviour).toBe(!isSame);
  });

  it('differs in parentheses that matter, and in indentation', async () => {
    expect((await change(total, total.replace('(1 + 2)', '1 + 2'))).behaviour).toBe(true);
    expect((await change('if a:\n  b()\n  c()\n', 'if a:\n  b()\nc()\n')).behaviour).toBe(true);
  });

  it.each([
    ['def f(a):\n    raise NotImplementedError("f")', true],
    ['def f(a) -> int: ...', true],
    ['@dataclass\nclass A:\n    n: int\n    items: list = field(default_factory=list)', true],
    ['class A:\n    def __init__(self, n):\n        self.n = n\n    def f(self):\n        return 0', true],
    ['class Missing(Exception):\n    pass\nLIMIT = 3', true],
    ['def f(a):\n    return a * 2', false],
    ['f = lambda a: a * 2', false],
    ['@implemented_by(g)\ndef f(a):\n    pass', false],
  ])('%j holds only stubs: %s', async (code, isStub) => {
    expect((await change(total, `${total}${code}\n`)).beyondStubs.length === 0).toBe(isStub);
  });

  it('has an outline whatever is cut out of it', async () => {
    const cuts = fc.tuple(fc.nat(total.length), fc.nat(12));
    const survives = async ([at, length]) => {
      const { functions } = await outline(
        'test_a.py',
        `class TestA:\n  ${total.slice(0, at)}${total.slice(at + length)}`,
      );
      expect(functions.every(({ body }) => body[0] <= body[1])).toBe(true);
    };
    await fc.assert(fc.asyncProperty(cuts, survives), { seed: 1 });
  });
});
