import type { SyntaxNode } from '../kit/node.ts';
import { speller } from '../kit/spelling.ts';

export const tokensOf = speller(({ type, text }) => {
  if (type === 'string_literal' || type === 'raw_string_literal') return [`"${text.replace(/^"(.*)"$/s, '$1')}`];
  if (type === 'char_literal') return [`"${text}`];
  if (type === 'null') return ['null'];
  if (type === '\n') return [];
  return type === 'preproc_arg' ? (text.match(/"(?:\\.|[^"])*"|\w+|[^\s\\]/g) ?? []) : undefined;
});

export function calleeOf(node: SyntaxNode | undefined): string | undefined {
  return node?.type === 'call_expression' ? node.child('function')?.text : undefined;
}

/** The declarators of a declaration, from the outermost to its name. */
export function declaratorsOf(node: SyntaxNode): SyntaxNode[] {
  const inner = node.child('declarator') ?? (node.type === 'reference_declarator' ? node.parts[0] : undefined);
  return inner ? [inner, ...declaratorsOf(inner)] : [];
}

export function nameOf(node: SyntaxNode): string {
  const inner = node.type === 'template_declaration' ? (node.parts.at(-1) ?? node) : node;
  return (declaratorsOf(inner).at(-1) ?? inner.child('name'))?.text.replaceAll('::', '.') ?? '';
}

/** What a namespace, an `extern "C"` block or an `#if` holds. Undefined for any other node. */
export function contentsOf(node: SyntaxNode): SyntaxNode[] | undefined {
  if (/^preproc_(if|ifdef|else|elif\w*)$/.test(node.type))
    return node.parts.filter(({ field }) => field !== 'name' && field !== 'condition');
  if (!node.is('namespace_definition', 'linkage_specification')) return undefined;
  const body = node.child('body');
  return body?.type === 'declaration_list' ? body.parts : body && [body];
}
