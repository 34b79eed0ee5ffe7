// Values and calls as plain data, the same for every language. They cross between `tdd` and the test runner as JSON.

export type Value =
  /** It is never varied, and is written as its text: `null`, `None`, `NaN`. */
  | { readonly kind: 'fixed'; readonly text: string }
  | { readonly kind: 'boolean'; readonly value: boolean }
  | NumberValue
  | { readonly kind: 'string'; readonly value: string; readonly type?: string }
  | ListValue
  | MapValue
  | FunctionValue
  /** Only in an answer: an object with behaviour, by its fields. */
  | { readonly kind: 'instance'; readonly type: string; readonly entries: readonly Entry[] }
  | Call;

/** A callback, by its source text. In an answer the text is empty, since functions cannot be compared. */
export interface FunctionValue {
  readonly kind: 'function';
  readonly text: string;
  /** For a test double: what it did in the test, in order. These take the place of its text. */
  readonly responses?: readonly Response[];
}

/** What a test double did with one call. */
export interface Response {
  /** The arguments, as JSON. They only serve to find this response again. */
  readonly to: string;
  readonly how: 'returns' | 'throws' | 'resolves' | 'rejects';
  readonly value: Value;
}

/** A call that the source made to a test double. */
export interface Question {
  /** Of the method. Empty for a double that is a bare function. */
  readonly name: string;
  readonly args: readonly Value[];
  readonly keywords?: readonly string[];
  /** Which of the double's responses it got. Absent where that held no value. */
  readonly response?: number | undefined;
}

export interface NumberValue {
  readonly kind: 'number';
  readonly value: number;
  /** `float` where the language tells 2.0 from 2, `unsigned` or `bigint`. */
  readonly type?: string;
}

/** A `tuple` keeps its length, and a `set` has no order. An `iterator` is only in an answer. */
export interface ListValue {
  readonly kind: 'list';
  readonly type: string;
  /** How the language spells its type, where a literal needs that. */
  readonly name?: string;
  readonly items: readonly Value[];
}

/** The keys of an `object` are part of its type. Those of any other map are data. */
export interface MapValue {
  readonly kind: 'map';
  readonly type: string;
  readonly name?: string;
  readonly entries: readonly Entry[];
}

export type Entry = readonly [key: Value, value: Value];

/**
 * A name of a file's top level, and what is done with it: `new Cart()`, then `.add(3)`, then `.total()`.
 * An object is passed as the call that built it and never as its fields, so each version builds it in its own way.
 */
export interface Call {
  readonly kind: 'call';
  /** Empty for a name of the standard library, such as `Date`. */
  readonly file: string;
  readonly name: string;
  readonly steps: readonly CallStep[];
}

export interface CallStep {
  readonly how: 'call' | 'new' | 'method' | 'get';
  /** Of the method or the property. */
  readonly name?: string;
  readonly args: readonly Value[];
  /** The names of the last arguments, where they were passed by name. */
  readonly keywords?: readonly string[];
  /** The step is there for what it does to its object. The next step works on that object, and not on the result. */
  readonly isHistory?: boolean;
}

/** A call that was made while the tests ran. */
export interface Recorded {
  readonly call: Call;
  /** A test made it, and not other source. */
  readonly isDirect: boolean;
  /** The regions of the changed functions that a test's call entered. */
  readonly marks?: readonly number[];
}

export type Answer = Gave | Threw | NoAnswer;

export interface Gave {
  readonly kind: 'gave';
  readonly value: Value;
  /** The arguments of the last step, and its object, as they were left. */
  readonly args: readonly Value[];
  readonly receiver?: Value | undefined;
  /** The arguments of each call to a callback that returns nothing, such as `mailer.send`. */
  readonly sent?: readonly Value[];
  readonly asked?: readonly Question[];
  /** The value came from a promise or a coroutine. */
  readonly isAwaited?: boolean;
}

export interface Threw {
  readonly kind: 'threw';
  readonly type: string;
  readonly message: string;
  /** The source threw it. Otherwise the language or a library did, as for a property of `undefined`. */
  readonly isDeliberate: boolean;
  /** Its own numbers, strings and booleans, such as a status. */
  readonly fields?: readonly Entry[];
  /** The object of the method, as it was left. */
  readonly receiver?: Value | undefined;
  readonly asked?: readonly Question[];
}

/**
 * `setup`: a step before the last one threw, or a test double had no response.
 * `absent`: the module did not load, or lacks the name.
 * `opaque`: the result is too large, or only describes what a framework is to render.
 */
export interface NoAnswer {
  readonly kind: 'none';
  readonly why: 'io' | 'unsteady' | 'slow' | 'setup' | 'absent' | 'opaque';
  /** The wall clock stopped the call, so a less busy machine may get an answer. */
  readonly isByClock?: boolean;
}

/** What one version is asked. */
export interface Job {
  readonly calls: readonly Call[];
  /** So many of the first calls are made twice. */
  readonly repeated: number;
  /** From `file#name` as the calls have it, to where this version has it. */
  readonly moved: Readonly<Record<string, string>>;
}

export interface Reply {
  /** Of the call in its job. */
  readonly index: number;
  readonly answer: Answer;
  /** The regions that the call entered. */
  readonly marks: readonly number[];
}

export function idOf({ file, name }: { file: string; name: string }): string {
  return `${file}#${name}`;
}

/** The function that a call ends in: `delivery`, `Cart.total`. */
export function targetOf({ name, steps }: Call): string {
  const member = steps.at(-1)?.name;
  return member === undefined ? name : `${name}.${member}`;
}

export function keyText(key: Value): string {
  return key.kind === 'string' ? key.value : JSON.stringify(key);
}
