import { expect, it } from 'vitest';
import { outline } from '../../src/syntax/index.ts';
import { withNumberedLocals } from '../../src/syntax/locals.ts';

async function areAlike(file, texts) {
  const functions = await Promise.all(texts.map(async (text) => (await outline(file, text)).declarations.at(-1)));
  const [first, second] = functions.map(({ tokens }) => withNumberedLocals(tokens, new Set()).join(' '));
  return first === second;
}

const go = (signature, body) => `package shop\nfunc ${signature} { ${body} }\n`;
const java = (signature, body) => `class Shop { int fee${signature} { ${body} } }`;

it.each([
  ['a.go', go('Fee(hours int) int', 'return hours'), go('Fee(time int) int', 'return time')],
  ['a.go', go('Fee(a, b []int) (sum int)', 'return a[b[0]]'), go('Fee(c, d []int) (total int)', 'return c[d[0]]')],
  ['a.go', go('(s *Shop) Fee() int', 'return s.rate'), go('(shop *Shop) Fee() int', 'return shop.rate')],
  [
    'A.java',
    java('(int hours, List<Rate> all)', 'return hours;'),
    java('(int time, List<Rate> rates)', 'return time;'),
  ],
])('does not count the names of typed parameters in %s: %s', async (file, ...texts) => {
  expect(await areAlike(file, texts)).toBe(true);
});

it.each([
  ['a.go', go('Fee(hours int) int', 'return 1'), go('Fee(hours uint8) int', 'return 1')],
  ['a.go', go('Fee() (int8, error)', 'return 1, nil'), go('Fee() (int64, error)', 'return 1, nil')],
  ['a.go', go('Fee() (chan int8, error)', 'return nil, nil'), go('Fee() (chan int64, error)', 'return nil, nil')],
  ['a.go', go('Fee(a, b int) int', 'return a - b'), go('Fee(b, a int) int', 'return a - b')],
  ['A.java', java('(int hours)', 'return hours / 2;'), java('(double hours)', 'return hours / 2;')],
  ['a.rs', 'fn fee() { match day() { Some(Sat | Sun) => 1 } }', 'fn fee() { match day() { Some(Sat | Mon) => 1 } }'],
  ['a.rs', 'fn fee(hours: &dyn Short) {}', 'fn fee(hours: &dyn Long) {}'],
])('counts a type or an order that changes in %s: %s', async (file, ...texts) => {
  expect(await areAlike(file, texts)).toBe(false);
});
