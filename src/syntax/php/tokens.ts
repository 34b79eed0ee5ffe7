import type { SyntaxNode } from '../kit/node.ts';
import { speller } from '../kit/spelling.ts';

/** A call is spelled with a dot, as the readers of checks expect, so joining strings gets another sign. */
const SIGNS: Readonly<Record<string, string>> = { '->': '.', '.': '..' };

export const tokensOf = speller((node) => {
  const { type, text, parts, named } = node;
  if (!named) return [SIGNS[type] ?? text];
  if (type === 'variable_name') return [text];
  if (type === 'string' || type === 'encapsed_string') {
    return parts.every((part) => part.is('string_content', 'escape_sequence')) ? [`"${text.slice(1, -1)}`] : parts;
  }
  if (type === 'string_content') return [`"${text}`];
  if (type === 'boolean' || type === 'null') return [text.toLowerCase()];
  return type === 'array_creation_expression' ? ['[', ...parts.flatMap((part) => [part, ',']), ']'] : undefined;
});

/** The function that a node calls, or the method that it calls on its own class. */
export function calleeOf(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === 'function_call_expression') return node.child('function')?.text;
  const receiver = (node?.child('object') ?? node?.child('scope'))?.text ?? '';
  const isOwn =
    node?.type.endsWith('call_expression') && ['$this', 'self', 'static', 'parent', 'Assert'].includes(receiver);
  return isOwn ? node?.child('name')?.text : undefined;
}

/** The members of a class, or the statements of a function. */
export function bodyOf(node: SyntaxNode): SyntaxNode[] {
  return node.partsOf('body');
}
