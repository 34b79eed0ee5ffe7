import { startsWith } from '../syntax/kit/tokens.ts';
import { remember } from '../system/collections.ts';
import type { Signature } from './adapter.ts';
import { type Action, type Path, SELF, type Use } from './uses.ts';

/** A value is followed through so many further names and calls. */
const MOST_HOPS = 4;

/** A function, with the place where it is defined. */
export interface Owned extends Signature {
  readonly file: string;
  /** The root that holds it. */
  readonly owner: string;
}

/** What is done in the end with a parameter, or with the part of it that `keys` lead to. */
export type End = Exclude<Action, { kind: 'named' | 'passed' }> & { readonly keys: Path };

/** Follows the parameters of one version's functions through local names, fields and calls. */
export class Follower {
  private readonly functions: readonly Owned[];
  private readonly uses = new Map<Owned, readonly Use[]>();
  private readonly ends = new Map<Owned, Map<string, End[]>>();

  constructor(functions: readonly Owned[]) {
    this.functions = functions;
  }

  endsOf(fn: Owned, parameter: string): End[] {
    return this.follow(fn, [parameter], -1, MOST_HOPS);
  }

  callsItself(fn: Owned): boolean {
    return this.usesIn(fn).some((use) => use.kind === 'passed' && use.callee === fn.name);
  }

  private usesIn(fn: Owned): readonly Use[] {
    return remember(this.uses, fn, () => fn.readUses?.() ?? []);
  }

  /** From the place `from` in the function, until the name holds something else. */
  private follow(fn: Owned, name: Path, from: number, hops: number): End[] {
    const known = remember(this.ends, fn, () => new Map<string, End[]>());
    return remember(known, JSON.stringify([name, from, hops]), () => {
      const all = this.usesIn(fn).filter(({ path, at }) => at > from && startsWith(path, name));
      // `options = options ?? {}` leaves the name with what it held.
      const kept = all.filter((use) => use.kind === 'named' && use.name.join() === use.path.join());
      const uses = all.filter((use) => !kept.some(({ at, path }) => at === use.at && path.join() === use.path.join()));
      const replacements = uses.filter(({ kind, path }) => kind === 'replaced' && path.length === name.length);
      const until = Math.min(...replacements.map(({ at }) => at));
      const ends = uses
        .filter(({ at }) => at < until)
        .flatMap((use) => this.after(use, fn, hops).map((end) => withKeys(use.path.slice(name.length), end)));
      return [...new Map(ends.map((end) => [JSON.stringify(end), end])).values()];
    });
  }

  private after(use: Use, fn: Owned, hops: number): End[] {
    const { path: _path, at, ...action } = use;
    const lost: End[] = [{ kind: 'other', keys: [] }];
    if (action.kind !== 'named' && action.kind !== 'passed') return [{ ...action, keys: [] }];
    if (hops === 0) return lost;
    if (action.kind === 'passed') return this.inCallee(action, fn, hops - 1) ?? lost;
    if (action.name[0] !== SELF) return this.follow(fn, action.name, at, hops - 1);

    // Any method may put another type in a field, so a test of the field's type says nothing of the parameter.
    const methods = this.functions.filter(({ file, owner }) => file === fn.file && owner === fn.owner);
    const ends = methods.flatMap((method) => this.follow(method, action.name, method === fn ? at : -1, hops - 1));
    return ends.filter(({ kind }) => kind !== 'tested');
  }

  private inCallee({ callee, parameter }: Action & { kind: 'passed' }, caller: Owned, hops: number): End[] | undefined {
    const namesakes = this.functions.filter(({ name, owner }) => (name === 'constructor' ? owner : name) === callee);
    const nearby = namesakes.filter(({ file }) => file === caller.file);
    const [fn, ...others] = nearby.length > 0 ? nearby : namesakes;
    const taken = fn?.parameters.find(({ name }, index) => parameter === name || parameter === index);
    if (!fn || !taken || taken.form === 'rest' || others.length > 0) return undefined;

    // A helper such as `isEmpty` may test for types that only its other callers pass.
    const isCall = (use: Use): boolean => use.kind === 'passed' && use.callee === callee && use.parameter === parameter;
    const callers = this.functions.filter((other) => other !== fn && this.usesIn(other).some(isCall));
    const isOwnHelper = callers.length === 1 && this.usesIn(caller).filter(isCall).length === 1;
    return this.follow(fn, [taken.name], -1, hops).filter(({ kind }) => isOwnHelper || kind !== 'tested');
  }
}

function withKeys(keys: Path, end: End): End {
  return { ...end, keys: [...keys, ...end.keys] };
}
