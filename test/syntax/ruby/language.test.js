import { expect, it } from 'vitest';
import { changeOf, testsIn, unmarkedIn } from '../support.js';

const SPEC = 'spec/cart_spec.rb';
const spec = (body) => `RSpec.describe Shop::Cart, '#add' do\n${body}\nend\n`;
const source = (body) => `class Cart\n  def total(items)\n    items.sum\n  end\n${body}\nend\n`;

it('names examples as RSpec does, with a pattern for those in a loop', async () => {
  const [plain, bare, row] = await testsIn(
    spec(`context 'when empty' do\n it('adds') { a }\n it { b }\nend\n[1].each { |n| it("takes #{n}") { c } }`),
    SPEC,
  );
  expect([plain.name, bare.name.at(-1), plain.pattern]).toEqual([
    ['Shop::Cart#add', 'when empty', 'adds'],
    '',
    undefined,
  ]);
  expect('Shop::Cart#add > takes 1').toMatch(new RegExp(row.pattern));
  expect(row.context).toContain('1');
});

it('reads a test the same whatever its quotes, brackets and comments', async () => {
  const [a, b] = await testsIn(
    spec(`it('a') { expect(f('x', k: 1)).to eq 2 }\nit "a" do\n # why\n expect(f("x", :k => 1)).to(eq(2))\nend`),
    SPEC,
  );
  expect(a.body).toEqual(b.body);
});

it('holds hooks and the helpers that a test uses in its context', async () => {
  const [test] = await testsIn(
    spec(`let(:used) { 11 }\nlet(:other) { 22 }\nbefore { 33 }\nsubject { used }\nit { is_expected.to eq 1 }`),
    SPEC,
  );
  expect(test.context.filter((token) => /^\d/.test(token))).toEqual(['33', '11']);
});

it('weighs checks', async () => {
  const body =
    'n = f(1)\nexpect(n).to eq 2\nexpect(n).to be > 1\nexpect(n).not_to be_nil\nexpect { g }.to raise_error\nexpect(n).to eq 3 if n';
  const [{ checks }] = await testsIn(spec(`it 'a' do\n${body}\nend`), SPEC);
  expect(checks.map(({ strength, conditional }) => [strength, conditional])).toEqual([
    ['exact', false],
    ['partial', false],
    ['existence', false],
    ['partial', false],
    ['exact', true],
  ]);
  expect(checks[0]).toMatchObject({ subject: ['f', '(', '1', ')'], expected: ['2'] });
});

it('takes every kind of marker off', async () => {
  const marked = `xit('a') { a }\nit('b', skip: 'why') { b }\nit 'c' do\npending 'why'\nc\nend\nxcontext('d') { it('d') { d } }\nfit('e') { e }\nit('skip') { skip if f }`;
  expect(await unmarkedIn(spec(marked), SPEC)).toEqual({
    markers: ['skip', 'skip', 'skip', 'skip', 'focus', undefined],
    text: spec(
      `it('a') { a }\nit('b') { b }\nit 'c' do\n\nc\nend\ncontext('d') { it('d') { d } }\nfit('e') { e }\nit('skip') { skip if f }`,
    ),
  });
});

it.each([
  ['def tax(a)\n raise NotImplementedError\nend', []],
  ['RATE = 20\nattr_reader :items\ndef initialize(items)\n @items = items\nend\nprivate\ndef tax = 0', []],
  ['def tax(a)\n a * 2\nend', ['Cart.tax']],
  ['def total(items)\n 0\nend', ['Cart.total']],
])('tells stubs from code in %j', async (added, beyond) => {
  expect((await changeOf('lib/cart.rb', source(''), source(added))).beyondStubs.map(({ name }) => name)).toEqual(
    beyond,
  );
});

it('sees a rename, and no behaviour in a comment', async () => {
  expect((await changeOf('lib/cart.rb', source(''), source('# why'))).behaviour).toBe(false);
  expect([...(await changeOf('lib/cart.rb', source(''), source('').replace('total', 'price'))).renamed]).toEqual([
    ['total', 'price'],
  ]);
});
