import { types } from 'node:util';
import type { Call, Entry, Value } from '../../values.ts';

const MOST_VALUES = 2000;
const LONGEST_INPUT = 10_000;
const LIST_LENGTHS = [Infinity, 16, 3];
const MOST_YIELDED = 200;
/** Of the elements of React, Vue, Preact and Lit. */
const ELEMENT_MARKS = ['$$typeof', '__v_isVNode', '__k', '_$litType$'];

/** The value is too large, or cannot be built again. */
export class Unencodable extends Error {}

/** What data alone does not settle. */
interface Policy {
  /** Takes precedence for any object or function. */
  known?(value: object, encode: (part: unknown) => Value): Value | undefined;
  other(value: object, encode: (part: unknown) => Value): Value;
  cycle(): Value;
  /** A longer list is cut. */
  readonly mostItems?: number;
}

/**
 * An argument, such that it can be built again. One that is too large keeps only the first few items of each list.
 * `known` encodes test doubles and the objects that the source built.
 */
export function encodeInput(value: unknown, known: NonNullable<Policy['known']>): Value {
  const refuse = (): never => {
    throw new Unencodable();
  };
  const other = (object: object): Value =>
    typeof object === 'function' ? { kind: 'function', text: sourceOf(object) } : refuse();
  for (const mostItems of LIST_LENGTHS) {
    const encoded = unlessUnencodable(() => encodeWith(value, { known, other, cycle: refuse, mostItems }));
    if (encoded && JSON.stringify(encoded).length <= LONGEST_INPUT * 4) return encoded;
  }
  return refuse();
}

/** A result, as far as it can be compared. This uses up an iterator. */
export function encodeOutput(value: unknown): Value {
  const instance = (object: object, encode: (part: unknown) => Value): Value => ({
    kind: 'instance',
    type: isPlain(object) ? '' : (object.constructor?.name ?? ''),
    entries: [
      ...(types.isNativeError(object) ? [[encode('message'), encode(object.message)] as const] : []),
      ...fieldsOf(object, encode),
    ],
  });
  const encoded = encodeWith(value, {
    known(object) {
      // The same page can be described by other elements, as when a component is split in two.
      if (ELEMENT_MARKS.some((name) => Object.hasOwn(object, name))) throw new Unencodable();
      return undefined;
    },
    other(object, encode) {
      if (typeof object === 'function') return { kind: 'function', text: '' };
      if (!isIterator(object)) return instance(object, encode);
      const items: Value[] = [];
      for (const item of object) if (items.push(encode(item)) >= MOST_YIELDED) break;
      return { kind: 'list', type: 'iterator', items };
    },
    cycle: () => ({ kind: 'instance', type: '', entries: [] }),
  });
  return withMethodsAsInstances(encoded);
}

export function encodeIfSmall(value: unknown): Value | undefined {
  return unlessUnencodable(() => encodeOutput(value));
}

function unlessUnencodable(encode: () => Value): Value | undefined {
  try {
    return encode();
  } catch (error) {
    if (error instanceof Unencodable) return undefined;
    throw error;
  }
}

/** An object may keep all of its state private, so a result is also compared by its text. */
export function encodeResult(value: unknown): Value {
  const encoded = encodeOutput(value);
  const hasText = encoded.kind === 'instance' && !String((value as object).toString).includes('[native code]');
  if (!hasText || !('toString' in (value as object))) return encoded;
  return { ...encoded, entries: [...encoded.entries, [encodePrimitive('toString'), encodePrimitive(String(value))]] };
}

/** An object with methods, as a factory makes, is free to keep its state as it likes. */
function withMethodsAsInstances(value: Value): Value {
  const hasMethods = value.kind === 'map' && value.entries.some(([, member]) => member.kind === 'function');
  return hasMethods ? { kind: 'instance', type: '', entries: value.entries } : value;
}

function encodeWith(whole: unknown, policy: Policy): Value {
  const ancestors = new Set<object>();
  let count = 0;
  const encode = (value: unknown): Value => {
    if (++count > MOST_VALUES) throw new Unencodable();
    if (!isObject(value)) return encodePrimitive(value);
    if (ancestors.has(value)) return policy.cycle();
    ancestors.add(value);
    const encoded =
      policy.known?.(value, encode) ?? encodeData(value, encode, policy.mostItems) ?? policy.other(value, encode);
    ancestors.delete(value);
    return encoded;
  };
  return encode(whole);
}

