import { localIn } from '../kit/checks.ts';
import { outliner } from '../kit/dialect.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { descendants } from '../kit/walk.ts';
import type { Import, Language } from '../types.ts';
import { assertionsOf } from './assertions.ts';
import { calleeOf, operatorOf, reshape } from './calls.ts';
import { itemOf } from './items.ts';
import { testsIn } from './test-cases.ts';
import { tokensOf } from './tokens.ts';

export const language: Language = {
  name: 'elixir',
  grammars: { '.ex': 'elixir', '.exs': 'elixir' },
  isBundled: true,
  outline: outliner({
    reshape,
    tokensOf,
    calleeOf,
    assertionsOf,
    testsIn,
    itemOf,
    impliedImports,
    isGuarded,
    localOf: (statement) => (operatorOf(statement) === '=' ? localIn(statement, 'left', 'right') : undefined),
  }),
};

function isGuarded({ type, field, parent }: SyntaxNode): boolean {
  // A `case` of one clause fails where that does not match.
  if (type === 'stab_clause') return parent?.type === 'block' && parent.parts.length > 1;
  if (type !== 'block' || parent?.type !== 'call' || field === 'after') return false;
  const catches = parent.child('catch') !== undefined || parent.partsOf('rescue').some(rescuesFailures);
  return field !== 'do' || ['if', 'unless', 'with'].includes(calleeOf(parent) ?? '') || catches;
}

/** `error ->` and `ExUnit.AssertionError ->` do, where `ArgumentError ->` does not. */
function rescuesFailures({ text }: SyntaxNode): boolean {
  return /^(\w+\s*->|.*AssertionError)/.test(text) && !/^[A-Z]\w*\s*->/.test(text);
}

/** Code reaches any module by its full name, with no import. A test that follows a move changes that name. */
function impliedImports(root: SyntaxNode): Import[] {
  const modules = descendants(root).filter(({ type, field }) => type === 'alias' && field === 'left');
  const byTop = new Map(modules.map((node) => [node.text.split('.')[0] ?? '', node]));
  return [...byTop].map(([from, { span, line }]) => ({ from, names: [from], span, line, plain: false }));
}
