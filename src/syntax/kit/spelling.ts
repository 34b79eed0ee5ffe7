import type { Tokens } from '../types.ts';
import type { SyntaxNode } from './node.ts';
import { CLOSERS } from './tokens.ts';
import { spell } from './walk.ts';

/** The nodes and tokens that stand for a node, such as `['null']` for Go's `nil`. Undefined leaves it as written. */
export type Spelling = (node: SyntaxNode) => readonly (SyntaxNode | string)[] | undefined;

/** Makes a language's `tokensOf`. It drops a comma before a closing bracket. */
export function speller(spelling: Spelling): (...nodes: (SyntaxNode | undefined)[]) => Tokens {
  const expand = (node: SyntaxNode): readonly (SyntaxNode | string)[] =>
    spelling(node) ?? (node.children.length > 0 ? node.children : [node.text]);
  return (...nodes) => {
    const given = nodes.filter((node) => node !== undefined);
    const tokens = spell(given, expand).filter((token) => token !== '');
    return tokens.filter((token, at) => token !== ',' || !CLOSERS.has(tokens[at + 1] ?? ''));
  };
}

/** One spelling for `1_000` and `1000`, `0xFF` and `0xff`, `.5` and `0.5`. */
export function plainNumber(text: string): string {
  return text.toLowerCase().replaceAll('_', '').replace(/^\./, '0.');
}
