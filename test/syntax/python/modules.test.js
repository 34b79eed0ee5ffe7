import { afterAll, expect, it } from 'vitest';
import { Repository } from '../../../src/git/repository.ts';
import { carry } from '../../../src/replay/selection.ts';
import { createRepo } from '../../support/repo.js';

const repository = await Repository.open(createRepo().root);
afterAll(() => repository.close());

const CART = '"""Carts."""\n__all__ = ["total"]\n\n\ndef total(items):\n    return sum(items)\n';
const NEW =
  '\n\n# Brand new.\ndef fresh(x: list[int], scale=1.5) -> typing.Any:\n    """Some (words)."""\n    return x\n';
const NAMED = 'from shop.cart import total\n';

/** Whether the result of a test that ran all of CART holds once the module is `later`. */
async function holds(later, test = NAMED, others = {}, lists = []) {
  const files = { 'shop/__init__.py': '', 'shop/cart.py': CART, 'test_a.py': test, ...others };
  const tree = (await repository.treeOf(null)).with(Object.entries(files));
  const result = {
    files: [{ file: 'test_a.py', tests: [{ name: ['a'], status: 'passed' }] }],
    trace: { loads: Object.keys(files), reads: [], lists, beyond: 'nothing' },
    coverage: { 'shop/cart.py': { ran: [[0, files['shop/cart.py'].length]], unrun: [] } },
  };
  const project = { runner: 'pytest', dir: '.' };
  return (await carry(result, project, tree, tree.with([['shop/cart.py', later]]))) !== undefined;
}

it.each([
  ['a function', CART + NEW, true],
  ['a function and its entry in __all__', CART.replace('"total"', '"total", "fresh"') + NEW, true],
  ['an entry in __all__ alone', CART.replace('"total"', '"total", "fresh"'), false],
  ['a decorated function', `${CART}\n@register\ndef fresh():\n    return 1\n`, false],
  ['a function whose default is a call', `${CART}\ndef fresh(x=register()):\n    return 1\n`, false],
  ['a function whose hint reads another module', `${CART}\ndef fresh(x: tax.Rate):\n    return 1\n`, false],
  ['a function that shadows a builtin', `${CART}\ndef sum(x):\n    return 1\n`, false],
  ['a function that Python calls itself', `${CART}\ndef __getattr__(x):\n    return 1\n`, false],
  ['a function that pytest calls itself', `${CART}\ndef setup_module():\n    return 1\n`, false],
  ['a function before the docstring', `${NEW}${CART}`, false],
])('a result, when a module gains %s', async (_, later, expected) => {
  expect(await holds(later)).toBe(expected);
});

it.each([
  ['from shop import cart\nassert cart.total([]) == 0, "cart"  # the cart', true],
  ['import shop.cart as c\nc.total([])', true],
  [`${NAMED}cart = [1]\ntotal(cart)`, true],
  ['from shop import cart\nmonkeypatch.setattr(cart, "total", len)', true],
  ['from shop import cart\nassert not hasattr(cart, "fresh")', false],
  ['from shop import cart\ngetattr(cart, "fr" + "esh")', false],
  ['from shop import (\n  tax,\n  cart as c,\n)\ndir(c)', false],
  ['import shop.cart\nvars(shop.cart)', false],
  ['import shop.cart\nwalk(shop)', false],
  ['from shop import cart\ncart.__dict__.keys()', false],
  ['from shop import cart\nf"{dir(cart)}"', false],
  ['from shop.cart import *', false],
  [`${NAMED}sys.modules[total.__module__]`, false],
  [`${NAMED}total.__globals__`, false],
  [`${NAMED}patch("shop.cart", autospec=True)`, false],
  [`${NAMED}"""\n>>> import shop\n"""`, false],
  ['load_plugins()', false],
])('a new function, for the test %j', async (test, expected) => {
  expect(await holds(CART + NEW, test)).toBe(expected);
});

it.each([
  ['from .cart import *', 'from shop import total', true],
  ['from .cart import *', 'from shop import *', false],
  ['from .cart import *\nNAMES = list(globals())', 'from shop import total', false],
  ['from .cart import total\nNAMES = dir(cart)', 'from shop import total', false],
  ['from . import cart as basket', 'from shop import basket\nbasket.total([])', true],
  ['from . import cart as basket', 'from shop import basket as b\ndir(b)', false],
])('a new function, behind the package %j, for the test %j', async (init, test, expected) => {
  expect(await holds(CART + NEW, test, { 'shop/__init__.py': init })).toBe(expected);
});

it('reruns a test in which a library got hold of the module', async () => {
  expect(await holds(CART + NEW, NAMED, {}, ['shop/cart.py'])).toBe(false);
});
