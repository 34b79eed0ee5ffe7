import type { Declaration, Tokens } from '../../syntax/types.ts';
import { sameTokens } from '../../syntax/kit/tokens.ts';
import type { Edits } from '../edits.ts';
import type { IndirectChange } from './types.ts';

/** `@app.get("/")`, `@receiver(sale)` or `@register`, and not one that only wraps or describes. */
const REGISTERS =
  /@ (?:[\w. ]*(?:regist|route|receiver)\w*|(?!functools|dataclasses|attrs?|typing|pytest)\w+ \. \w+ \()/;

/** Whether a decorator hands a Python function to other code. */
export function isRegistered(declaration: Declaration): boolean {
  return REGISTERS.test(decoratorsOf(declaration).join(' '));
}

/** A framework calls what its decorator was given, and acts on its arguments. A call by name shows neither. */
export function changedDecorators({ source }: Edits): IndirectChange[] {
  return source.diffs.flatMap(({ path: file, gone, added }) =>
    gone.filter(isRegistered).flatMap((earlier) => {
      const code = added.find(({ name }) => name === earlier.name);
      const were = decoratorsOf(earlier).map((token) => source.renamed.get(token) ?? token);
      if (!code || [were, decoratorsOf(earlier)].some((one) => sameTokens(one, decoratorsOf(code)))) return [];
      return { file, code, reason: `it changes the decorators of \`${code.name}\`, which a framework acts on` };
    }),
  );
}

function decoratorsOf({ tokens }: Declaration): Tokens {
  const end = tokens[0] === '@' ? tokens.findIndex((token) => token === 'async' || token === 'def') : -1;
  return end < 0 ? [] : tokens.slice(0, end);
}
