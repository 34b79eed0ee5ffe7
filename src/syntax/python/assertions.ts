import { ownName } from '../declaration-diff.ts';
import { type Assertion, assertion, equality, helperAssertion, type Operator, type Read } from '../kit/assertions.ts';
import { closeTo, comparison, connective } from '../kit/comparison.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { numberIn } from '../kit/ranges.ts';
import { isTooDeep } from '../kit/walk.ts';
import { argumentsOf, calleeOf, keywordOf } from './module.ts';

type Operands = readonly (SyntaxNode | undefined)[];

const RAISES = /^(?:(?:pytest\.)?(?:raises|warns|deprecated_call)|\w+\.assert(?:Raises|Warns|Logs)\w*)$/;
const PARTIAL_CALL = /(?:^|\.)(?:startswith|endswith|match|search|fullmatch|any|issubset|issuperset)$/;
const TYPE_CALL = /^(?:isinstance|issubclass|callable|hasattr)$/;
/** The operator that each of unittest's `assert…` methods stands for. */
const UNITTEST: Record<string, string> = {
  NotEqual: '!=',
  Is: '==',
  IsNot: '!=',
  In: 'in',
  NotIn: 'not in',
  Less: '<',
  LessEqual: '<=',
  Greater: '>',
  GreaterEqual: '>=',
};

/** What a node checks: an `assert`, `pytest.raises`, or a method of unittest or of a mock. */
export function assertionsOf(node: SyntaxNode, read: Read): Assertion[] {
  if (node.type === 'assert_statement') return node.parts[0] ? condition(node.parts[0], true, read) : [];
  if (node.type === 'if_statement' && node.child('consequence')?.parts.some(isFailure)) {
    return condition(node.child('condition') ?? node, false, read);
  }
  if (isFailure(node) && node.parent?.parent?.type !== 'if_statement') return [assertion([], 'raises', 'partial')];
  if (node.type !== 'call') return [];
  const callee = calleeOf(node);
  const name = ownName(callee);
  const args = argumentsOf(node);
  if (RAISES.test(callee)) return [raises(node, name, read)];
  if (/^assert_(?:called|not_|any_|has_|awaited)/.test(name)) {
    const strength = /any_|has_|(?:called|awaited)$/.test(name) ? 'partial' : 'exact';
    const mock = node.child('function')?.child('object');
    return [assertion(read(mock), name, strength, read(node.child('arguments')).slice(1, -1))];
  }
  const known = /^assert[A-Z]/.test(name) ? unittest(node, name.slice('assert'.length), read) : undefined;
  if (known || node.parent?.type !== 'expression_statement') return known ?? [];
  // A bare `check(…)` or `validate(…)` may well be the code under test.
  const isHelper = /^_?assert|^_?(?:check|verify|expect)_/.test(name);
  return isHelper ? helperAssertion(name.replace(/^_/, ''), args.map(read)) : [];
}

/** `pytest.fail(…)`, `self.fail(…)` or `raise AssertionError`. */
function isFailure(statement: SyntaxNode): boolean {
  if (statement.type === 'raise_statement') return statement.text.startsWith('raise AssertionError');
  return statement.is('expression_statement') && ['pytest.fail', 'self.fail'].includes(calleeOf(statement.parts[0]));
}

