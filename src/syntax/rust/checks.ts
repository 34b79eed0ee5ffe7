import {
  type Assertion,
  assertion,
  condition,
  equality,
  helperAssertion,
  pattern,
  type Read,
} from '../kit/assertions.ts';
import { type CheckRules, localIn } from '../kit/checks.ts';
import { splitAt } from '../kit/expressions.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { joinTokens } from '../kit/tokens.ts';
import { descendants } from '../kit/walk.ts';
import type { Tokens } from '../types.ts';
import { calleeOf, type RustItem, tokensOf } from './items.ts';

const FAILS = /^(panic|unreachable)$/;

export function checkRules(helpers: readonly RustItem[]): CheckRules {
  const functions = new Set(helpers.filter(({ node }) => node.is('function_item')).map(({ name }) => name));
  return {
    assertionsOf,
    callsOwnHelper: (node) => functions.has(calleeOf(node)),
    localOf(statement) {
      const isFixed = statement.type === 'let_declaration' && !statement.childOfType('mutable_specifier');
      return isFixed ? localIn(statement, 'pattern', 'value') : undefined;
    },
    isGuarded: (node) => isBranch(node) && !othersFail(node),
    mayReturn(statement) {
      const own = descendants(statement, (node) => node.is('closure_expression', 'function_item'));
      // Returning an `Err` fails the test, so it hides no check.
      return own.some(({ type, text }) => type === 'return_expression' && !text.includes('Err('));
    },
  };
}

/** The assertions of a macro such as `assert_eq!`, from its name and the tokens between its brackets. */
export function macroAssertions(name: string, tokens: Tokens): Assertion[] {
  const args = splitAt(tokens, ',');
  const [first = [], second = []] = args;
  const kind = name.replace(/^(debug|prop)_/, '');
  if (kind === 'assert' || kind === 'ensure') return condition(first, true);
  if (/^assert_(\w+_)?(eq|ne)$/.test(kind)) return [equality(first, second, kind.endsWith('eq'))];
  if (kind === 'assert_matches') return [pattern(tokens, true)];
  if (/^assert_(\w+_)?snapshot$/.test(kind)) return [assertion(first, 'snapshot', 'exact', joinTokens(args.slice(1)))];
  return helperAssertion(name, args);
}

function assertionsOf(node: SyntaxNode, read: Read): Assertion[] {
  if (node.type === 'macro_invocation') {
    const name = calleeOf(node);
    if (FAILS.test(name)) return [];
    return macroAssertions(name, read(node.childOfType('token_tree')).slice(1, -1));
  }
  if (node.type === 'match_expression') {
    const arms = node.partsOf('body');
    const passing = arms.filter((arm) => !fails(arm.child('value')));
    const patterns = joinTokens(passing.map((arm) => tokensOf(arm.child('pattern'))));
    return passing.length < arms.length ? [assertion(read(node.child('value')), 'matches', 'partial', patterns)] : [];
  }
  if (node.type === 'if_expression' && fails(node.child('consequence')))
    return condition(read(node.child('condition')), false);
  if (node.type !== 'call_expression') return [];
  const [callee, args] = [node.child('function'), node.partsOf('arguments')];
  const method = callee?.child('field')?.text ?? '';
  if (['unwrap_err', 'expect_err'].includes(method))
    return [assertion(read(callee?.child('value')), 'is_err', 'partial')];
  // As `assert_cmd` and `expect_test` check.
  if (method.startsWith('assert')) return helperAssertion(method, [callee?.child('value'), ...args].map(read));
  return helperAssertion(calleeOf(node), /^(assert|check|verify|expect)/.test(calleeOf(node)) ? args.map(read) : []);
}

function isBranch({ type, field, parent }: SyntaxNode): boolean {
  return (
    type === 'match_arm' || type === 'else_clause' || (field === 'consequence' && parent?.type === 'if_expression')
  );
}

/** Every other way through the `match` or the `if` fails the test. */
function othersFail(branch: SyntaxNode): boolean {
  const others = branch.parent?.children.filter((node) => node !== branch && isBranch(node)) ?? [];
  return others.length > 0 && others.every((node) => fails(node.child('value') ?? node));
}

function fails(code: SyntaxNode | undefined): boolean {
  let last = code;
  while (last && last.is('block', 'else_clause', 'expression_statement')) last = last.parts.at(-1);
  return FAILS.test(calleeOf(last));
}
