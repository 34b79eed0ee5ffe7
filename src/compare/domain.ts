import { remember } from '../system/collections.ts';
import { keywordAt, placesIn, withKeyword } from './places.ts';
import { type Call, idOf, keyText, type MapValue, type CallStep, type Value } from './values.ts';

/** Another method is tried before each of so many of a call's last steps. */
const LAST_STEPS = 3;

/** The constants of both versions. Those in the changed text come first. */
export interface Literals {
  readonly numbers: readonly number[];
  /** The whole numbers that only one version has. */
  readonly changedNumbers: readonly number[];
  readonly strings: readonly string[];
  /** The strings, and the pieces of patterns, that only one version has. */
  readonly changedStrings: readonly string[];
  /** Strings that match a regular expression which only one version has. */
  readonly samples: readonly string[];
  /** Strings that match the other regular expressions of the changed code. */
  readonly otherSamples: readonly string[];
  /** Both versions of the changed code go through the keys of a map, so those are data. */
  readonly walksKeys: boolean;
  /** The members of each type such as `'food' | 'toys'`. */
  readonly choices: readonly (readonly string[])[];
  /** The change adds, drops or swaps a way of rounding, so the code is meant to get fractions. */
  readonly changesRounding: boolean;
  /** The constants of each class, such as `Size.SMALL`. */
  readonly constants: readonly string[];
}

/** What the recorded calls and the source show of the values that an argument may take. */
export class Domain {
  readonly literals: Literals;
  /** The roles whose declared type allows only a few values. */
  private readonly closed: ReadonlySet<string>;
  private readonly byRole = new Map<string, Map<string, Value>>();
  /** For each function: the steps that called it, one for each list of argument types and keywords. */
  private readonly stepsByFunction = new Map<string, Map<string, CallStep>>();
  /** For each class: one call of each of its methods, by the method's name. */
  private readonly methodsByClass = new Map<string, Map<string, CallStep>>();

  constructor(recorded: readonly Call[], literals: Literals, closed: Iterable<string> = []) {
    this.closed = new Set(closed);
    this.literals = literals;
    for (const { role, value } of recorded.flatMap((call) => placesIn(call).slice(1))) {
      remember(this.byRole, role, () => new Map()).set(JSON.stringify(value), value);
    }
    for (const call of recorded) {
      for (const step of call.steps) {
        const form = JSON.stringify([step.args.map(({ kind }) => kind), step.keywords]);
        remember(this.stepsByFunction, functionOf(call, step), () => new Map()).set(form, step);
      }
      const method = methodOf(call);
      if (method?.how === 'method') remember(this.methodsByClass, idOf(call), () => new Map()).set(method.name, method);
    }
  }

  /** The values that tests gave in this role. */
  seen(role: string): Value[] {
    return [...(this.byRole.get(role)?.values() ?? [])];
  }

  /** The step with one more argument that another call of its function has. Tests seldom try two options together. */
  withOneMoreArgument(call: Call, step: CallStep): CallStep[] {
    const others = [...(this.stepsByFunction.get(functionOf(call, step))?.values() ?? [])];
    return others.flatMap((other) =>
      other.args.flatMap((arg, index) => {
        const keyword = keywordAt(other, index);
        if (keyword !== undefined) return step.keywords?.includes(keyword) ? [] : withKeyword(step, keyword, arg);
        const isNext = index === step.args.length && index === other.args.length - 1 && !step.keywords?.length;
        const startsAlike = step.args.every(({ kind }, at) => kind === other.args[at]?.kind);
        return isNext && startsAlike ? { ...step, args: [...step.args, arg] } : [];
      }),
    );
  }

  /** The call after another method of its object, which may leave the object in another state than it did. */
  afterAnotherMethod(call: Call): Call[] {
    const own = methodOf(call);
    if (!own) return [];
    const methods = [own, ...(this.methodsByClass.get(idOf(call))?.values() ?? [])];
    const lastPlaces = [...call.steps.keys()].slice(1).slice(-LAST_STEPS).reverse();
    return lastPlaces.flatMap((at) =>
      methods.map((method) => ({ ...call, steps: call.steps.toSpliced(at, 0, { ...method, isHistory: true }) })),
    );
  }

  /** An object without a key that every test gave it would be of another type. */
  mayLack(role: string, map: MapValue, key: Value): boolean {
    const lacksKey = (other: Value): boolean =>
      other.kind === 'map' && !other.entries.some(([otherKey]) => keyText(otherKey) === keyText(key));
    return map.type !== 'object' || this.seen(role).some(lacksKey);
  }

  /** Any other value than those that were seen may be outside the type. */
  isClosed(role: string): boolean {
    return this.closed.has(role);
  }

  allowsFractions(role: string): boolean {
    if (this.literals.changesRounding) return true;
    return this.seen(role).some(
      (value) => value.kind === 'number' && (value.type === 'float' || !Number.isInteger(value.value)),
    );
  }

  /** All that a string in this role may be, where a declared type holds every string that the tests gave. */
  choicesFor(role: string): readonly string[] | undefined {
    const strings = this.seen(role).flatMap((value) => (value.kind === 'string' ? [value.value] : []));
    if (strings.length === 0) return undefined;
    const declared = this.literals.choices.find((choices) => strings.every((string) => choices.includes(string)));
    return declared ?? (this.isClosed(role) ? strings : undefined);
  }
}

/** The last step, where that works on an object which the first step made. */
function methodOf({ steps: [first, ...rest] }: Call): CallStep | undefined {
  const last = rest.at(-1);
  const isOnOwnObject = first?.how !== 'get' && rest.slice(0, -1).every(({ isHistory }) => isHistory);
  return isOnOwnObject && last?.name !== undefined ? last : undefined;
}

function functionOf({ file, name }: Call, step: CallStep): string {
  return JSON.stringify([file, name, step.how, step.name]);
}
