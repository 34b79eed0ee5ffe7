import type { Check, Tokens } from '../types.ts';
import { isAllLiterals, lastCall, outerIndexes, splitAt } from './expressions.ts';
import type { SyntaxNode } from './node.ts';
import { type Comparison, NEGATED, numberIn, rangeOf } from './ranges.ts';
import { joinTokens, sameTokens } from './tokens.ts';

/** What a check asks of a value. A `Check` adds where it stands, and whether it is sure to run. */
export type Assertion = Omit<Check, 'line' | 'conditional'>;

/** Gives the tokens of a part of a check, with local constants replaced. */
export type Read = (part: SyntaxNode | undefined) => Tokens;

export type Operator = '==' | '!=' | Comparison;

const MIRRORED = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const;
const PRESENT = /^(is_some|is_ok|isPresent)$/;
const ABSENT = /^(is_none|is_empty|isEmpty)$/;
const PARTIAL = /^(is_err|contains\w*|starts_?with|ends_?with|matches|is_match|any|anyMatch)$/i;

/** One about a literal, such as `assert(true)`, cannot fail, and gets the strength `none`. */
export function assertion(
  subject: Tokens,
  matcher: string,
  strength: Assertion['strength'],
  expected: Tokens = [],
): Assertion {
  return { subject, matcher, expected, strength: isAllLiterals(subject) && subject.length > 0 ? 'none' : strength };
}

/** Two values are equal, or differ. Either may come first. */
export function equality(actual: Tokens, wanted: Tokens, holds: boolean): Assertion {
  const [subject, expected] = isAllLiterals(actual) ? [wanted, actual] : [actual, wanted];
  if (holds) return assertion(subject, 'equals', sameTokens(subject, expected) ? 'none' : 'exact', expected);
  return ['null', 'None'].includes(expected.join(''))
    ? assertion(subject, 'exists', 'existence')
    : assertion(subject, 'not.equals', 'partial', expected);
}

export function bound(subject: Tokens, comparison: Comparison, limit: Tokens): Assertion {
  if (isAllLiterals(subject) && !isAllLiterals(limit)) return bound(limit, MIRRORED[comparison], subject);
  const number = numberIn(limit);
  return {
    ...assertion(subject, comparison, 'partial', limit),
    ...(number !== undefined && { range: rangeOf(comparison, number) }),
  };
}

/** The assertion made by requiring that `left operator right` be `holds`. */
export function relation(left: Tokens, operator: Operator, right: Tokens, holds: boolean): Assertion {
  if (operator === '==' || operator === '!=') return equality(left, right, holds === (operator === '=='));
  return bound(left, holds ? operator : NEGATED[operator], right);
}

/** The assertions made by requiring that a boolean expression be `holds`. `a == 1 && b == 2` makes two. */
export function condition(tokens: Tokens, holds: boolean): Assertion[] {
  const outer = outerIndexes(tokens);
  if (outer.length === 0 && tokens[0] === '(') return condition(tokens.slice(1, -1), holds);
  const alternatives = splitAt(tokens, '||');
  const isAnd = alternatives.length <= 1;
  const parts = isAnd ? splitAt(tokens, '&&') : alternatives;
  if (parts.length > 1) {
    // A true `a && b`, or a false `a || b`, settles each side.
    if (holds === isAnd) return parts.flatMap((part) => condition(part, holds));
    const cannotFail = parts.some((part) => part.join('') === String(holds));
    return [assertion(tokens, holds ? 'either' : 'not.both', cannotFail ? 'none' : 'partial')];
  }

  const at = outer.find((index) => /^([=!]=|[<>]=?|instanceof)$/.test(tokens[index] ?? ''));
  if (at === undefined) return tokens[0] === '!' ? condition(tokens.slice(1), !holds) : [predicate(tokens, holds)];
  const [left, operator = '', right] = [tokens.slice(0, at), tokens[at], tokens.slice(at + 1)];
  if (operator === 'instanceof') return [assertion(left, holds ? 'instanceOf' : 'not.instanceOf', 'existence', right)];
  return [relation(left, operator as Operator, right, holds)];
}

function predicate(tokens: Tokens, holds: boolean): Assertion {
  const not = holds ? '' : 'not.';
  if (tokens[0] === 'matches' && tokens[1] === '!') return pattern(tokens.slice(3, -1), holds);
  const { receiver = [], name = '', args = [] } = lastCall(tokens) ?? {};
  if (name === 'equals' || name === 'eq') return equality(receiver, args, holds);
  if (name === 'is_ok' && !holds) return assertion(receiver, 'is_err', 'partial');
  if (PRESENT.test(name) || ABSENT.test(name)) {
    if (PRESENT.test(name) === holds) return assertion(receiver, 'exists', 'existence');
    return assertion(receiver, 'equals', 'exact', /_(none|some)/.test(name) ? ['None'] : ['[', ']']);
  }
  if (PARTIAL.test(name)) return assertion(receiver, `${not}${name}`, 'partial', args);
  return equality(tokens, [String(holds)], true);
}

/** The arguments of Rust's `matches!`. */
export function pattern(args: Tokens, holds: boolean): Assertion {
  const [subject = [], expected = []] = splitAt(args, ',');
  if (holds && ['Some(_)', 'Some(..)', 'Ok(_)', 'Ok(..)'].includes(expected.join('')))
    return assertion(subject, 'exists', 'existence');
  const isOpen = !holds || expected.some((token) => ['_', '..', '..=', '|', 'if'].includes(token));
  const matcher = holds ? 'matches' : 'not.matches';
  if (expected.join('') === '_') return assertion(subject, matcher, 'none', expected);
  return assertion(subject, matcher, isOpen ? 'partial' : 'exact', expected);
}

/** A call of a helper from another file, such as `assertValid(cart)`. Only its name says that it checks anything. */
export function helperAssertion(name: string, [subject = [], ...others]: readonly Tokens[]): Assertion[] {
  if (!/^(assert|check|verify|expect|ensure)(?![a-z])/.test(name)) return [];
  return [{ subject, matcher: name, expected: joinTokens(others), strength: 'helper' }];
}
