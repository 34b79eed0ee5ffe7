import type { NamedType } from './adapter.ts';
import { BYTES, fixed, FRACTION, listOf, literalOf, NUMBER, STRING, TRUE } from './samples.ts';
import type { Value } from './values.ts';

// Declared types, in the spellings of TypeScript, Python and Go, and without white space.

const OPEN = /\b(?:any|unknown|Any|object)\b/;
const UNION = /^(?:\w+\.)?(Optional|Union|Literal)\[(.*)\]$/;
const LIST = /^(?:(?:readonly)?(\w+)\[\]|\[\](\w+)|(?:[Ll]ist|Sequence|Iterable)\[(\w+)\]|Array<(\w+)>)$/;
const MOST_ALIASES = 4;

/** The type, or a part of it, allows any value. So does no type at all. */
export function isOpen(type: string): boolean {
  return type === '' || OPEN.test(type);
}

/** A value of a type that is no union. Undefined for a type that the project defines. */
export function sampleOfType(type: string): Value | undefined {
  if (/^(?:number|int\d*)$/.test(type)) return NUMBER;
  if (/^float\d*$/.test(type)) return FRACTION;
  if (type === 'string' || type === 'str') return STRING;
  if (type === 'bytes') return BYTES;
  if (type === 'boolean' || type === 'bool') return TRUE;
  if (['null', 'undefined', 'None'].includes(type)) return fixed(type);
  const itemType = LIST.exec(type)?.slice(1).join('');
  const item = itemType === undefined ? undefined : sampleOfType(itemType);
  return item && listOf(item);
}

/** The types of one project, with the names that it gives them. */
export class DeclaredTypes {
  private readonly named: ReadonlyMap<string, NamedType>;

  constructor(named: readonly NamedType[]) {
    this.named = new Map(named.map((one) => [one.name, one]));
  }

  /** A value for each alternative of the type that has a known one. */
  samplesOf(type: string): Value[] {
    return this.alternativesOf(type).flatMap((one) => {
      const isQuoted = /^(['"]).*\1$/.test(one) && one !== type;
      return (isQuoted ? literalOf('string', one.slice(1, -1)) : sampleOfType(one)) ?? [];
    });
  }

  typeOfField(type: string, field: string): string | undefined {
    const owners = this.alternativesOf(type).map((one) => this.named.get(one));
    return owners.map((owner) => owner?.fields.get(field)).find((one) => one !== undefined);
  }

  private alternativesOf(type: string, depth = 0): string[] {
    const parts = splitOutsideBrackets(type, '|');
    if (parts.length > 1) return parts.flatMap((part) => this.alternativesOf(part, depth));
    const [, form, inner] = UNION.exec(type) ?? [];
    if (inner !== undefined) {
      const listed = splitOutsideBrackets(inner, ',').flatMap((part) => this.alternativesOf(part, depth));
      return form === 'Optional' ? [...listed, 'None'] : listed;
    }
    const meaning = this.named.get(type)?.meaning;
    return meaning !== undefined && depth < MOST_ALIASES ? this.alternativesOf(meaning, depth + 1) : [type];
  }
}

/** The result of a function type may be a union of its own, so such a type is not split. */
function splitOutsideBrackets(text: string, separator: string): string[] {
  if (text.includes('=>')) return [text];
  const parts = [''];
  let depth = 0;
  for (const letter of text) {
    depth += Number('<[({'.includes(letter)) - Number('>])}'.includes(letter));
    parts.push(letter === separator && depth === 0 ? '' : parts.pop() + letter);
  }
  return parts;
}
