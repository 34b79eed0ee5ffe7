import { expect, it } from 'vitest';
import { droppedChecks } from '../../../src/syntax/checks.ts';
import { changeOf, testsIn, unmarkedIn } from '../support.js';

const FILE = 'test/cart_test.exs';
const suite = (body) => `defmodule Shop.CartTest do\n  use ExUnit.Case\n${body}\nend\n`;
const testOf = async (body, head = '') => (await testsIn(suite(`${head}\ntest "a" do\n${body}\nend`), FILE))[0];
const TOTAL = 'def total(items), do: Enum.sum(items)';
const source = (body, total = TOTAL) => `defmodule Shop.Cart do\n  defstruct items: []\n  ${total}\n${body}\nend\n`;
const change = (before, after) => changeOf('lib/cart.ex', before, after);

it('names tests as ExUnit does, and gives each the hooks, tags and helpers that it uses', async () => {
  const tests = await testsIn(
    suite(`@rate 7\ndefp log_in(_), do: 8\ndoctest Shop.Cart
      test "says \\"hi\\"" do\nf(@rate)\nend
      describe "refunds" do\nsetup :log_in\n@tag amount: 9\ntest "b", %{amount: a}, do: f(a)\ntest "c", do: f()\nend
      for n <- [5, 6] do\ntest "adds #{n}" do\nf(unquote(n))\nend\nend`),
    FILE,
  );
  expect(tests.map(({ name }) => name.slice(1).join(' > '))).toEqual([
    'says "hi"',
    'refunds > b',
    'refunds > c',
    'adds #{n}',
  ]);
  expect(tests.map(({ context }) => context.filter((token) => /^\d/.test(token)).sort())).toEqual([
    ['7'],
    ['8', '9'],
    ['8'],
    ['5', '6'],
  ]);
  expect('Shop.CartTest > adds 5').toMatch(new RegExp(tests[3].pattern));
});

it('takes markers off, but not a skip on a condition', async () => {
  const tags = (...some) => suite(some.map((tag, at) => `${tag}\ntest "t${at}", do: f()`).join('\n'));
  expect(await unmarkedIn(tags('@tag :skip', '', '@tag skip: "why", a: 1', '@tag skip: ci?()'), FILE)).toEqual({
    markers: ['skip', undefined, 'skip', undefined],
    text: tags('', '', '@tag skip: false, a: 1', '@tag skip: ci?()'),
  });
  expect((await testOf('f()', '@moduletag :skip')).marker).toBe('skip');
  expect((await testOf('f()', '@tag :pending')).marker).toBe('skip');
});

it('reads a test alike whatever its brackets, pipes, comments and marker', async () => {
  const [one, other] = await Promise.all([
    testOf('assert Cart.total(add(c, 1_000)) == 3 # why', '@tag skip: true'),
    testOf('assert(\nc\n|> add(1000)\n|> Cart.total() == 3)'),
  ]);
  expect([one.body, one.context]).toEqual([other.body, other.context]);
});

it.each([
  ['assert f() == 3', 'assert f() > 0', true],
  ['assert f() == 3', 'assert f()', true],
  ['assert f() == 3', 'assert f() == 3 or true', true],
  ['assert f() == 3', 'if g(), do: assert(f() == 3)', true],
  ['assert f() == 3', 'try do\nassert f() == 3\nrescue\n_ -> :ok\nend', true],
  ['assert f() == 3', 'assert f() in [3, 4]', true],
  ['assert f() in [3]', 'assert f() in [3, 4]', true],
  ['assert {:ok, 3} = f()', 'assert {:ok, _} = f()', true],
  ['assert %{a: 1, b: 2} = f()', 'assert %{a: 1} = f()', true],
  ['assert_raise E, "no", fn -> f() end', 'assert_raise E, fn -> f() end', true],
  ['refute f()\nassert g() == 1', 'refute f()', true],
  ['assert f() == 3', 'n = f()\nassert 3 === n, "why"', false],
  ['assert f() == 3 and g() == 1', 'assert f() == 3\nassert g() == 1', false],
  ['assert {:ok, a} = f()', 'assert {:ok, %{b: 1}} = f()', false],
  ['assert f() == :ok', 'assert :ok = f()', false],
  ['assert valid?(1) == true', 'assert valid?(1)', false],
  ['assert f() != nil', 'refute is_nil(f())', false],
  ['assert f() =~ "a"', 'assert f() =~ "a b"', false],
])('from %j to %j, loses a check: %s', async (before, after, loses) => {
  const [earlier, later] = await Promise.all([testOf(before), testOf(after)]);
  expect(droppedChecks(earlier.checks, later.checks).length > 0).toBe(loses);
});

it.each([
  ['@doc "Tax."\n@spec tax(integer) :: integer\ndef tax(_a), do: raise("later")', []],
  ['alias Shop.Rate\n@rate 20\ndef tax(_a) do\n{:ok, %Rate{value: @rate}}\nend\ndef total(_a, _b), do: nil', []],
  ['defmodule Refused do\ndefexception [:message]\nend', []],
  ['def tax(a), do: a * 2', ['Shop.Cart.tax']],
  ['def total([]), do: 1', ['Shop.Cart.total']],
  ['def tax(1), do: 2\ndef tax(2), do: 4', ['Shop.Cart.tax', 'Shop.Cart.tax']],
  ['defdelegate tax(a), to: Hidden', ['Shop.Cart.tax']],
])('tells stubs from code in %j', async (added, beyond) => {
  expect((await change(source(''), source(added))).beyondStubs.map(({ name }) => name)).toEqual(beyond);
});

it('lets a red add a field or an unused parameter, but not replace a working body', async () => {
  const beyond = async (after) => (await change(source(''), after)).beyondStubs.length;
  expect(await beyond(source('').replace('items: []', 'items: [], code: nil'))).toBe(0);
  expect(await beyond(source('', 'def total(items, _code \\\\ nil), do: Enum.sum(items)'))).toBe(0);
  expect(await beyond(source('', 'def total(items), do: 0'))).toBe(1);
});

it('sees no behaviour in docs, specs, behaviours and the form of a block', async () => {
  const after = `${source('@type t :: map # why', '@doc """\nSums.\n"""\ndef total(items) do\nitems |> Enum.sum()\nend')}
    defmodule Priced do\nalias Shop.Line\n@callback price(Line.t()) :: integer\nend`;
  expect((await change(source(''), after)).behaviour).toBe(false);
  expect((await change(source('def a, do: :ok'), source('def a, do: ":ok"'))).behaviour).toBe(true);
});

it('sees the rename of a function, a predicate and a module', async () => {
  const before = source('def empty?(cart), do: cart.items == []');
  const after = before.replace('total', 'price').replace('empty?', 'bare?').replace('Cart', 'Basket');
  expect(Object.fromEntries((await change(before, after)).renamed)).toEqual({
    total: 'price',
    'empty?': 'bare?',
    Cart: 'Basket',
  });
});
