import { types } from 'node:util';
import { type Call, type Recorded, type CallStep, targetOf } from '../../values.ts';
import { encodeInput, isObject, isPlain } from './encode.ts';
import { DoubleWatcher } from './watch-doubles.ts';

/** For each function: so many of the tests' calls are looked at, and so many of those that source makes. */
const MOST_DIRECT_CALLS = 4000;
const MOST_CALLS = 400;
const MOST_STEPS = 16;
const MOST_LATER_STEPS = 200;

type Callable = (...args: unknown[]) => unknown;

interface Root {
  readonly file: string;
  readonly name: string;
  readonly isWanted: boolean;
}

/** How to get an object or a function again. The steps grow as its methods are called. */
interface Origin {
  readonly root: Root;
  readonly steps: CallStep[];
  /** The calls that did not fit into `steps`. They are costly to repeat, so only a method's first call gets them. */
  later?: CallStep[];
  /** One of its methods is running, so calls to the others are its own business. */
  isBusy?: boolean;
}

/** A call that has begun. It is written down at its end, when its test doubles have responded. */
interface Noted {
  readonly step: CallStep;
  write(): void;
}

/** Writes down the calls that reach the roots, and the objects and functions that those return. */
export class Recorder {
  private readonly write: (line: Recorded) => void;
  private readonly takeMarks: () => number[];
  private readonly origins = new WeakMap<object, Origin>();
  private readonly counts = new Map<string, number>();
  private readonly written = new Set<string>();
  private readonly doubles = new DoubleWatcher((value) => encodeInput(value, (object) => this.callOf(object)));
  private depth = 0;

  /** `takeMarks` gives the regions that were entered since it was last called. */
  constructor(write: (line: Recorded) => void, takeMarks: () => number[]) {
    this.write = write;
    this.takeMarks = takeMarks;
  }

  /** Stands in for a declared function. */
  enter(root: Root, body: Callable, receiver: unknown, args: unknown[], newTarget?: Callable): unknown {
    const origin = { root, steps: [] };
    if (newTarget) return this.through(origin, { how: 'new' }, args, () => Reflect.construct(body, args, newTarget));
    return this.through(origin, { how: 'call' }, args, () => body.apply(receiver, args));
  }

  /** A constructor calls this first, and the function that it returns last. */
  construct(root: Root, isOwnClass: boolean, args: ArrayLike<unknown>): (object: object) => void {
    const noted = isOwnClass ? this.note({ root, steps: [] }, { how: 'new' }, Array.from(args)) : undefined;
    // The constructor may throw, and never reach its end.
    noted?.write();
    return (object) => {
      noted?.write();
      if (noted) this.track(object, { root, steps: [noted.step] });
    };
  }

  trackRoot(root: Root, value: unknown): unknown {
    return this.track(value, { root, steps: [] });
  }

  trackStatics(root: Root, owner: object): void {
    const origin = { root, steps: [] };
    this.origins.set(owner, origin);
    this.watchMembers(owner, [owner], origin);
  }

  /** The value, or what stands in for it, with its calls recorded from now on. */
  private track(value: unknown, origin: Origin): unknown {
    if (!isObject(value) || origin.steps.length > MOST_STEPS) return value;
    if (typeof value === 'function') return this.trackFunction(value as Callable, origin);
    if (this.origins.has(value) || types.isProxy(value)) return value;
    const holders = holdersOfMembers(value);
    const hasBehaviour = isPlain(value) ? membersOf([value]).size > 0 : holders.length > 1;
    if (!hasBehaviour) return value;
    this.origins.set(value, origin);
    this.watchMembers(value, holders, origin);
    return value;
  }

  private trackFunction(body: Callable, origin: Origin): Callable {
    const standIn: Callable = new Proxy(body, {
      apply: (_, receiver, args) =>
        this.through(origin, { how: 'call' }, args, () => Reflect.apply(body, receiver, args)),
      construct: (_, args, newTarget) => {
        if (newTarget !== standIn) return Reflect.construct(body, args, newTarget) as object;
        return this.through(origin, { how: 'new' }, args, () => Reflect.construct(body, args)) as object;
      },
    });
    this.origins.set(standIn, origin);
    return standIn;
  }

  /** Shadows each method and getter on the object itself, so that no shared prototype is changed. */
  private watchMembers(object: object, holders: object[], origin: Origin): void {
    for (const [name, member] of membersOf(holders)) {
      const how = member.get ? 'get' : 'method';
      const watched = new Proxy((member.get ?? member.value) as Callable, {
        apply: (body, receiver, args) => {
          const run = (): unknown => Reflect.apply(body, receiver, args);
          const isOwn = receiver === object || receiver === undefined;
          return isOwn && !origin.isBusy ? this.through(origin, { how, name }, args, run) : run();
        },
      });
      Reflect.defineProperty(object, name, { ...member, ...(member.get ? { get: watched } : { value: watched }) });
    }
  }

