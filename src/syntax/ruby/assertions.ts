import {
  type Assertion,
  assertion,
  equality,
  helperAssertion,
  type Operator,
  type Read,
  relation,
} from '../kit/assertions.ts';
import type { SyntaxNode } from '../kit/node.ts';
import type { Tokens } from '../types.ts';
import { argumentsOf, calleeOf } from './tokens.ts';

const EXACT = /^(eq|eql|equal|be|contain_exactly|match_array)$/;
const EXISTENCE = /^(be_truthy|be_an?|be_(an?_)?(kind|instance)_of|respond_to|be_present)$/;

export function assertionsOf(node: SyntaxNode, read: Read): Assertion[] {
  if (node.type !== 'call') return [];
  const [method = '', receiver, args] = [node.child('method')?.text, node.child('receiver'), argumentsOf(node)];
  const followsExpect = receiver !== undefined && /^(expect\w*|is_expected)$/.test(calleeOf(receiver) ?? '');
  const isExpectation = followsExpect && ['to', 'not_to', 'to_not'].includes(method);
  if (!isExpectation && !['should', 'should_not'].includes(method)) {
    const name = calleeOf(node) ?? '';
    return ['expect', 'expect_any_instance_of'].includes(name) ? [] : helperAssertion(name, args.map(read));
  }
  const actual = isExpectation ? (argumentsOf(receiver)[0] ?? receiver.child('block')) : receiver;
  return matcherAssertions(actual ? read(actual) : ['subject'], args[0], !method.includes('not'), read);
}

function matcherAssertions(subject: Tokens, matcher: SyntaxNode | undefined, holds: boolean, read: Read): Assertion[] {
  if (!matcher) return [];
  const operator = matcher.textOf('operator');
  if (matcher.type === 'binary' && /^([<>]=?|==)$/.test(operator)) {
    return [relation(subject, operator as Operator, read(matcher.child('right')), holds)];
  }
  const [name = '', [first]] = [calleeOf(matcher), argumentsOf(matcher)];
  const not = holds ? '' : 'not.';
  if (name === 'be_nil') return [equality(subject, ['null'], holds)];
  if (EXACT.test(name) && first && argumentsOf(matcher).length === 1) return [equality(subject, read(first), holds)];
  if (EXISTENCE.test(name) || (name === 'be' && !first))
    return [assertion(subject, not + name, 'existence', read(first))];
  // A chain such as `change { … }.by(1)` is named for its first link.
  const [head = '', ...rest] = read(matcher);
  return [assertion(subject, not + head, holds && EXACT.test(head) ? 'exact' : 'partial', rest)];
}
