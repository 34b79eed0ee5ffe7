import { includesRun, isWord } from './kit/tokens.ts';
import { parameterPlaces } from './parameters.ts';
import type { Tokens } from './types.ts';

const DECLARES = new Set(['const', 'let', 'var', 'val', 'mut', 'for', 'as']);
const ASSIGNS = new Set(['=', ':=']);
const MEMBER_OF = new Set(['.', '?.', '::', '->']);

/**
 * The tokens of a function, with each parameter and local variable replaced by a number: `$0`, `$1`.
 * Two functions that differ only in those names then have the same tokens. `outer` holds the file's own names.
 */
export function withNumberedLocals(tokens: Tokens, outer: ReadonlySet<string>): Tokens {
  // Python's `locals()` shows the names to other code.
  if (includesRun(tokens, ['locals', '(', ')'])) return tokens;
  const parameters = parameterPlaces(tokens);
  const numbers = new Map<string, number>();
  const seen = new Set(outer);
  return tokens.map((token, at) => {
    if (!isWord(token) || isLabel(tokens, at, parameters)) return token;
    // In Rust `let _ = lock()` drops the value at once, and `let _guard = lock()` keeps it.
    if (token === '_' && tokens[at - 1] === 'let') return token;
    const isBinding = parameters.has(at) || DECLARES.has(tokens[at - 1] ?? '') || ASSIGNS.has(tokens[at + 1] ?? '');
    // A name that is used before it is bound belongs to something else.
    if (isBinding && !seen.has(token)) numbers.set(token, numbers.size);
    seen.add(token);
    return numbers.has(token) ? `$${numbers.get(token)}` : token;
  });
}

/** A property, a key or the name of an argument. Others see it, so it cannot be renamed freely. */
export function isLabel(tokens: Tokens, at: number, parameters: ReadonlySet<number> = new Set()): boolean {
  const [previous = '', next] = [tokens[at - 1], tokens[at + 1]];
  if (MEMBER_OF.has(previous)) return true;
  if (parameters.has(at) || !['{', '(', ','].includes(previous)) return false;
  return next === ':' || (next === '=' && previous !== '{');
}
