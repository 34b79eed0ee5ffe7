import { isWord } from '../syntax/kit/tokens.ts';
import type { Declaration, Tokens } from '../syntax/types.ts';
import { interleaved, subtract, unique } from '../system/collections.ts';
import type { Change, Definition } from './change.ts';
import type { Literals } from './domain.ts';
import { piecesOfPattern, samplesOfPattern } from './patterns.ts';
import { numbersIn } from './products.ts';
import type { SourceFile } from './source.ts';

const LONGEST = 40;
const NEARBY_TOKENS = 30;
const WALKS_KEYS = /\. (?:entries|items|keys|values) \(|for \( (?:const|let|var) \S+ in /;
const MOST_OTHER_SAMPLES = 24;
/** Code that comes to tell an object's own keys from inherited ones is meant to get the inherited ones. */
const OWN_KEYS = new Set(['hasOwn', 'hasOwnProperty', 'create', 'getPrototypeOf']);
const INHERITED_KEYS = ['constructor', '__proto__'];
const ROUNDINGS = new Set(['ceil', 'floor', 'round', 'trunc']);

/** The constants of both versions: first those that only one has, then the others, the nearest to the change first. */
export function literalsOf(change: Change, others: readonly SourceFile[]): Literals {
  const tokensOf = (definitions: readonly Definition[]): Tokens =>
    definitions.flatMap(({ declaration }) =>
      declaration.kind === 'wiring' ? [] : [...declaration.tokens, ...keysOf(declaration)],
    );
  const [later, earlier] = [tokensOf(change.edited), tokensOf(change.outdated)];
  const sources = [...change.after, ...change.before, ...others];
  const rest = sources.flatMap((source) =>
    tokensOf(source.declarations.map((declaration) => ({ source, declaration }))),
  );
  const differing = [...subtract(later, earlier), ...subtract(earlier, later)];
  const tokens = unique([...differing, ...aroundEdit(later, earlier), ...later, ...earlier, ...rest]);
  const written = tokens.filter((token) => /^\d/.test(token)).map(Number);
  const isChangedFile = ({ file }: SourceFile): boolean =>
    change.edited.some(({ source }) => source.file === file) || change.before.some((source) => source.file === file);
  const [now, formerly] = [numbersIn(change.after.filter(isChangedFile)), numbersIn(change.before)];
  const changedNumbers = unique([...now, ...formerly]).filter((one) => now.includes(one) !== formerly.includes(one));
  const changedProducts = changedNumbers.filter((one) => !written.includes(one));
  return {
    numbers: unique([...changedProducts, ...written, ...now]).filter(Number.isFinite),
    changedNumbers,
    strings: usableStrings(tokens),
    changedStrings: [
      ...(differing.some((token) => OWN_KEYS.has(token)) ? INHERITED_KEYS : []),
      ...usableStrings(differing),
    ],
    samples: interleaved(unique(differing).map(samplesFor)),
    otherSamples: interleaved(tokensUsedBy(change).map(samplesFor)).slice(0, MOST_OTHER_SAMPLES),
    walksKeys: [later, earlier].every((version) => WALKS_KEYS.test(version.join(' '))),
    constants: others.flatMap(({ declarations }) =>
      declarations.flatMap(({ kind, name }) => (kind === 'constant' && name.includes('.') ? [name] : [])),
    ),
    changesRounding: differing.some((token) => ROUNDINGS.has(token.toLowerCase())),
    choices: sources.flatMap(({ choices }) => choices),
  };
}

/** The keys of a table, as the strings that look them up. */
function keysOf({ kind, tokens }: Declaration): Tokens {
  const isKey = (token: string, at: number): boolean =>
    isWord(token) && tokens[at + 1] === ':' && ['{', ','].includes(tokens[at - 1] ?? '');
  return kind === 'constant' ? tokens.filter(isKey).map((key) => `"${key}"`) : [];
}

/** The tokens on both sides of the first place where two versions differ. A changed declaration may be a whole module. */
function aroundEdit(later: Tokens, earlier: Tokens): Tokens {
  const at = later.findIndex((token, index) => token !== earlier[index]);
  return at < 0 ? [] : later.slice(Math.max(0, at - NEARBY_TOKENS), at + NEARBY_TOKENS);
}

/** The tokens of the changed code, and of the constants that it names. */
function tokensUsedBy({ edited, after }: Change): Tokens {
  const own = edited.flatMap(({ declaration }) => (declaration.kind === 'function' ? declaration.tokens : []));
  const constants = after
    .flatMap(({ declarations }) => declarations)
    .filter(({ kind, name }) => kind === 'constant' && own.includes(name));
  return unique([...own, ...constants.flatMap(({ tokens }) => tokens)]);
}

function usableStrings(tokens: Tokens): string[] {
  return unique(tokens.flatMap(stringsIn)).filter((text) => text !== '' && text.length <= LONGEST);
}

function stringsIn(token: string): string[] {
  const pattern = patternIn(token);
  if (pattern !== undefined) return piecesOfPattern(pattern);
  return token.startsWith('"') ? [unquote(token)] : [];
}

function samplesFor(token: string): string[] {
  const pattern = patternIn(token);
  return pattern === undefined ? [] : samplesOfPattern(pattern);
}

function patternIn(token: string): string | undefined {
  if (token.length > 2 && token.startsWith('/')) return token.slice(1, token.lastIndexOf('/'));
  // Most languages write a regular expression as a string.
  const text = token.startsWith('"') ? unquote(token) : '';
  return /\\[dswb.]|\[.+\]|^\^|\(\?/.test(text) ? text : undefined;
}

function unquote(token: string): string {
  const quoted = token.slice(0, token.lastIndexOf('"') + 1);
  try {
    return JSON.parse(quoted) as string;
  } catch {
    return quoted.slice(1, -1);
  }
}
