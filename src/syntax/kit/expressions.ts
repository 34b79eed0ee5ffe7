import type { Tokens } from '../types.ts';
import { CLOSERS, isWord, OPENERS } from './tokens.ts';

// Expressions that are read from their tokens, since the arguments of a Rust macro have no syntax tree.

const CONSTANT_WORDS = new Set(['true', 'false', 'null']);

/** The indexes of the tokens outside all brackets. Rust's `::<…>` and a closure's `|…|` count as brackets. */
export function outerIndexes(tokens: Tokens): number[] {
  const found: number[] = [];
  const awaited: string[] = [];
  for (const [at, token] of tokens.entries()) {
    const previous = tokens[at - 1] ?? ',';
    if (token === awaited.at(-1) || (CLOSERS.has(token) && awaited.length > 0)) awaited.pop();
    else if (token === '>>' && awaited.at(-1) === '>') awaited.splice(-2);
    else if (OPENERS.has(token)) awaited.push(')');
    else if (token === '<' && (previous === '::' || awaited.at(-1) === '>')) awaited.push('>');
    else if (token === '|' && awaited.length === 0 && [',', 'move'].includes(previous)) awaited.push('|');
    else if (awaited.length === 0) found.push(at);
  }
  return found;
}

/** Splits at each `separator` that is outside all brackets: `f(a, b), c` has two parts. */
export function splitAt(tokens: Tokens, separator: string): Tokens[] {
  const cuts = [-1, ...outerIndexes(tokens).filter((at) => tokens[at] === separator), tokens.length];
  return tokens.length === 0 ? [] : cuts.slice(1).map((end, index) => tokens.slice((cuts[index] ?? 0) + 1, end));
}

/** The call at the end of a chain: `is_empty` in `cart.items().is_empty()`. */
export function lastCall(tokens: Tokens): { receiver: Tokens; name: string; args: Tokens } | undefined {
  const dot = outerIndexes(tokens).findLast((at) => tokens[at] === '.');
  if (dot === undefined || tokens[dot + 2] !== '(' || tokens.at(-1) !== ')') return undefined;
  return { receiver: tokens.slice(0, dot), name: tokens[dot + 1] ?? '', args: tokens.slice(dot + 3, -1) };
}

/** An expression with no variable or call in it, such as `[1, 2]` or `-3`. */
export function isAllLiterals(tokens: Tokens): boolean {
  return tokens.every((token) => !isWord(token) || CONSTANT_WORDS.has(token));
}