function condition(node: SyntaxNode, holds: boolean, read: Read): Assertion[] {
  const { type, parts, children } = node;
  if (isTooDeep(node)) return [assertion(read(node), 'assert', 'partial')];
  if (type === 'not_operator' && parts[0]) return condition(parts[0], !holds, read);
  if (type === 'boolean_operator') {
    const sides = parts.map((part) => condition(part, holds, read));
    return connective(node.child('operator')?.text === 'and', holds, sides, read(node));
  }
  if (type === 'comparison_operator') {
    const operators = children.filter(({ named }) => !named).map(({ type: operator }) => operator);
    const links = operators.map((operator, at) => [compare(parts.slice(at, at + 2), operator, holds, read)]);
    return links.length === 1 ? links.flat() : connective(true, holds, links, read(node));
  }
  // A tuple is true whatever it holds: `assert (a == b, "message")`.
  if (type === 'tuple') return [assertion(read(node), 'assert', 'none')];
  const callee = calleeOf(node);
  const [first, second] = argumentsOf(node);
  const not = holds ? '' : 'not.';
  if (TYPE_CALL.test(callee)) return [assertion(read(first), not + callee, 'existence', read(second))];
  if (/\.(?:starts|ends)with$/.test(callee)) {
    const text = node.child('function')?.child('object');
    return [assertion(read(text), not + ownName(callee), 'partial', read(first))];
  }
  if (PARTIAL_CALL.test(callee) || callee === 'all') return [assertion(read(node), `${not}assert`, 'partial')];
  return [holds ? assertion(read(node), 'assert', 'existence') : equality(read(node), ['false'], true)];
}

function compare(operands: Operands, operator: string, holds: boolean, read: Read): Assertion {
  const [left, right] = operands;
  if (operator === 'in' || operator === 'not in') {
    return assertion(read(right), holds === (operator === 'in') ? 'contains' : 'not.contains', 'partial', read(left));
  }
  if (calleeOf(left) === 'type' && left)
    return assertion(read(argumentsOf(left)[0]), 'isinstance', 'existence', read(right));
  const symbol = { is: '==', 'is not': '!=', '<>': '!=' }[operator] ?? operator;
  const approx = operands.find((operand) => /(?:^|\.)approx$/.test(calleeOf(operand)));
  if (approx && holds === (symbol === '==')) {
    const tolerance = (name: string): number => numberIn(read(keywordOf(approx, name))) ?? 0;
    const [wanted] = argumentsOf(approx);
    const margin = tolerance('abs') + tolerance('rel') * Math.abs(numberIn(read(wanted)) ?? 1);
    return near(approx === left ? right : left, wanted, margin, read);
  }
  return comparison(operands, symbol as Operator, holds, read);
}

/** The default tolerance only forgives the rounding of floats, and counts as exact. */
function near(actual: SyntaxNode | undefined, wanted: SyntaxNode | undefined, margin: number, read: Read): Assertion {
  if (margin <= 1e-6) return comparison([actual, wanted], '==', true, read);
  return closeTo(read(actual), read(wanted), margin);
}

function unittest(call: SyntaxNode, method: string, read: Read): Assertion[] | undefined {
  const args = argumentsOf(call);
  const [first, second] = args;
  if (!first) return undefined;
  if (method === 'True' || method === 'False') return condition(first, method === 'True', read);
  if (method === 'IsNone' || method === 'IsNotNone') return [equality(read(first), ['null'], method === 'IsNone')];
  if (method === 'IsInstance') return [assertion(read(first), 'isinstance', 'existence', read(second))];
  if (method === 'AlmostEqual') {
    const places = numberIn(read(keywordOf(call, 'places') ?? args[2])) ?? 7;
    return [near(first, second, numberIn(read(keywordOf(call, 'delta'))) ?? 0.5 * 10 ** -places, read)];
  }
  if (['Regex', 'CountEqual'].includes(method)) return [assertion(read(first), method, 'partial', read(second))];
  const operator = UNITTEST[method] ?? (/^(?:List|Dict|Set|Tuple|Sequence|MultiLine)?Equals?$/.test(method) && '==');
  return operator ? [compare([first, second], operator, true, read)] : undefined;
}

/** The class and the message are two things to ask, so each is part of what is expected. */
function raises(call: SyntaxNode, name: string, read: Read): Assertion {
  const [error, second] = argumentsOf(call);
  const message = keywordOf(call, 'match') ?? (/Regex/.test(name) ? second : undefined);
  const isAny = !error || ['Exception', 'BaseException'].includes(error.text);
  const expected = [...(isAny ? [] : read(error)), ...read(message)];
  const matcher = /raises/i.test(name) ? 'raises' : 'warns';
  return assertion([], matcher, 'partial', expected.length > 0 ? ['[', ...expected, ']'] : []);
}