function encodePrimitive(value: unknown): Value {
  if (typeof value === 'string') {
    if (value.length > LONGEST_INPUT * 10) throw new Unencodable();
    return { kind: 'string', value };
  }
  if (typeof value === 'boolean') return { kind: 'boolean', value };
  if (typeof value === 'number' && Number.isFinite(value)) return { kind: 'number', value };
  if (typeof value === 'symbol') return { kind: 'fixed', text: `Symbol.for(${JSON.stringify(value.description)})` };
  if (typeof value !== 'bigint') return { kind: 'fixed', text: String(value) };
  const isSmall = Number.isSafeInteger(Number(value));
  return isSmall ? { kind: 'number', value: Number(value), type: 'bigint' } : { kind: 'fixed', text: `${value}n` };
}

function encodeData(value: object, encode: (part: unknown) => Value, mostItems = Infinity): Value | undefined {
  const built = (name: string, ...args: unknown[]): Call => ({
    kind: 'call',
    file: '',
    name,
    steps: [{ how: name.includes('.') ? 'call' : 'new', args: args.map(encode) }],
  });
  if (Array.isArray(value)) {
    const length = Math.min(value.length, mostItems);
    return { kind: 'list', type: 'list', items: Array.from({ length }, (_, index) => encode(value[index])) };
  }
  if (isPlain(value)) return { kind: 'map', type: 'object', entries: fieldsOf(value, encode) };
  if (types.isSet(value)) return { kind: 'list', type: 'set', items: Array.from(value, encode) };
  if (types.isMap(value)) {
    return { kind: 'map', type: 'map', entries: Array.from(value, ([key, item]) => [encode(key), encode(item)]) };
  }
  if (types.isDate(value)) return built('Date', value.getTime());
  if (types.isRegExp(value)) return { kind: 'fixed', text: String(value) };
  const type = value.constructor?.name ?? '';
  if (types.isTypedArray(value)) return built(`${type}.from`, Array.from(value as Uint8Array));
  if (type === 'URL' || type === 'URLSearchParams') return built(type, String(value));
  const isStandardError = types.isNativeError(value) && type in globalThis && Object.keys(value).length === 0;
  return isStandardError ? built(type, value.message) : undefined;
}

/** The fields of a failed `assert` only tell how the check was written. */
export function fieldsOfError(error: object): Entry[] {
  if (Reflect.get(error, 'code') === 'ERR_ASSERTION') return [];
  const isSimple = (value: unknown): boolean => ['number', 'string', 'boolean'].includes(typeof value);
  return Object.entries(Object.getOwnPropertyDescriptors(error))
    .filter(([name, { value }]) => isSimple(value) && !['name', 'message', 'stack'].includes(name))
    .map(([name, { value }]) => [
      encodePrimitive(name),
      encodePrimitive(String(value).length > LONGEST_INPUT ? '' : value),
    ]);
}

/** Getters are not run. */
export function fieldsOf(object: object, encode: (part: unknown) => Value): Entry[] {
  return Object.entries(Object.getOwnPropertyDescriptors(object))
    .filter(([, field]) => field.enumerable && 'value' in field)
    .map(([name, field]) => [{ kind: 'string', value: name }, encode(field.value)]);
}

/** A mock of Jest, Vitest or node:test stands for its implementation. */
export function sourceOf(callback: object): string {
  const { mock, getMockImplementation } = callback as { mock?: object; getMockImplementation?: () => unknown };
  const text = String((mock ? getMockImplementation?.() : callback) ?? '() => {}');
  if (!text.includes('[native code]')) return text;
  const { name } = callback as { name: string };
  if (Reflect.get(globalThis, name) === callback) return name;
  throw new Unencodable();
}

export function isObject(value: unknown): value is object {
  return (typeof value === 'object' && value !== null) || typeof value === 'function';
}

/** Jest has more than one `Object`, so this goes by the length of the chain of prototypes. */
export function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return typeof value === 'object' && (prototype === null || Object.getPrototypeOf(prototype) === null);
}

function isIterator(value: object): value is Iterable<unknown> {
  return types.isGeneratorObject(value)
    ? Symbol.iterator in value
    : types.isMapIterator(value) || types.isSetIterator(value);
}
