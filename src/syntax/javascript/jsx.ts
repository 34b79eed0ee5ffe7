import type { SyntaxNode } from '../kit/node.ts';
import { stringValue } from './literals.ts';

const MARKUP = new Set([
  'jsx_opening_element',
  'jsx_closing_element',
  'jsx_element',
  'jsx_self_closing_element',
  'jsx_expression',
]);

/** An element's tags and children, with its text as it renders, however its lines are broken. */
export function elementPieces(element: SyntaxNode): (SyntaxNode | string)[] {
  const pieces: (SyntaxNode | string)[] = [];
  let text = '';
  let at = element.start;
  for (const child of element.children.filter(({ type }) => MARKUP.has(type))) {
    text += rendered(element.source.text.slice(at, child.start));
    at = child.end;
    const spacer = child.type === 'jsx_expression' ? spacerIn(child) : undefined;
    if (spacer !== undefined) {
      text += spacer;
      continue;
    }
    if (text) pieces.push(JSON.stringify(text.replaceAll(/ +/g, ' ')));
    pieces.push(child);
    text = '';
  }
  return pieces;
}

/** An attribute has no backslash escapes. A formatter swaps its quotes for entities. */
export function attributeValue(literal: SyntaxNode): string {
  return literal.text.slice(1, -1).replaceAll('&quot;', '"').replaceAll('&apos;', "'").replaceAll('\r\n', '\n');
}

/** The text of `{' '}`, or of braces that held only a comment. */
function spacerIn(braces: SyntaxNode): string | undefined {
  const [inner] = braces.parts;
  if (!inner) return '';
  return stringValue(inner) === ' ' ? ' ' : undefined;
}

function rendered(raw: string): string {
  return raw
    .replaceAll(/[ \t\r\n]+/g, (gap) => (gap.includes('\n') ? '\n' : ' '))
    .replaceAll(/^\n|\n$/g, '')
    .replaceAll('\n', ' ');
}
