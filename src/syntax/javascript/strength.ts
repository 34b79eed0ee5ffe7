import { remember } from '../../system/collections.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { NEGATED, numberIn, type Range, rangeOf } from '../kit/ranges.ts';
import { sameTokens, separated } from '../kit/tokens.ts';
import type { Check, Tokens } from '../types.ts';
import { QUERY } from './assertions.ts';
import { type Meaning, meaningOf } from './matchers.ts';
import { type Assertion, propertyKeys } from './restate.ts';
import type { Script } from './script.ts';
import { isFunction } from './shapes.ts';
import { tokensOf } from './tokens.ts';
import { accessTokens, type Given, resolve, type Value, valueTokens } from './values.ts';

type Graded = Omit<Check, 'line' | 'conditional'>;

type Focus = Required<Pick<Assertion, 'keys' | 'args' | 'negated'>> & { readonly meaning: Meaning };

const LITERAL = /^(?:["\d]|(?:true|false|null|undefined|NaN|Infinity|typeof)$|[^\w$#\p{L}]+$)/u;

/** An assertion as a check: what it is about, and how much it asks. */
export function grade(script: Script, assertion: Assertion, given: Given): Graded {
  const known = new Map<SyntaxNode, Tokens>();
  const read = (node: SyntaxNode | undefined): Tokens =>
    node ? remember(known, node, () => valueTokens(script, { node, given })) : [];
  const matcher = [assertion.awaits, assertion.negated && 'not', assertion.word].filter(Boolean).join('.');
  const { meaning, keys, args, negated } = focus(assertion);
  const literal = (node: SyntaxNode | undefined): boolean =>
    node !== undefined && isLiteral(tokensOf(node), read(node));
  // `assert.equal(5, total)` has its arguments the other way round.
  const swapped =
    meaning.kind === 'equal' && keys.length === 0 && literal(assertion.subject) && args[0] && !literal(args[0]);
  const [actual, wanted] = swapped ? [args[0], [assertion.subject]] : [assertion.subject, args];
  const catches = assertion.subject !== undefined && /throw|reject/i.test(assertion.word);
  const checked = catches ? valueTokens(script, withoutThunk(script, assertion.subject, given)) : read(actual);
  const subject = [...checked, ...accessTokens(keys)];
  // `toBeNull()` has its value in its name.
  const impliedValue = meaning.kind === 'equal' && !swapped ? meaning.value : undefined;
  const values = impliedValue ? [[impliedValue]] : wanted.map(read);
  const check = { subject, matcher, expected: separated(values).flat() };
  if (assertion.strength) return { ...check, strength: assertion.strength };

  const isPlain = keys.length === 0 && !assertion.negated;
  const comparesItself = isPlain && isSameValue(script, assertion.subject, args[0], given);
  const comparesLiterals = literal(assertion.subject) && args.every(literal);
  if (comparesItself || comparesLiterals) return { ...check, strength: 'none' };
  const strength = strengthOf(meaning, negated, check);
  const range = rangeFor(meaning, assertion, values.map(numberIn));
  // A query such as `getByText` throws if it finds nothing, so it has already checked the page.
  const isQuery = strength === 'existence' && subject.some((token) => QUERY.test(token));
  return { ...check, strength: isQuery ? 'partial' : strength, ...(range && { range }) };
}

/** `toHaveLength(2)` and `toHaveProperty('size', 2)` are about a property of the subject, and no more of it. */
function focus({ word, keys = [], args, negated, strength }: Assertion): Focus {
  const meaning: Meaning = strength ? { kind: 'part' } : meaningOf(word);
  if (negated && ['toHaveBeenCalled', 'toBeCalled', 'called'].includes(word)) {
    return { meaning: { kind: 'equal', value: '0' }, keys: [...keys, 'callCount'], args, negated: false };
  }
  if (meaning.kind === 'equal' && meaning.of) return { meaning, keys: [...keys, meaning.of], args, negated };
  const path = meaning.kind === 'property' && !negated ? propertyKeys(args[0]) : undefined;
  if (!path) return { meaning, keys, args, negated };
  return {
    meaning: { kind: args.length > 1 ? 'equal' : 'defined' },
    keys: [...keys, ...path],
    args: args.slice(1, 2),
    negated,
  };
}

function strengthOf(
  meaning: Meaning,
  negated: boolean,
  { subject, expected }: Pick<Check, 'subject' | 'expected'>,
): Check['strength'] {
  switch (meaning.kind) {
    case 'equal':
      if (subject[0] === 'typeof') return 'existence';
      if (negated) return ['null', 'undefined'].includes(expected.join(' ')) ? 'existence' : 'partial';
      return equalityStrength(meaning.of, expected);
    case 'defined':
      return negated ? 'exact' : 'existence';
    case 'truthy':
    case 'falsy':
      return negated === (meaning.kind === 'falsy') ? 'existence' : 'partial';
    case 'type':
    case 'count':
      return 'existence';
    default:
      return 'partial';
  }
}

/** An asymmetric matcher, such as `expect.any(Number)`, lets many values through. */
function equalityStrength(aspect: string | undefined, expected: Tokens): Check['strength'] {
  const loose = expected.findIndex(
    (token, index) => (token === 'expect' || token === 'jasmine') && expected[index + 1] === '.',
  );
  if (loose < 0) return aspect && /^\/./.test(expected[0] ?? '') ? 'partial' : 'exact';
  return loose === 0 && !aspect && ['any', 'anything'].includes(expected[2] ?? '') ? 'existence' : 'partial';
}

function rangeFor(
  meaning: Meaning,
  { word, negated, args }: Assertion,
  [first, second]: (number | undefined)[],
): Range | undefined {
  if (meaning.kind === 'count') return [first ?? 1, Infinity];
  if (first === undefined) return undefined;
  if (meaning.kind === 'bound') return rangeOf(negated ? NEGATED[meaning.comparison] : meaning.comparison, first);
  if (negated || (args.length > 1 && second === undefined)) return undefined;
  if (meaning.kind === 'within') return [first, second ?? first];
  if (meaning.kind !== 'close') return undefined;
  // Jest counts digits, and Chai takes the distance itself.
  const distance = word === 'toBeCloseTo' ? 10 ** -(second ?? 2) / 2 : (second ?? 0);
  return [first - distance, first + distance];
}

/** A named array or object may have been changed since it was written, so it is no literal. */
function isLiteral(written: Tokens, value: Tokens): boolean {
  const isPlain = (tokens: Tokens): boolean =>
    tokens.every((token, index) => LITERAL.test(token) || tokens[index + 1] === ':');
  return isPlain(written) || (isPlain(value) && !value.includes('[') && !value.includes('{'));
}

/** `() => pay(cart)` only delays `pay(cart)` so that `toThrow` can catch its error. */
function withoutThunk(script: Script, node: SyntaxNode, given: Given): Value {
  const thunk = resolve(script, { node, given });
  const body = isFunction(thunk.node) ? thunk.node.child('body') : undefined;
  const statements = body?.type === 'statement_block' ? body.parts : undefined;
  if (statements && statements.length !== 1) return { node, given };
  const only = statements ? statements[0]?.parts[0] : body;
  return only ? { node: only, given: thunk.given } : { node, given };
}

/** After `const same = cart`, both names are one value. After `const before = cart.total` they may come to differ. */
function isSameValue(
  script: Script,
  subject: SyntaxNode | undefined,
  expected: SyntaxNode | undefined,
  given: Given,
): boolean {
  if (!subject || !expected) return false;
  if (sameTokens(tokensOf(subject), tokensOf(expected))) return true;
  const [one, other] = [resolve(script, { node: subject, given }), resolve(script, { node: expected, given })];
  return one.node === other.node && sameTokens(one.suffix ?? [], other.suffix ?? []);
}
