import type { Value } from './values.ts';

// An everyday value of each type, for a place where no test shows one.

export const NUMBER: Value = { kind: 'number', value: 12 };
export const FRACTION: Value = { kind: 'number', value: 2.5, type: 'float' };
export const STRING: Value = { kind: 'string', value: 'Ann Lee' };
export const BYTES: Value = { kind: 'string', value: 'Ann Lee', type: 'bytes' };
export const TRUE: Value = { kind: 'boolean', value: true };

/** The methods that only a string has, in JavaScript and in Python. */
export const OF_STRINGS =
  /^(?:trim\w*|to\w+Case|split\w*|replace\w*|(?:starts|ends)[Ww]ith|char\w*At|pad\w+|match|sub(?:str|string)|[lr]?strip|lower|upper|title)$/;

export function fixed(text: string): Value {
  return { kind: 'fixed', text };
}

export function emptyList(type: string): Value {
  return { kind: 'list', type, items: [] };
}

export function listOf(item: Value): Value {
  const other: Value = item.kind === 'number' ? { ...item, value: 3 } : item;
  return { kind: 'list', type: 'list', items: [item, other] };
}

/** A number, or a string without its quotes, as the source has it. Undefined for an escape that JSON lacks. */
export function literalOf(kind: 'number' | 'string', text: string): Value | undefined {
  if (kind === 'number') {
    const value = Number(text.replaceAll('_', ''));
    return Number.isFinite(value) ? { kind, value, ...(text.includes('.') && { type: 'float' }) } : undefined;
  }
  try {
    return { kind, value: JSON.parse(`"${text.replaceAll(/(?<!\\)"/g, '\\"')}"`) as string };
  } catch {
    return undefined;
  }
}

/** The same for two values of one type. */
export function typeOf(value: Value): string {
  if (value.kind === 'fixed') return value.text;
  if (value.kind === 'call') return value.name;
  return `${value.kind} ${'type' in value ? value.type : ''}`;
}

/** What a test gave, in the type of `sample`: `"7"` for `7`, or `["a"]` for `"a"`. That keeps the call meaningful. */
export function converted(given: Value, sample: Value): Value {
  const [first = given] = given.kind === 'list' ? given.items : [];
  const isScalar = first.kind === 'string' || first.kind === 'number';
  if (sample.kind === 'list' && sample.items.length === 0) {
    if (given.kind === 'list') return { ...sample, items: given.items };
    return isScalar ? { ...sample, items: [given] } : sample;
  }
  if (!isScalar) return sample;
  if (sample === STRING) return { kind: 'string', value: String(first.value) };
  if (sample === BYTES)
    return { kind: 'string', value: Buffer.from(String(first.value)).toString('latin1'), type: 'bytes' };
  const number = Number(first.value);
  return sample === NUMBER && Number.isSafeInteger(number) ? { kind: 'number', value: number } : sample;
}