  private through(origin: Origin, action: Omit<CallStep, 'args'>, args: unknown[], run: () => unknown): unknown {
    args.forEach((arg, index) => {
      const isCallback = typeof arg === 'function' && !this.origins.has(arg);
      if (isCallback) args[index] = this.doubles.standInFor(arg as Callable, false);
    });
    const noted = this.note(origin, action, args);
    const step = noted?.step;
    const steps = step && [...origin.steps, step];
    const end = (): void => {
      noted?.write();
      this.depth--;
      origin.isBusy = false;
    };
    let result: unknown;
    this.depth++;
    origin.isBusy = true;
    try {
      result = run();
    } finally {
      // An async function is still running after it has returned its promise.
      if (types.isPromise(result)) result.then(end, end);
      else end();
    }
    if (!steps) return result;
    // A root outlives a call, so its history would only pile up.
    if (step.how === 'method' && origin.steps.length > 0) addToHistory(origin, { ...step, isHistory: true });
    const next = { root: origin.root, steps };
    if (!types.isPromise(result)) return this.track(result, next);
    result.then(
      (value) => this.track(value, next),
      () => {},
    );
    return result;
  }

  /** Undefined where it cannot be made again. */
  private note(origin: Origin, action: Omit<CallStep, 'args'>, args: unknown[]): Noted | undefined {
    const isDirect = this.depth === 0;
    const key = `${origin.root.file} ${origin.root.name} ${action.name} ${isDirect}`;
    const count = this.counts.get(key) ?? 0;
    if (count >= (isDirect ? MOST_DIRECT_CALLS : MOST_CALLS)) return undefined;
    this.counts.set(key, count + 1);
    try {
      const step = {
        ...action,
        args: args.map((arg) =>
          encodeInput(arg, (object, encode) => this.callOf(object) ?? this.doubles.encode(object, encode)),
        ),
      };
      const calls = historiesFor(origin, step).map((steps) => asCall({ ...origin, steps: [...steps, step] }));
      if (isDirect) this.takeMarks();
      const write = (): void => {
        const marks = isDirect ? this.takeMarks() : [];
        if (!origin.root.isWanted && marks.length === 0) return;
        for (const call of calls) this.writeOnce({ call, isDirect, marks });
      };
      return { step, write };
    } catch {
      return undefined;
    }
  }

  private writeOnce(line: Recorded): void {
    if (targetOf(line.call).includes('._')) return;
    const text = JSON.stringify(line);
    if (!this.written.has(text)) this.write(line);
    this.written.add(text);
  }

  private callOf(object: object): Call | undefined {
    const origin = this.origins.get(object);
    return origin && asCall(origin);
  }
}

function addToHistory(origin: Origin, step: CallStep): void {
  if (origin.steps.length < MOST_STEPS) origin.steps.push(step);
  else if ((origin.later ??= []).length < MOST_LATER_STEPS) origin.later.push(step);
}

function historiesFor({ steps, later = [] }: Origin, { how, name }: CallStep): CallStep[][] {
  const whole = [...steps, ...later];
  const isFirstCall = how === 'method' && whole.every((earlier) => earlier.name !== name);
  return later.length > 0 && isFirstCall ? [steps, whole] : [steps];
}

function asCall({ root: { file, name }, steps }: Origin): Call {
  return { kind: 'call', file, name, steps: [...steps] };
}

/** The object and its prototypes, up to the first that is built into the language. */
function holdersOfMembers(object: object): object[] {
  const holders = [object];
  for (let at = Object.getPrototypeOf(object); at && !isBuiltIn(at); at = Object.getPrototypeOf(at)) holders.push(at);
  return holders;
}

function isBuiltIn({ constructor }: object): boolean {
  return typeof constructor !== 'function' || (constructor.name in globalThis && isGlobalOrNative(constructor));
}

function isGlobalOrNative(constructor: { name: string }): boolean {
  return Reflect.get(globalThis, constructor.name) === constructor || String(constructor).includes('[native code]');
}

/** The methods and getters, each from the first holder that has its name. */
function membersOf(holders: readonly object[]): Map<string, PropertyDescriptor> {
  const all = holders.toReversed().flatMap((holder) => Object.entries(Object.getOwnPropertyDescriptors(holder)));
  const isMember = ([name, { get, value }]: [string, PropertyDescriptor]): boolean =>
    name !== 'constructor' && (get !== undefined || (typeof value === 'function' && !('mock' in value)));
  return new Map([...new Map(all)].filter(isMember));
}
