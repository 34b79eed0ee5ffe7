import { expect, it } from 'vitest';
import { outline } from '../../../src/syntax/index.ts';

const tokensOf = async (body) => (await outline('src/lib.rs', `fn show() { ${body} }`)).declarations[0].tokens;

it.each([
  ['write!(out, "{text}")', 'write!(out, "{}", text)'],
  ['format!("{a:>4} {{}} {}", b.len())', 'format!("{:>4} {{}} {}", a, b.len(),)'],
  ["let out: Formatter<'_>;", 'let out: Formatter;'],
])('spells %s as %s', async (one, other) => expect(await tokensOf(one)).toEqual(await tokensOf(other)));

it.each([
  ['format!("{a} {b}")', 'format!("{} {}", b, a)'],
  ['format!("{a:?}")', 'format!("{}", a)'],
  ['format!("{0} {1}", a, b)', 'format!("{1} {0}", a, b)'],
  ['format!("{a}", a = 1)', 'format!("{a}", a = 2)'],
  ['route!("/{id}")', 'route!("/{}", id)'],
])('tells %s from %s', async (one, other) => expect(await tokensOf(one)).not.toEqual(await tokensOf(other)));
