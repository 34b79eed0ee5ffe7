import type { SyntaxNode } from '../kit/node.ts';
import { speller } from '../kit/spelling.ts';
import { separated } from '../kit/tokens.ts';

/** The same whatever the quotes, the brackets of calls and blocks, and the form of a hash's keys. */
export const tokensOf = speller((node) => {
  const { type, parts, named, text } = node;
  if (!named) return [';', 'then'].includes(type) ? [] : undefined;
  if (type === 'string') return parts.every((part) => part.type !== 'interpolation') ? [`"${textOf(node)}`] : parts;
  if (type === 'string_content' || type === 'heredoc_content') return [`"${text}`];
  if (type === 'integer') return [text.replaceAll('_', '')];
  if (type === 'nil') return ['null'];
  if (type === 'simple_symbol' || type === 'hash_key_symbol') return [':', textOf(node)];
  if (type === 'pair') return separated(parts, '=>');
  if (type === 'argument_list' || type === 'method_parameters')
    return parts.length === 0 ? [] : ['(', ...separated(parts), ')'];
  if (type === 'do_block') return ['{', ...parts, '}'];
  if (type === 'block' || type === 'then') return separated(parts, ';');
  if (['method', 'singleton_method'].includes(type) && !node.child('parameters')?.parts.length) {
    return node.children.flatMap((child) => (child.field === 'name' ? [child, '(', ')'] : child));
  }
  return undefined;
});

/** The method that a node calls without a receiver, or on `RSpec`. */
export function calleeOf(node: SyntaxNode): string | undefined {
  if (node.type === 'identifier') return node.field === 'method' ? undefined : node.text;
  const receiver = node.child('receiver')?.text ?? 'RSpec';
  return node.type === 'call' && ['RSpec', '::RSpec'].includes(receiver) ? node.child('method')?.text : undefined;
}

export function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  return call.partsOf('arguments');
}

export function statementsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  const body = node?.child('body');
  if (!body) return [];
  return body.type === 'block' ? body.parts : [body];
}

/** What a string or a symbol says. Anything else, as it is written. */
export function textOf(node: SyntaxNode | undefined): string {
  if (node?.type !== 'string') return node?.text.replace(/^:+/, '') ?? '';
  return node.parts.map(({ text }) => text.replaceAll(/\\(['"])/g, '$1')).join('');
}
