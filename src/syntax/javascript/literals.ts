import type { SyntaxNode } from '../kit/node.ts';

const ESCAPE = /\\(?:u\{([\da-fA-F]+)\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|([0-3][0-7]{0,2})|([^]))/g;
const ESCAPED: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\n': '' };

/** The value of a string, or of a template with nothing to fill in. */
export function stringValue(node: SyntaxNode | undefined): string | undefined {
  const isText =
    node?.type === 'string' || (node?.type === 'template_string' && !node.childOfType('template_substitution'));
  return isText ? unescape(withLineFeeds(node.text.slice(1, -1))) : undefined;
}

/** A template's raw text and its substitutions, in turn. */
export function templateParts(template: SyntaxNode): (string | SyntaxNode)[] {
  const textBetween = (start: number, end: number): string => withLineFeeds(template.source.text.slice(start, end));
  const parts: (string | SyntaxNode)[] = [];
  let at = template.start + 1;
  for (const child of template.children) {
    if (child.type !== 'template_substitution') continue;
    parts.push(textBetween(at, child.start), child);
    at = child.end;
  }
  return [...parts, textBetween(at, template.end - 1)];
}

export function unescape(raw: string): string {
  return raw.replaceAll(ESCAPE, (escape, ...groups: (string | undefined)[]) => {
    const [point, unit, byte, octal, other] = groups;
    if (other !== undefined) return ESCAPED[other] ?? other;
    const code = octal ? Number.parseInt(octal, 8) : Number.parseInt(point ?? unit ?? byte ?? '', 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : escape;
  });
}

/** One spelling for each number: `0xFF`, `255.0` and `2_55` are all `255`. */
export function numberToken(text: string): string {
  const digits = text.replaceAll('_', '').toLowerCase();
  if (/^(?:\d+|0x[\da-f]+|0o[0-7]+|0b[01]+)n$/.test(digits)) return `${BigInt(digits.slice(0, -1))}n`;
  const value = /^0[0-7]+$/.test(digits) ? Number.parseInt(digits, 8) : Number(digits);
  return Number.isFinite(value) ? String(value) : digits;
}

function withLineFeeds(text: string): string {
  return text.replaceAll(/\r\n?/g, '\n');
}
