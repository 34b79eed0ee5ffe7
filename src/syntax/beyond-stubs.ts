import { type FileDiff, isCode } from './declaration-diff.ts';
import { isAllLiterals, splitAt } from './kit/expressions.ts';
import { isWord, sameTokens, startsWith } from './kit/tokens.ts';
import type { Declaration, Tokens } from './types.ts';

const TYPE = /^([A-Z][a-z]\w*|int|long|double|float|bool(ean)?|char|string)$/;
/** Rust's `Kind::Book => todo!()`. */
const STUB_ARM = /(?:\w+ :: )+\w+ (?:[({] [\w ,.]* [)}] )?=> (?:todo|unimplemented) ! \( (?:"[^"]*" )?\)/g;

/** The changes to a file that a red may not make. */
export function beyondStubs(diff: FileDiff): Declaration[] {
  const { kept, hidden, reordered } = diff;
  const gone = diff.gone.filter((earlier) => !diff.added.some((later) => onlyPrepares(later, earlier)));
  const added = diff.added.filter((later) => !diff.gone.some((earlier) => onlyPrepares(later, earlier)));
  const worked = gone.filter((earlier) => (isCode(earlier) ? earlier.stub !== 'throws' : wasInUse(earlier, diff)));
  const listed = added.filter((later) => {
    const doesWork = isCode(later) && (!later.stub || kept.some((other) => shadows(later, other)));
    return doesWork || worked.some((earlier) => replaces(later, earlier));
  });
  return [
    ...listed,
    ...worked.filter((earlier) => !listed.some((later) => replaces(later, earlier))),
    ...hidden,
    ...reordered.filter(({ kind }) => kind === 'statement').slice(0, 1),
  ];
}

function replaces(later: Declaration, earlier: Declaration): boolean {
  if (later.name === '' || later.name !== earlier.name || isCode(later) !== isCode(earlier)) return false;
  return isCode(later) || later.exported === earlier.exported;
}

/** An edit to a working function that only lets a new test compile or load. */
function onlyPrepares(later: Declaration, earlier: Declaration): boolean {
  if (later.kind !== 'function' || later.name !== earlier.name || later.exported !== earlier.exported) return false;
  return onlyGainsParameters(later, earlier) || onlyGainsStubs(later, earlier) || onlyGainsArms(later, earlier);
}

/** A `match` with no catch-all gains the arms that a new variant needs, and each is a stub. */
function onlyGainsArms(later: Declaration, earlier: Declaration): boolean {
  const bare = (code: string): string => code.replaceAll(/[ ,]/g, '');
  const [was, is] = [earlier.tokens.join(' '), later.tokens.join(' ')];
  return !was.includes(' _ =>') && was !== is && bare(is.replaceAll(STUB_ARM, '')) === bare(was);
}

/** A factory such as `createCart` gains a new method that is a stub, and nothing else changes. */
function onlyGainsStubs(later: Declaration, earlier: Declaration): boolean {
  const gained = later.innerStubs?.filter(({ name }) => !earlier.tokens.includes(name)) ?? [];
  const without = (tokens: Tokens, part: Tokens): Tokens => {
    const at = tokens.findIndex((_, index) => startsWith(tokens, part, index));
    return at < 0 ? tokens : tokens.toSpliced(at, part.length);
  };
  const rest = gained.flatMap(({ name, tokens }) => [tokens, [name, ':', name]]).reduce(without, later.tokens);
  const bare = (tokens: Tokens): Tokens => tokens.filter((token) => token !== ',');
  return gained.length > 0 && sameTokens(bare(rest), bare(earlier.tokens));
}

/** A function declares further parameters, and does nothing with them yet: a typed test needs that to compile. */
function onlyGainsParameters(later: Declaration, earlier: Declaration): boolean {
  const end = earlier.tokens.indexOf(')');
  const gained = later.tokens.slice(end, end + later.tokens.length - earlier.tokens.length);
  const isNew = (name: string): boolean => isWord(name) && !earlier.tokens.includes(name);
  const startsParameter = gained[0] === ',' || earlier.tokens[end - 1] === '(';
  if (gained.length === 0 || !startsParameter) return false;
  const areUnused = splitAt(gained, ',').every((parameter) => namesIn(parameter).every(isNew));
  return areUnused && startsWith(later.tokens, earlier.tokens.toSpliced(end, 0, ...gained));
}

/** The tokens of a parameter, less its type and a default that is a literal. */
function namesIn(parameter: Tokens): Tokens {
  const sign = parameter.findIndex((token) => token === '=' || token === '\\\\');
  const declared = sign > 0 && isAllLiterals(parameter.slice(sign + 1)) ? parameter.slice(0, sign) : parameter;
  if (declared[1] === ':' && !declared.includes('=')) return declared.slice(0, 1);
  return declared.length > 1 ? declared.filter((token) => !TYPE.test(token)) : declared;
}

/** A deleted import that remaining code still names, or a deleted export of code that worked. */
function wasInUse({ name, exported }: Declaration, { gone, kept }: FileDiff): boolean {
  if (!exported) return kept.some((other) => other.tokens.includes(name));
  const isNamed = (other: Declaration): boolean => isCode(other) && other.name === name;
  return (
    !kept.some((other) => isNamed(other) && other.exported) &&
    !gone.some((other) => isNamed(other) && other.stub === 'throws')
  );
}

/** A second function with the name and the parameters of a working one. An overload or a setter differs in those. */
function shadows(later: Declaration, earlier: Declaration): boolean {
  const head = ({ tokens }: Declaration): readonly string[] => tokens.slice(0, tokens.indexOf(')'));
  return (
    later.kind === 'function' &&
    later.name === earlier.name &&
    isCode(earlier) &&
    sameTokens(head(later), head(earlier))
  );
}
