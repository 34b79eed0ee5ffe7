import { helperClaim } from '../kit/braces/checks.ts';
import { bound, type Claim, claim, condition, equality } from '../kit/braces/claims.ts';
import { closeTo, type Read } from '../kit/comparison.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { type Comparison, numberIn } from '../kit/ranges.ts';
import { joinTokens } from '../kit/tokens.ts';
import { calleeOf } from './tokens.ts';

/** The macros of GoogleTest, Catch2 and doctest, and C's own. */
const MACRO = /^(?:EXPECT|ASSERT|REQUIRE|CHECK|assert)(?:_([A-Z_]+))?$/;
const BOUNDS: Readonly<Record<string, Comparison>> = { LT: '<', LE: '<=', GT: '>', GE: '>=' };

export function claimsOf(node: SyntaxNode, read: Read): Claim[] {
  const name = calleeOf(node);
  if (name === undefined || !/^(assert|check|verify|expect|ensure|require)/i.test(name)) return [];
  const args = (node.child('arguments')?.parts ?? []).map(read);
  const [macro, kind = 'TRUE'] = MACRO.exec(name) ?? [];
  if (macro === undefined)
    return helperClaim(
      name.replace(/^./, (letter) => letter.toLowerCase()),
      args,
    );

  const [first = [], second = [], third] = args;
  const limit = BOUNDS[kind];
  if (limit) return [bound(first, limit, second)];
  if (kind === 'TRUE' || kind === 'FALSE') return condition(first, kind === 'TRUE');
  if (/^(STR|FLOAT_|DOUBLE_)?(EQ|NE)$/.test(kind)) return [equality(first, second, kind.endsWith('EQ'))];
  if (kind === 'NEAR') return [closeTo(first, second, numberIn(third) ?? 0)];
  return [claim(first, kind, 'partial', joinTokens(args.slice(1)))];
}
