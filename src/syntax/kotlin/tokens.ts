import type { SyntaxNode } from '../kit/node.ts';
import { speller } from '../kit/spelling.ts';
import { annotationName, statementsOf } from './nodes.ts';

/** Annotations that only speak to the compiler, to a checker or to the reader of a report. */
const INERT = /^(Suppress(Warnings)?|Deprecated|OptIn|Throws|DisplayName)$/;
/** An annotation is spelled from its text, since the parser does not see them all. */
const PIECE = /"(?:\\.|[^"\\])*"|\/\/.*|[\p{L}\d_]+|\S/gu;

/** The same whatever the visibility, the braces round a lone statement, and the form of a function's body. */
export const tokensOf = speller((node) => {
  const { type, text, parts, parent } = node;
  if (['visibility_modifier', ';'].includes(type) || INERT.test(annotationName(node))) return [];
  if (type.endsWith('_modifier') && ['override', 'open', 'final'].includes(text)) return [];
  if (type === 'annotation') return text.match(PIECE)?.filter((piece) => !piece.startsWith('//')) ?? [];
  if (type === 'identifier') return [text.replace(/^`(\w+)`$/, '$1')];
  if (type === 'is') return ['instanceof'];
  if (type === 'number_literal' || type === 'float_literal') return [text.replaceAll('_', '')];
  if (type === 'character_literal') return [`"${text}`];
  if (type === 'string_content') return [`"${text}"`];
  if (type === 'string_literal' && !node.childOfType('interpolation')) return [text];
  if (type === 'multiline_string_literal') return [isTrimmed(node) ? dedented(text) : text.replaceAll('\r\n', '\n')];
  if (type === 'lambda_literal') return ['{', ...node.children, '}'];
  if (type === 'function_body')
    return ['{', ...(parts[0]?.type === 'block' ? [] : ['return']), ...statementsOf(node), '}'];
  if (type !== 'block') return undefined;
  const isLone =
    parts.length === 1 &&
    ['if_expression', 'when_entry', 'for_statement', 'while_statement'].includes(parent?.type ?? '');
  return parent?.type === 'lambda_literal' || (isLone && parts[0]?.type !== 'if_expression') ? parts : undefined;
});

function isTrimmed({ parent }: SyntaxNode): boolean {
  return (
    parent?.type === 'navigation_expression' && ['trimIndent', 'trimMargin'].includes(parent.parts.at(-1)?.text ?? '')
  );
}

function dedented(text: string): string {
  const indents = Array.from(text.matchAll(/\n([ \t]*)(?!"""$)\S/g), ([, indent = '']) => indent.length);
  const indent = indents.reduce((least, one) => Math.min(least, one), text.length);
  return text.replace(/\n\s*"""$/, '\n"""').replaceAll(new RegExp(`\\r?\\n[ \\t]{0,${indent}}`, 'g'), '\n');
}
