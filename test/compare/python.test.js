import fs from 'node:fs';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { pythonEnv } from '../runners/python/support.js';
import { createRepo, tempFolder } from '../support/repo.js';
import { compareEdits } from './support.js';

const env = pythonEnv();

function project(source, calls) {
  return createRepo({
    'pyproject.toml': '[project]\nname = "shop"\nversion = "0"\n\n[tool.pytest.ini_options]\npythonpath = ["src"]\n',
    'src/shop/__init__.py': '',
    'src/shop/pay.py': source,
    'tests/test_pay.py': `import asyncio\nfrom decimal import Decimal\nfrom shop.pay import *\n\n\ndef test_calls():\n    ${calls.join('\n    ')}\n`,
  });
}

const edited = (text, ...pairs) => pairs.reduce((result, [old, fresh]) => result.replace(old, fresh), text);

describe.runIf(env)('under pytest', () => {
  beforeEach(() => Object.entries(env).forEach(([name, value]) => vi.stubEnv(name, value)));

  it('calls what reaches the change by a name that is only known at run time', async () => {
    const source = `from . import post


class Till:
    def charge(self, pounds):
        return getattr(post, "RU" + "LES")[0](pounds)
`;
    const repo = project(source, ['assert Till().charge(20) == 4']);
    repo.commit('add the plugin', {
      'src/shop/post.py': 'def _delivery(pounds):\n    return 0 if pounds >= 50 else 4\n\n\nRULES = [_delivery]\n',
    });
    const found = await compareEdits(repo, { 'src/shop/post.py': ['50', '40'] });
    expect(found.said.join()).toContain('charge(40) gave 4, and now gives 0');
  });

  it('compares a function that reads the clock only where it is given no time', async () => {
    const source = `import time


def is_late(due, now=None):
    return (time.time() if now is None else now) - max(due, 5)
`;
    const repo = project(source, ['is_late(10)', 'is_late(10, 30)']);
    const found = await compareEdits(repo, { 'src/shop/pay.py': ['due, 5', 'due, 4'] });
    expect(found.said).toEqual(['is_late(0, 0) gave -5, and now gives -4']);
  });

  it('compares what a method that throws leaves of its object', async () => {
    const source = `class Account:
    def __init__(self, balance):
        self.balance = balance

    def pay(self, amounts):
        before = self.balance
        try:
            for pence in amounts:
                if pence <= 0:
                    raise ValueError("no amount")
                self.balance -= pence
        except Exception:
            self.balance = before
            raise
`;
    const repo = project(source, ['account = Account(9)', 'account.pay([2, 3])', 'assert account.balance == 4']);
    const found = await compareEdits(repo, { 'src/shop/pay.py': ['except Exception', 'except KeyError'] });
    expect(found.said).toEqual([
      'Account(0).pay([1, 0]) left its object as Account(balance=0), and now leaves its object as Account(balance=-1)',
    ]);
  });

  it('nests the tables of a function that walks them', async () => {
    const source = `def merge(base, extra):
    both = {key: merge(base[key], value) for key, value in extra.items() if isinstance(value, dict) and key in base}
    return {**base, **extra, **both}
`;
    const repo = project(source, ['merge({"db": {"host": "a"}}, {"db": {"port": 2}})']);
    const found = await compareEdits(repo, {
      'src/shop/pay.py': ['merge(base[key], value)', '{**base[key], **value}'],
    });
    expect(found.differences.map(({ name }) => name)).toEqual(['merge']);
  });

  it('keeps the one call among a thousand that goes through the change', async () => {
    const source = `def _half(n):
    return n / 2


def _cap(n):
    return n if n < 50 else 0


def price(key, n):
    return [_half, _cap][key % 9973 == 4242 - 1001](n)
`;
    const calls = ['for n in range(1000): price(3241 if n == 901 else 5000 + n, 7)'];
    const found = await compareEdits(project(source, calls), { 'src/shop/pay.py': ['< 50', '<= 50'] });
    expect(found.said).toEqual(['price(3241, 50) gave 0, and now gives 50']);
  });

  it('calls the users of a name that is set as its file loads', async () => {
    const source = `import sys

if sys.maxsize > 1:
    FREE_FROM = 50


def delivery(pounds):
    return 0 if pounds >= FREE_FROM else 4
`;
    const found = await compareEdits(project(source, ['delivery(20)']), { 'src/shop/pay.py': ['= 50', '= 40'] });
    expect(found.said).toEqual(['delivery(40) gave 4, and now gives 0']);
  });

  it('rebuilds an object that took a hundred calls to make', async () => {
    const source = `class Shelf:
    def __init__(self):
        self.sizes, self.closed = [], False

    def add(self, size):
        self.sizes.append(size)

    def close(self):
        self.closed = True

    def below(self, limit):
        return sum(size < limit for size in self.sizes) if self.closed else 0
`;
    const calls = ['one = Shelf()', 'for n in range(100): one.add(n)', 'one.close()', 'one.below(0.5)'];
    const found = await compareEdits(project(source, calls), { 'src/shop/pay.py': ['< limit', '<= limit'] });
    expect(found.said).toEqual([
      expect.stringMatching(/^.{0,200}close\(\); shelf\.below\(.+\) gave \d, and now gives \d$/),
    ]);
  });

  it('compares a file with a conditional `with` and a continued line', async () => {
    const source = `import io


def fee(hours):
    with io.StringIO() if hours else io.BytesIO() as log:
        return 0 if log.closed or \\
            hours > 9 else \\
            4
`;
    const found = await compareEdits(project(source, ['fee(2)']), { 'src/shop/pay.py': ['> 9', '>= 9'] });
    expect(found.said).toEqual(['fee(9) gave 4, and now gives 0']);
  });

  it.each([
    ['a README', 'README.rst', '>>> from shop.pay import fee\n>>> fee(2)\n4\n'],
    ['a package', 'src/shop/__init__.py', '"""\n>>> from shop.pay import fee\n>>> fee(2)\n4\n"""\nUSUAL = 4\n'],
  ])('compares a function that only the doctest of %s calls', async (_, file, text) => {
    const source = 'def fee(hours):\n    from shop import USUAL\n    return 0 if hours > 9 else USUAL\n';
    const repo = project(source, ['pass']);
    repo.commit('docs: show the fee', {
      'pyproject.toml': (old) => `${old}addopts = "--doctest-modules --doctest-glob=*.rst"\n`,
      'src/shop/__init__.py': 'USUAL = 4\n',
      [file]: text,
    });
    const found = await compareEdits(repo, { 'src/shop/pay.py': ['> 9', '>= 9'] });
    expect(found.said).toEqual(['fee(9) gave 4, and now gives 0']);
  });

  it('writes NotImplemented by its name', async () => {
    const found = await compareEdits(project('def same(other):\n    return other and False\n', ['same(1)']), {
      'src/shop/pay.py': ['other and False', 'NotImplemented'],
    });
    expect(found.said).toEqual([expect.stringMatching(/now gives NotImplemented$/)]);
  });

  it('calls a method on an object that a test takes out of a result', async () => {
    const source = `from shop.parts import Line, Word


def parse(text):
    return (Line(Word(iter(one)) for one in text.split()),)
`;
    const repo = project('', ['parse("a.b c")[0].words[0].last()']);
    repo.commit('feat: parse lines', {
      'src/shop/pay.py': source,
      'src/shop/parts.py': `class Line:
    def __init__(self, words):
        self.words = list(words)


class Word:
    def __init__(self, letters):
        self.text = "".join(letters)

    def last(self):
        return self.text.split(".", 1)[-1]
`,
    });
    const found = await compareEdits(repo, { 'src/shop/parts.py': ['".", 1', '"."'] });
    expect(found.said).toEqual(['parse("..")[0].words[0].last() gave ".", and now gives ""']);
  });

  it('varies the one call, of many, that takes a rare way through the changed function', async () => {
    const source = `def kind(sql):
    makes = copies = False
    for word in sql.split():
        if word.upper() == "CREATE":
            makes = True
        if word == "AS":
            copies = True
    return "copy" if makes and copies and len(sql) > 60 else "plain"
`;
    const calls = [
      'for n in range(150): kind(f"SELECT {n} FROM t")',
      'kind("CREATE TABLE sales_of_the_last_year AS SELECT price FROM sales_of_all_years")',
    ];
    const found = await compareEdits(project(source, calls), { 'src/shop/pay.py': ['word == ', 'word.upper() == '] });
    expect(found.said).toEqual([expect.stringMatching(/ as .* gave "plain", and now gives "copy"/)]);
  });

  it('leaves a file that the tests only read as it is, such as setup.py', async () => {
    const calls = ['assert open("setup.py").read() == "class Publish:\\n    pass\\n"', 'fee(2)'];
    const repo = project('def fee(hours):\n    return hours * 2\n', calls);
    repo.commit('build: add setup.py', { 'setup.py': 'class Publish:\n    pass\n' });
    const found = await compareEdits(repo, { 'src/shop/pay.py': ['hours * 2', 'max(hours * 2, 1)'] });
    expect(found.said).toEqual(['fee(0) gave 0, and now gives 1']);
  });

  it('compares the results of an object that is too large to compare itself', async () => {
    const source = `class Table:
    def __init__(self):
        self.rows = list(range(2500))

    def below(self, limit):
        return len([row for row in self.rows if row < limit])
`;
    const found = await compareEdits(project(source, ['Table().below(3)']), { 'src/shop/pay.py': ['<', '<='] });
    expect(found.said).toEqual(['Table().below(0) gave 0, and now gives 1']);
  });

  it('sees the field of a class whose `__slots__` is one string', async () => {
    const source = `class Bill:
    __slots__ = "total"


def bill(hours):
    made = Bill()
    made.total = hours * 2
    return made
`;
    const found = await compareEdits(project(source, ['bill(3)']), { 'src/shop/pay.py': ['* 2', '** 2'] });
    expect(found.said).toEqual(['bill(1) gave Bill(total=2), and now gives Bill(total=1)']);
  });

  it('records the calls of a class with a mixin', async () => {
    const source = `class Doubling:
    def twice(self):
        return self.pence * 2


class Price:
    def __init__(self, pence):
        self.pence = pence


class Fee(Doubling, Price):
    pass
`;
    const found = await compareEdits(project(source, ['assert Fee(3).pence == 3', 'Fee(3).twice()']), {
      'src/shop/pay.py': ['* 2', '** 2'],
    });
    expect(found.said).toEqual(['Fee(1).twice() gave 2, and now gives 1']);
  });

  it('takes the start of a list that is too long to record', async () => {
    const repo = project('def top(prices):\n    return max(prices)\n', ['top(list(range(1, 9000)))']);
    const found = await compareEdits(repo, { 'src/shop/pay.py': ['max(prices)', 'prices[-1]'] });
    expect(found.said).toEqual([expect.stringMatching(/^top\(\[\d+, \d+\]\) gave/)]);
  });

  it('tries a flag that no test passes, and varies the text of a stream', async () => {
    const source = `import io


def fee(hours, *, express=False):
    if express:
        return hours * 3
    return hours * 2


def first_word(stream):
    return stream.read().split(" ")[0]
`;
    const repo = project(source, ['fee(2)', 'first_word(io.StringIO("tea for two"))']);
    const later = edited(source, ['* 3', '* 4'], ['read()', 'read().removeprefix("\\ufeff")']);
    expect((await compareEdits(repo, { 'src/shop/pay.py': later })).said).toEqual([
      'fee(1, express=True) gave 3, and now gives 4',
      'first_word(io.StringIO("\ufeff")) gave "\ufeff", and now gives ""',
    ]);
  });

  it('tries declared and tested types, defaults, keys and two keywords together, within the declared types', async () => {
    const source = `from typing import Optional


def shout(text: Optional[str]):
    return str(text).upper()


def size(data):
    return len(data)


def indent(text, width=2):
    return " " * width + text


def cut(text, **options):
    return text[: options.get("most", 99)]


def slug(text, glue=None, skip=()):
    return (glue or "-").join(word for word in text.split() if word not in skip)


def twice(count: int):
    if count is None:
        return 0
    return count * 2
`;
    const calls = ['shout("a")', 'size("a")', 'indent("a")', 'cut("tea")', 'twice(1)'];
    const repo = project(source, [...calls, 'slug("a b", glue="+")', 'slug("a b", skip=["a"])']);
    const later = edited(
      source,
      ['str(text)', '(text or "")'],
      ['len(data)', '-1 if isinstance(data, bytes) else len(data)'],
      ['* width', '* min(width, 8)'],
      ['"most", 99)', '"most") or 99'],
      ['not in skip', 'not in skip or glue'],
      ['    if count is None:\n        return 0\n', ''],
    );
    expect((await compareEdits(repo, { 'src/shop/pay.py': later })).said).toEqual([
      expect.stringMatching(/^cut\(".", most=0\) gave "", and now gives "."$/),
      'indent("", width=9) gave "         ", and now gives "        "',
      'shout(None) gave "NONE", and now gives ""',
      'size(b"") gave 0, and now gives -1',
      expect.stringMatching(/^slug\("a", .*skip=\["a"\].*\) gave "", and now gives "a"$/),
    ]);
  });

  it('finds differences in functions, methods, properties and coroutines', async () => {
    const source = `"""Payments."""
from __future__ import annotations
import asyncio
from dataclasses import dataclass

FREE_FROM = 50


def delivery(pounds, *, express=False):
    return 0 if pounds >= FREE_FROM and not express else 4


async def withdraw(balance, amount):
    await asyncio.sleep(0.001)
    if amount > balance: raise ValueError("insufficient funds")
    return balance - amount


@dataclass
class Item:
    pence: int


class Cart:
    def __init__(self):
        self._items = []

    def add(self, item):
        self._items.append(item)

    @property
    def total(self):
        return sum(item.pence for item in self._items)


def lowest(prices, key):
    return sorted(prices, key=key)[0]
`;
    const repo = project(source, [
      'delivery(20, express=False)',
      'asyncio.run(withdraw(100, 30))',
      'cart = Cart(); cart.add(Item(pence=3)); cart.total',
      'lowest([1, 2], lambda price: price)',
    ]);
    const found = await compareEdits(repo, {
      'src/shop/pay.py': edited(
        source,
        ['= 50', '= 40'],
        ['amount > balance', 'amount >= balance'],
        ['sum(item.pence', 'sum(abs(item.pence)'],
        ['return sorted(prices, key=key)[0]', 'prices.sort(key=key)\n    return prices[0]'],
      ),
    });
    expect(found.said).toEqual([
      'cart = Cart(); cart.add(Item(pence=-1)); cart.total gave -1, and now gives 1',
      'delivery(40) gave 4, and now gives 0',
      'lowest([1, 0], lambda price: price) left argument 1 as [1, 0], and now leaves argument 1 as [0, 1]',
      'withdraw(0, 0) gave 0, and now throws ValueError: insufficient funds',
    ]);
    expect(found.notCompared).toEqual([]);
  });

  it('replays what test doubles answered, and compares what they are given', async () => {
    const source = `class Club:
    def __init__(self, repo):
        self.repo = repo

    def perk(self):
        return 5 if self.repo.users.find(1).orders >= 3 else 0


async def pay(bank, pence):
    await bank.charge(pence=pence)


def greet(repo, key):
    try:
        return "Hi " + repo.name(key)
    except KeyError:
        return "Hi"


def label(repo):
    try:
        return repo.old()
    except Exception:
        return None
`;
    const repo = project(source, [
      'from unittest.mock import AsyncMock, Mock',
      'repo = Mock(); repo.users.find.return_value.orders = 10; assert Club(repo).perk() == 5',
      'bank = AsyncMock(); asyncio.run(pay(bank, 5)); bank.charge.assert_awaited_once()',
      'class Fake:\n        def name(self, key): return {1: "Ann"}[key]',
      'greet(Fake(), 1); greet(Fake(), 2); label(Mock(**{"new.return_value": 1}))',
    ]);
    const found = await compareEdits(repo, {
      'src/shop/pay.py': edited(
        source,
        ['>= 3', '>= 6'],
        ['pence=pence', 'pence=pence + 20'],
        ['"Hi " + repo.name(key)', 'f"Hi {repo.name(key=key)}"'],
        ['old()', 'new()'],
      ),
    });
    expect(found.said).toEqual([
      'Club(Mock(users=Mock(find=Mock(return_value=Mock(orders=3))))).perk() gave 5, and now gives 0',
      'pay(Mock(charge=AsyncMock(return_value=Mock())), 0) called charge(pence=0), and now calls charge(pence=20)',
    ]);
    expect(found.reasons.label).toBe('it takes values that cannot be built outside its tests');
  });

  it('finds none in honest refactors, names what it cannot compare, and does no harm', async () => {
    const folder = tempFolder();
    const source = `import datetime
import logging


class Card:
    def total(self, pence):
        return pence + 20


def mean(prices):
    return sum(prices) / len(prices)


def tags(names):
    return list(set(names))


def save(name):
    if name != "a":
        open("${folder}/" + name, "w").close()
    return 1


def stamp(name):
    return name + str(datetime.datetime.now())


def steps(n):
    while n != 0:
        n -= 2
    return n


def heading(name):
    return "For " + name.strip()
`;
    const calls = [
      'Card().total(Decimal("1.5"))',
      'mean([1, 2])',
      'tags(["a", "b"])',
      'save("a"); stamp("a"); steps(4)',
    ];
    const found = await compareEdits(project(source, calls), {
      'src/shop/pay.py': edited(
        source,
        [
          'class Card:\n    def total(self, pence):\n        return pence + 20',
          'class Method:\n    def fee(self):\n        """In pence."""\n\n    def total(self, pence):\n' +
            '        logging.warning("charging %s", pence)\n        return pence + self.fee()\n\n\n' +
            'class Card(Method):\n    def fee(self):\n        return 20',
        ],
        ['len(prices)', 'max(len(prices), 1)'],
        ['list(set(names))', 'sorted(set(names))'],
        ['return 1', 'return 2 - 1'],
        ['name + str(datetime.datetime.now())', 'f"{name}{datetime.datetime.now()}"'],
        ['n -= 2', 'n = n - 2'],
        ['"For " + name.strip()', 'f"For {name.strip()}"'],
      ),
    });
    expect(found.said).toEqual([]);
    expect(found.reasons).toEqual({ save: 'it does I/O', stamp: 'it gives different answers to the same call' });
    expect(found.ranText('src/shop/pay.py')).toContain('f"For {name.strip()}"');
    expect(found.ranText('src/shop/pay.py')).not.toContain('open(');
    expect(fs.readdirSync(folder)).toEqual([]);
  });
});
