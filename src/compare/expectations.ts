import { startsWith } from '../syntax/kit/tokens.ts';
import { groupBy, remember } from '../system/collections.ts';
import type { Parameter } from './adapter.ts';
import { type DeclaredTypes, isOpen } from './declared.ts';
import type { End, Follower, Owned } from './follow.ts';
import { TRUE, typeOf } from './samples.ts';
import { ANY_KEY, type Path } from './uses.ts';
import type { Value } from './values.ts';

const MOST_KEYS = 2;
const NOTHING = new Set(['null', 'undefined', 'None']);

/** The values that the source says a parameter, or a part of one, may have. */
export interface Expectation {
  readonly parameter: Parameter;
  readonly keys: Path;
  /** A value for each type that is declared or tested for. These may take the place of what a test gave. */
  readonly types: readonly Value[];
  /** For where a test gave nothing. */
  readonly fillers: readonly Value[];
  /** The versions do different things with it. */
  readonly isChanged: boolean;
}

type Sides<T> = Readonly<Record<'before' | 'after', T>>;

/** Reads both versions of a function for the inputs that it is meant to take. */
export class Expectations {
  private readonly followers: Sides<Follower>;
  private readonly declared: DeclaredTypes;
  private readonly known = new Map<Owned, Expectation[]>();

  constructor(followers: Sides<Follower>, declared: DeclaredTypes) {
    this.followers = followers;
    this.declared = declared;
  }

  /** `keepsCallers`: what calls the function is as it was, so it cannot have agreed on a new option with it. */
  of(fn: Sides<Owned>, keepsCallers: boolean): Expectation[] {
    return remember(this.known, fn.after, () =>
      fn.after.parameters.flatMap((later, place) => {
        const earlier = fn.before.parameters[place];
        const isPattern = later.form === 'pattern' || earlier?.form === 'pattern';
        const isShared = earlier && (earlier.name === later.name || isPattern) && !later.name.startsWith('_');
        return isShared ? this.ofParameter(fn, { before: earlier, after: later }, keepsCallers) : [];
      }),
    );
  }

  private ofParameter(fn: Sides<Owned>, parameter: Sides<Parameter>, keepsCallers: boolean): Expectation[] {
    const byKeys = (side: 'before' | 'after'): Map<string, End[]> =>
      groupBy(this.followers[side].endsOf(fn[side], parameter[side].name), ({ keys }) => JSON.stringify(keys));
    const [earlier, later] = [byKeys('before'), byKeys('after')];
    const all = [...earlier.values(), ...later.values()].flat();
    const isRecursive = this.followers.before.callsItself(fn.before) || this.followers.after.callsItself(fn.after);

    return [...new Set(['[]', ...later.keys(), ...earlier.keys()])].flatMap((id) => {
      const keys = JSON.parse(id) as Path;
      const [was = [], is = []] = [earlier.get(id), later.get(id)];
      // A key that only one version reads may be how the source talks to itself.
      const isOneSided = keys.length > 0 && (was.length === 0 || is.length === 0);
      const isInternal = keys.some((key) => key.startsWith('_')) || (isOneSided && (!keepsCallers || isRecursive));
      if (keys.length > MOST_KEYS || isInternal) return [];
      // Something whose fields are read is no flag, although the code first asks whether it is there.
      const hasFields = all.some((end) => end.keys.length > keys.length && startsWith(end.keys, keys));
      const asObject: End[] = hasFields ? [{ kind: 'other', keys }] : [];
      const isChanged = JSON.stringify(was) !== JSON.stringify(is);
      const values = this.valuesFor(parameter, keys, [...is, ...(isChanged ? was : []), ...asObject]);
      return { parameter: parameter.after, keys, ...values, isChanged };
    });
  }

  private valuesFor(
    { before, after }: Sides<Parameter>,
    keys: Path,
    ends: readonly End[],
  ): Pick<Expectation, 'types' | 'fillers'> {
    const samples = (kind: 'tested' | 'like'): Value[] => ends.flatMap((end) => (end.kind === kind ? end.sample : []));
    const written = after.form === 'rest' ? [] : [after.type, before.type].filter((type) => type !== '');
    const declared = written
      .map((type) =>
        keys.reduce<string | undefined>((outer, key) => outer && this.declared.typeOfField(outer, key), type),
      )
      .filter((type) => type !== undefined);

    // A declared type outranks what the code does. Where it changed, only what both versions allow counts.
    const [allowed, ...others] = declared.filter((type) => !isOpen(type)).map((type) => this.declared.samplesOf(type));
    if (allowed) {
      const types = allowed.filter((one) => others.every((other) => other.map(typeOf).includes(typeOf(one))));
      const defaults = samples('like').filter(
        (one) => types.map(typeOf).includes(typeOf(one)) && one.kind !== 'string',
      );
      return { types, fillers: [...defaults, ...types] };
    }

    // Typed code tests for `null` out of caution, also where its types rule that out.
    const types = samples('tested').filter((one) => written.every(isOpen) || !NOTHING.has(typeOf(one)));
    const isOwnState = keys.length > 0 && ends.some(({ kind }) => kind === 'replaced');
    if (isOwnState || keys.includes(ANY_KEY)) return { types: isOwnState ? [] : types, fillers: [] };
    const isFlag = ends.length > 0 && ends.every(({ kind }) => kind === 'asked');
    return { types, fillers: isFlag ? [TRUE] : [...withoutPrintedNumbers(samples('like')), ...types] };
  }
}

/** A number may be handled as text, as when it is printed. Text is not handled as a number. */
function withoutPrintedNumbers(samples: readonly Value[]): readonly Value[] {
  const numbers = samples.filter(({ kind }) => kind === 'number');
  return numbers.length > 0 ? numbers : samples;
}
