import { type FileDiff, ownerName, ownName } from '../../syntax/declaration-diff.ts';
import { parameterNames } from '../../syntax/parameters.ts';

/** A parameter of a Python function that took another name. Callers may pass it by that name. */
export interface RenamedParameter {
  readonly file: string;
  /** What callers call: the function, or the class of an `__init__`. */
  readonly callee: string;
  readonly isMethod: boolean;
  readonly old: string;
  readonly now: string;
}

export function renamedParameters(diffs: readonly FileDiff[]): RenamedParameter[] {
  const python = diffs.filter(({ path }) => path.endsWith('.py'));
  return python.flatMap(({ path: file, gone, added }) =>
    gone.flatMap(({ name, tokens }) => {
      const later = added.find((one) => one.kind === 'function' && one.name === name);
      const [were, are] = [parameterNames(tokens), parameterNames(later?.tokens ?? [])];
      // A parameter that comes or goes is a new signature, and no rename.
      if (were.length !== are.length) return [];
      const called = name.replace(/\.__init__$/, '');
      const about = { file, callee: ownName(called), isMethod: ownerName(called) !== '' };
      return were.flatMap((old, at) => (are.includes(old) ? [] : { ...about, old, now: are[at] ?? '' }));
    }),
  );
}
