import {
  type Assertion,
  assertion,
  bound,
  condition,
  equality,
  helperAssertion,
  type Read,
} from '../kit/assertions.ts';
import { closeTo } from '../kit/comparison.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { type Comparison, numberIn } from '../kit/ranges.ts';
import { joinTokens } from '../kit/tokens.ts';
import { enclosing } from '../kit/walk.ts';
import { calleeOf, nameOf } from './tokens.ts';

/** The macros of GoogleTest, Catch2 and doctest, and C's own. */
const MACRO = /^(?:EXPECT|ASSERT|REQUIRE|CHECK|assert)(?:_([A-Z_]+))?$/;
const FAILS = /\b(return\s+|exit\s*\(\s*)(-?[1-9]|EXIT_FAILURE)\w*\)?;\s*\}?$/;
const BOUNDS: Readonly<Record<string, Comparison>> = { LT: '<', LE: '<=', GT: '>', GE: '>=' };

export function assertionsOf(node: SyntaxNode, read: Read): Assertion[] {
  if (node.type === 'return_statement' || node.type === 'if_statement') return exitAssertions(node, read);
  const name = calleeOf(node);
  if (name === undefined || !/^(assert|check|verify|expect|ensure|require)/i.test(name)) return [];
  const args = node.partsOf('arguments').map(read);
  const [macro, kind = 'TRUE'] = MACRO.exec(name) ?? [];
  const uncapitalized = name.replace(/^./, (letter) => letter.toLowerCase());
  if (macro === undefined) return helperAssertion(uncapitalized, args);

  const [first = [], second = [], third] = args;
  const limit = BOUNDS[kind];
  if (limit) return [bound(first, limit, second)];
  if (kind === 'TRUE' || kind === 'FALSE') return condition(first, kind === 'TRUE');
  if (/^(STR|FLOAT_|DOUBLE_)?(EQ|NE)$/.test(kind)) return [equality(first, second, kind.endsWith('EQ'))];
  if (kind === 'NEAR') return [closeTo(first, second, numberIn(third) ?? 0)];
  return [assertion(first, kind, 'partial', joinTokens(args.slice(1)))];
}

/** A plain program passes where its `main` returns 0. */
function exitAssertions(statement: SyntaxNode, read: Read): Assertion[] {
  const owner = enclosing(statement, (one) => one.is('function_definition', 'lambda_expression'));
  const [value] = statement.parts;
  if (!owner || !value || nameOf(owner) !== 'main') return [];
  if (statement.type === 'if_statement')
    return FAILS.test(statement.textOf('consequence')) ? condition(read(value), false) : [];
  const isSuccess = (code: SyntaxNode | undefined): boolean => ['0', 'EXIT_SUCCESS'].includes(code?.text ?? '');
  if (value.type === 'conditional_expression')
    return condition(read(value.child('condition')), isSuccess(value.child('consequence')));
  return /^(-?\d+|EXIT_\w+)$/.test(value.text) ? [] : condition(read(value), false);
}
