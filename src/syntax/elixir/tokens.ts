import type { SyntaxNode } from '../kit/node.ts';
import { speller } from '../kit/spelling.ts';
import { separated } from '../kit/tokens.ts';
import { argumentsOf, headOf, keyOf, operatorOf } from './calls.ts';

/** The same whatever the brackets of calls, the form of blocks, and whether an argument is piped in. */
export const tokensOf = speller((node) => {
  const { type, text, parts, named } = node;
  if (!named) return type === ';' ? [] : undefined;
  if (type === 'call') return callOf(node, []);
  const [left, right] = [node.child('left'), node.child('right')];
  if (operatorOf(node) === '|>' && left && right?.type === 'call') return callOf(right, [left]);
  if (type === 'alias') return separated(text.split(/\s*\.\s*/), '.');
  // With no closing quote, an atom is a literal that no string equals.
  if (type === 'atom') return [`"${text}`];
  if (type === 'keyword') return [keyOf(node.parent ?? node), ':'];
  if (type === 'nil') return ['null'];
  if (type === 'integer' || type === 'float') return [text.replaceAll('_', '')];
  if (type === 'string' && !node.childOfType('interpolation')) return [`"${contentOf(node)}"`];
  if (type === 'quoted_content') return [`"${text}"`];
  if (type === 'keywords') return separated(parts);
  if (type !== 'block') return undefined;
  return node.field && text[0] !== '(' ? [node.field, ...separated(parts, ';'), 'end'] : undefined;
});

function callOf(call: SyntaxNode, piped: readonly SyntaxNode[]): (SyntaxNode | string)[] {
  const [target = '', args] = [call.child('target'), [...piped, ...argumentsOf(call)]];
  const sections = call.parts.filter(({ type }) => type === 'block');
  if (headOf(call)) {
    const brackets = args[0]?.type === 'identifier' ? ['(', ')'] : [];
    const keyword = call.textOf('target').replace(/p$/, '');
    return [keyword, ...args.slice(0, 1), ...brackets, ...args.slice(1), ...sections];
  }
  const isField =
    args.length === 0 && call.child('target')?.child('left')?.type !== 'alias' && !call.text.endsWith(')');
  return [target, ...(isField ? [] : ['(', ...separated(args), ')']), ...sections];
}

/** A heredoc loses the indentation of its closing quotes. */
function contentOf({ text }: SyntaxNode): string {
  if (!text.startsWith('"""')) return text.slice(1, -1);
  const lines = text.split(/\r?\n/).slice(1);
  const indent = (lines.pop()?.length ?? 0) - '"""'.length;
  return lines.map((line) => `${line.slice(indent)}\\n`).join('');
}
