import type { SyntaxNode } from '../node.ts';
import { isWord } from '../tokens.ts';
import type { Tokens } from '../../types.ts';

// This folder holds what Rust and Java share. Both read checks as tokens, which is all that a macro's arguments are.

const OPENERS = new Set(['(', '[', '{']);
const CLOSERS = new Set([')', ']', '}']);
const CONSTANT_WORDS = new Set(['true', 'false', 'null']);

/** How a node is spelled, as other nodes and tokens. Undefined: as its children, or else its text. */
export type Spelling = (node: SyntaxNode) => readonly (SyntaxNode | string)[] | undefined;

/** Makes the reader of a language's tokens. It drops a comma before a closing bracket. */
export function speller(spell: Spelling): (...nodes: (SyntaxNode | undefined)[]) => Tokens {
  return (...nodes) => {
    const tokens: string[] = [];
    const pending: (SyntaxNode | string | undefined)[] = nodes.toReversed();
    while (pending.length > 0) {
      const next = pending.pop();
      if (typeof next === 'string') {
        if (CLOSERS.has(next) && tokens.at(-1) === ',') tokens.pop();
        if (next !== '') tokens.push(next);
      } else if (next) {
        const parts = spell(next) ?? (next.children.length > 0 ? next.children : [next.text]);
        for (const part of parts.toReversed()) pending.push(part);
      }
    }
    return tokens;
  };
}

/** The indexes of the tokens that are in no brackets, those of `::<…>` and of a closure's `|…|` included. */
export function outerIndexes(tokens: Tokens): number[] {
  const found: number[] = [];
  const awaited: string[] = [];
  for (const [at, token] of tokens.entries()) {
    const previous = tokens[at - 1] ?? ',';
    if (token === awaited.at(-1) || (CLOSERS.has(token) && awaited.length > 0)) awaited.pop();
    else if (token === '>>' && awaited.at(-1) === '>') awaited.splice(-2);
    else if (OPENERS.has(token)) awaited.push(')');
    else if (token === '<' && (previous === '::' || awaited.at(-1) === '>')) awaited.push('>');
    else if (token === '|' && awaited.length === 0 && /^(,|move)$/.test(previous)) awaited.push('|');
    else if (awaited.length === 0) found.push(at);
  }
  return found;
}

export function splitAt(tokens: Tokens, separator: string): Tokens[] {
  const cuts = [-1, ...outerIndexes(tokens).filter((at) => tokens[at] === separator), tokens.length];
  return tokens.length === 0 ? [] : cuts.slice(1).map((end, index) => tokens.slice((cuts[index] ?? 0) + 1, end));
}

/** The method that an expression ends by calling. */
export function lastCall(tokens: Tokens): { receiver: Tokens; name: string; args: Tokens } | undefined {
  const dot = outerIndexes(tokens).findLast((at) => tokens[at] === '.');
  if (dot === undefined || tokens[dot + 2] !== '(' || tokens.at(-1) !== ')') return undefined;
  return { receiver: tokens.slice(0, dot), name: tokens[dot + 1] ?? '', args: tokens.slice(dot + 3, -1) };
}

/** It names nothing. */
export function isLiteral(tokens: Tokens): boolean {
  return tokens.every((token) => !isWord(token) || CONSTANT_WORDS.has(token));
}
