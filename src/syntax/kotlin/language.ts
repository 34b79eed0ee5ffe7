import { outliner } from '../kit/dialect.ts';
import type { SyntaxNode } from '../kit/node.ts';
import type { Language } from '../types.ts';
import { assertionsOf } from './assertions.ts';
import { itemOf } from './items.ts';
import { callOf, nameOf } from './nodes.ts';
import { mask, reshape } from './shapes.ts';
import { testsIn } from './test-cases.ts';
import { tokensOf } from './tokens.ts';

export const language: Language = {
  name: 'kotlin',
  grammars: { '.kt': 'kotlin' },
  isBundled: true,
  mask,
  outline: outliner({
    types: { line_comment: 'comment', block_comment: 'comment', return_expression: 'return_statement' },
    reshape,
    tokensOf,
    assertionsOf,
    testsIn,
    itemOf,
    isGuarded,
    calleeOf(node) {
      const call = callOf(node);
      return call?.receiver ? undefined : call?.name;
    },
    localOf(statement) {
      const isValue = statement.type === 'property_declaration' && statement.childOfType('val');
      const value = isValue && statement.childOfType('=') ? statement.parts.at(-1) : undefined;
      return value && { name: nameOf(statement), value };
    },
  }),
};

function isGuarded(node: SyntaxNode): boolean {
  const { type, named, field, parent } = node;
  if (type === 'when_entry' || type === 'catch_block') return true;
  if (parent?.type === 'if_expression') return named && field !== 'condition';
  if (type === 'annotated_lambda') {
    const call = callOf(parent);
    return call?.name === 'runCatching' || call?.callee.parent?.childOfType('?.') !== undefined;
  }
  const clauses = type === 'block' ? (parent?.parts.filter((part) => part.type === 'catch_block') ?? []) : [];
  return clauses.some((clause) =>
    /\b(Throwable|(Assertion\w*)?Error)$/.test(clause.childOfType('user_type')?.text ?? ''),
  );
}
