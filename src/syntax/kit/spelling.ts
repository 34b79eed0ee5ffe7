import type { Tokens } from '../types.ts';
import type { SyntaxNode } from './node.ts';
import { CLOSERS } from './tokens.ts';

/** The nodes and tokens that stand for a node, such as `['null']` for Go's `nil`. Undefined leaves it as written. */
export type Spelling = (node: SyntaxNode) => readonly (SyntaxNode | string)[] | undefined;

/** Makes a language's `tokensOf`. It drops a comma before a closing bracket. */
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

/** One spelling for `1_000` and `1000`, `0xFF` and `0xff`, `.5` and `0.5`. */
export function plainNumber(text: string): string {
  return text.toLowerCase().replaceAll('_', '').replace(/^\./, '0.');
}
