import type { Tokens } from '../types.ts';
import { type Assertion, assertion, type Operator, type Read, relation } from './assertions.ts';
import type { SyntaxNode } from './node.ts';
import { numberIn } from './ranges.ts';
import { sameTokens } from './tokens.ts';

/** As `relation`, for operands that are nodes. */
export function comparison(
  [left, right]: readonly (SyntaxNode | undefined)[],
  operator: Operator,
  holds: boolean,
  read: Read,
): Assertion {
  const [one, other] = [read(left), read(right)];
  const asksEqual = operator === (holds ? '==' : '!=');
  // In `before = size(); add(); assert size() == before` both sides read `size()`, yet the check can fail.
  const isRepeated = asksEqual && sameTokens(one, other) && one.includes('(') && left?.text !== right?.text;
  return isRepeated ? assertion(one, 'equals', 'exact', other) : relation(one, operator, other, holds);
}

/** The assertions made by requiring that `a and b`, or `a or b`, be `holds`. `whole` is the tokens of all of it. */
export function connective(isAnd: boolean, holds: boolean, parts: readonly Assertion[][], whole: Tokens): Assertion[] {
  if (isAnd === holds) return parts.flat();
  const cannotFail = parts.some((assertions) => assertions.every(({ strength }) => strength === 'none'));
  return [assertion(whole, holds ? 'either' : 'not.both', cannotFail ? 'none' : 'partial')];
}

/** A number is within `margin` of another. */
export function closeTo(subject: Tokens, wanted: Tokens, margin: number): Assertion {
  const centre = numberIn(wanted) ?? 0;
  const expected = [...wanted, ',', String(margin)];
  return { ...assertion(subject, 'closeTo', 'partial', expected), range: [centre - margin, centre + margin] };
}
