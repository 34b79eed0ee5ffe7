import type { SyntaxNode } from '../kit/node.ts';

// Each way to write a string gets one spelling: that of an f-string, with its texts joined.

type Piece = SyntaxNode | string;

/** In a template of `str.format`: an escaped brace, a field such as `{0.unit!r:>4}`, or any other brace. */
const FIELD = /\{\{|\}\}|\{(?<key>\w*)(?<members>(?:\.\w+)*)(?<conversion>![rsa])?(?<format>:[^{}]*)?\}|[{}]/g;

export function isString({ type }: SyntaxNode): boolean {
  return type === 'string' || type === 'concatenated_string';
}

export function spellString(node: SyntaxNode): Piece[] {
  const pieces: Piece[] = [];
  let [text, isBytes] = ['', false];
  for (const string of node.type === 'string' ? [node] : node.parts) {
    const prefix = string.children[0]?.text ?? '';
    isBytes ||= /b/i.test(prefix);
    for (const part of string.children.slice(1, -1)) {
      if (part.type === 'interpolation') {
        const inside = part.children.map((child) => (child.type === 'format_specifier' ? child.text : child));
        pieces.push(`"${text}"`, ...inside);
        text = '';
      } else text += plainText(part.text, prefix);
    }
  }
  return [...pieces, `"${text}"${isBytes ? 'b' : ''}`];
}

function plainText(written: string, prefix: string): string {
  const lines = written.replaceAll('\r\n', '\n');
  const text = /f/i.test(prefix) ? lines.replaceAll(/([{}])\1/g, '$1') : lines;
  return /r/i.test(prefix) ? text.replaceAll('\\', '\\\\') : text.replaceAll(/\\(['"])|(\\.)/gs, '$1$2');
}

/** `'{} left'.format(n)`, as `f'{n} left'`. Undefined for any other node, and where no f-string does the same. */
export function spellFormatCall(call: SyntaxNode): Piece[] | undefined {
  const method = call.type === 'call' ? call.child('function') : undefined;
  const owner = method?.textOf('attribute') === 'format' ? method.child('object') : undefined;
  if (!owner || !isString(owner) || call.child('arguments')?.type !== 'argument_list') return undefined;
  const [quoted, ...interpolated] = spellString(owner);
  if (typeof quoted !== 'string' || !quoted.endsWith('"') || interpolated.length > 0) return undefined;

  const template = quoted.slice(1, -1);
  const given = valuesByKey(call);
  const used: SyntaxNode[] = [];
  const pieces: Piece[] = [];
  let [text, at] = ['', 0];
  for (const { 0: field, index, groups = {} } of template.matchAll(FIELD)) {
    text += template.slice(at, index);
    at = index + field.length;
    if (field === '{{' || field === '}}') {
      text += field[0];
      continue;
    }
    const { key, members = '', conversion = '', format = '' } = groups;
    const value = given.get(key === '' ? String(used.length) : key);
    if (!value || (members !== '' && !isName(value))) return undefined;
    used.push(value);
    pieces.push(`"${text}"`, '{', value, ...members.split(/(\.)/), conversion, format, '}');
    text = '';
  }
  return evaluatesAlike([...given.values()], used) ? [...pieces, `"${text}${template.slice(at)}"`] : undefined;
}

/** Each argument, by its position or its keyword. One that is unpacked has no key that a field can name. */
function valuesByKey(call: SyntaxNode): Map<string | undefined, SyntaxNode> {
  return new Map(
    call.partsOf('arguments').map((part, position) => {
      if (part.type === 'keyword_argument') return [part.textOf('name'), part.child('value') ?? part];
      return [part.type.endsWith('_splat') ? `*${position}` : String(position), part];
    }),
  );
}

/** The call works out each argument once, in order. Only a plain name may be used out of turn, or twice. */
function evaluatesAlike(given: readonly SyntaxNode[], used: readonly SyntaxNode[]): boolean {
  const isInOrder = given.length === used.length && given.every((value, at) => value === used[at]);
  return isInOrder || given.every((value) => isName(value) && used.includes(value));
}

function isName({ type }: SyntaxNode): boolean {
  return type === 'identifier';
}
