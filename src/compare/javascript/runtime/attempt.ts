import { types } from 'node:util';
import { type Call, type Gave, idOf, keyText, type CallStep, type Value } from '../../values.ts';
import { encodeIfSmall, encodeOutput, encodeResult } from './encode.ts';
import { Doubles, LOGGING } from './replay-doubles.ts';
import { isSpy } from './watch-doubles.ts';

const MOST_YIELDED = 200;

type Callable = (...args: unknown[]) => unknown;

/** Work that yields each promise that it needs, and is resumed with its result. Its caller can then bound each part. */
export type Work<T> = Generator<Promise<unknown>, T, unknown>;

/** A version lacks a name that the call uses. */
export class Absent extends Error {}

/** One attempt at a call, with arguments that are built for it alone. */
export class Attempt {
  /** The arguments and the object are ready, so an error from now on is the call's own. */
  hasBegun = false;
  receiverAfterError: Value | undefined;
  readonly doubles = new Doubles();
  private readonly rootOf: (id: string) => unknown;
  private readonly sent: Value[] = [];

  constructor(rootOf: (id: string) => unknown) {
    this.rootOf = rootOf;
  }

  *run(call: Call): Work<Gave> {
    const last = call.steps.at(-1) as CallStep;
    const subject = yield* this.build({ ...call, steps: call.steps.slice(0, -1) });
    const args = yield* this.buildAll(last.args);
    requireMember(subject, last);
    this.hasBegun = true;
    this.sent.length = 0;
    const hasReceiver = last.name !== undefined && typeof subject === 'object';
    let returned: unknown;
    let result: unknown;
    try {
      returned = take(subject, last, args);
      result = yield* drained(yield* settled(returned));
    } catch (error) {
      if (hasReceiver) this.receiverAfterError = encodeIfSmall(subject);
      throw error;
    }
    const isChained = hasReceiver && result === subject;
    // With no result, the state of its object is all that a method shows.
    const encodeReceiver = isChained || result === undefined ? encodeOutput : encodeIfSmall;
    return {
      kind: 'gave',
      value: isChained ? { kind: 'instance', type: '', entries: [] } : encodeResult(result),
      args: args.map(encodeOutput),
      receiver: hasReceiver ? encodeReceiver(subject) : undefined,
      // How often and in which order may change, as when a lookup is no longer repeated.
      sent: [...new Set(this.sent.map((one) => JSON.stringify(one)))].sort().map((one) => JSON.parse(one) as Value),
      asked: this.doubles.asked(),
      isAwaited: types.isPromise(returned),
    };
  }

  private *build(value: Value, key = ''): Work<unknown> {
    switch (value.kind) {
      case 'fixed':
        return value.text === 'undefined' ? undefined : evaluate(value.text);
      case 'function': {
        const { text, responses = [] } = value;
        const returnsNothing = responses.every(
          ({ how, value: result }) => how === 'returns' && result.kind === 'fixed' && result.text === 'undefined',
        );
        if (returnsNothing) return this.callback(text, key, responses.length > 0);
        return this.doubles.replaying(key, responses, yield* this.buildAll(responses.map((one) => one.value)));
      }
      case 'number':
        return value.type === 'bigint' ? BigInt(value.value) : value.value;
      case 'boolean':
      case 'string':
        return value.value;
      case 'list': {
        const items = yield* this.buildAll(value.items);
        return value.type === 'set' ? new Set(items) : items;
      }
      case 'instance':
      case 'map': {
        const entries: [unknown, unknown][] = [];
        for (const [name, item] of value.entries) {
          entries.push([yield* this.build(name), yield* this.build(item, keyText(name))]);
        }
        return value.type === 'map' ? new Map(entries) : Object.fromEntries(entries);
      }
      case 'call': {
        let subject = value.file === '' ? builtIn(value.name) : this.rootOf(idOf(value));
        for (const step of value.steps) {
          const result = yield* settled(take(subject, step, yield* this.buildAll(step.args)));
          if (!step.isHistory) subject = result;
        }
        return subject;
      }
    }
  }

  private *buildAll(values: readonly Value[]): Work<unknown[]> {
    const built: unknown[] = [];
    for (const value of values) built.push(yield* this.build(value));
    return built;
  }

  /**
   * What a callback with no result is told is an effect of the call, unless the callback is a log.
   * One that `isSilent` returned nothing in its test, and is not run.
   */
  private callback(text: string, key: string, isSilent: boolean): Callable {
    const written = isSpy(text) ? () => {} : (evaluate(text) as Callable);
    return new Proxy(written, {
      apply: (body, receiver, args) => {
        const result = isSilent ? undefined : this.doubles.guarded(() => Reflect.apply(body, receiver, args));
        const isEffect = result === undefined && !LOGGING.test(key);
        // An index or an array that `forEach` passes along is nothing that the callback asked for.
        if (isEffect) this.sent.push(encodeOutput(args.slice(0, Math.max(1, body.length))));
        return result;
      },
    });
  }
}

function take(subject: unknown, { how, name = '' }: CallStep, args: unknown[]): unknown {
  if (how === 'call') return (subject as Callable)(...args);
  if (how === 'new') return Reflect.construct(subject as Callable, args);
  const member = (subject as Record<string, unknown>)[name];
  return how === 'get' ? member : Reflect.apply(member as Callable, subject, args);
}

function requireMember(subject: unknown, { name }: CallStep): void {
  const isThere = name === undefined ? typeof subject === 'function' : name in Object(subject);
  if (!isThere) throw new Absent();
}

function* settled(value: unknown): Work<unknown> {
  return types.isPromise(value) ? yield value : value;
}

/** What an async generator yields, as an ordinary iterator. */
function* drained(value: unknown): Work<unknown> {
  if (!types.isGeneratorObject(value) || !(Symbol.asyncIterator in value)) return value;
  const items: unknown[] = [];
  while (items.length < MOST_YIELDED) {
    const next = (yield (value as unknown as AsyncGenerator).next()) as IteratorResult<unknown>;
    if (next.done) break;
    items.push(next.value);
  }
  return (function* () {
    yield* items;
  })();
}

/** `Date`, or `Buffer.from`. */
function builtIn(name: string): unknown {
  const [owner = '', method] = name.split('.');
  const value = Reflect.get(globalThis, owner);
  return method === undefined ? value : value[method].bind(value);
}

/** The text is an expression, or a method as an object literal has it. */
function evaluate(text: string): unknown {
  try {
    return new Function(`return (${text})`)();
  } catch {
    return Object.values(new Function(`return {${text}}`)())[0];
  }
}
