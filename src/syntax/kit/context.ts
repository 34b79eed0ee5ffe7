import { remember, unique } from '../../system/collections.ts';
import type { Tokens } from '../types.ts';
import type { SyntaxNode } from './node.ts';
import { joinTokens } from './tokens.ts';
import { descendants, reachable } from './walk.ts';

interface ContextRules {
  /** The declaration that a node names, where that can be part of a test's context. */
  declarationOf(node: SyntaxNode): SyntaxNode | undefined;
  tokensOf(node: SyntaxNode): Tokens;
}

/**
 * Makes the reader of `TestCase.context`: the `setting` (tables, hooks, statements), and the declarations that those
 * and the test's `own` code use. They come in the order of first use, which neither a rename nor a move changes.
 */
export function contextReader(rules: ContextRules): (own: SyntaxNode[], setting: SyntaxNode[]) => Tokens {
  const known = new Map<SyntaxNode, SyntaxNode[]>();
  const named = (code: SyntaxNode): SyntaxNode[] =>
    remember(known, code, () =>
      unique(descendants(code).flatMap((node) => rules.declarationOf(node) ?? [])).filter((used) => !code.holds(used)),
    );
  return (own, setting) => {
    const used = reachable([...own, ...setting], named);
    for (const code of own) used.delete(code);
    return joinTokens(Array.from(used, (code) => rules.tokensOf(code)));
  };
}
