import { type Assertion, assertion, equality, type Operator, type Read } from '../kit/assertions.ts';
import { closeTo, comparison, connective } from '../kit/comparison.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { type Comparison, numberIn } from '../kit/ranges.ts';
import { isTooDeep } from '../kit/walk.ts';
import { callIn } from './file.ts';

const ERROR_NAME = /^err(?:or)?(?![a-z])|Err$/;
const ORDERS: Record<string, Comparison> = { Less: '<', LessOrEqual: '<=', Greater: '>', GreaterOrEqual: '>=' };

/** The assertions made by requiring that a boolean expression be `holds`. */
export function condition(node: SyntaxNode, holds: boolean, read: Read): Assertion[] {
  const operator = node.textOf('operator');
  const [left, right] = node.parts;
  if (isTooDeep(node)) return [assertion(read(node), 'holds', 'partial')];
  if (operator === '!' && left) return condition(left, !holds, read);
  if (operator === '&&' || operator === '||') {
    const sides = node.parts.map((part) => condition(part, holds, read));
    return connective(operator === '&&', holds, sides, read(node));
  }
  if (/^(?:[=!]=|[<>]=?)$/.test(operator)) {
    const isEqual = holds === (operator === '==');
    if (right?.type === 'nil' && ERROR_NAME.test(left?.text ?? '')) return [errorAssertion(left, !isEqual, read)];
    // `(err != nil) != wantErr` is a check of `err`.
    const subject = left?.child('right')?.type === 'nil' ? left.child('left') : left;
    return [comparison([subject, right], operator as Operator, holds, read)];
  }
  const { receiver = '', name = '', args = [] } = callIn(node) ?? {};
  if (['Equal', 'DeepEqual'].includes(name) || (receiver === 'errors' && name === 'Is')) {
    const operands = args.length === 1 ? [node.child('function')?.child('operand'), ...args] : args;
    return [comparison(operands, '==', holds, read)];
  }
  if (/^(?:Contains|HasPrefix|HasSuffix|Match|As$)/.test(name) && args.length === 2) {
    return [assertion(read(args[0]), holds ? name : `not.${name}`, 'partial', read(args[1]))];
  }
  return [equality(read(node), [String(holds)], true)];
}

/** What one of testify's assertions checks. `args` are those after `t`. */
export function testify(method: string, args: readonly SyntaxNode[], read: Read): Assertion[] {
  const name = method.replace(/f$/, '');
  const [first, second, third] = args;
  const holds = !/^No[tA-Z]/.test(name);
  const kind = name.replace(/^Not?(?=[A-Z])/, '');
  if (!first) return [];
  if (kind === 'True' || kind === 'False') return condition(first, kind === 'True', read);
  if (kind === 'Error' || (kind === 'Nil' && ERROR_NAME.test(first.text)))
    return [errorAssertion(first, holds === (kind === 'Error'), read)];
  if (kind === 'Nil') return [equality(read(first), ['null'], holds)];
  if (['Equal', 'EqualValues', 'Exactly', 'Same', 'JSONEq', 'YAMLEq'].includes(kind))
    return [comparison([second, first], '==', holds, read)];
  if (['EqualError', 'ErrorIs'].includes(kind)) return [comparison([first, second], '==', holds, read)];
  if (kind === 'Len') return [equality(['len', '(', ...read(first), ')'], read(second), true)];
  if (kind === 'Empty' || kind === 'Zero')
    return [assertion(read(first), holds ? 'equals' : 'exists', holds ? 'exact' : 'existence')];
  if (kind === 'IsType' || kind === 'Implements')
    return [assertion(read(second), 'instanceOf', 'existence', read(first))];
  const order = ORDERS[name];
  if (order) return [comparison([first, second], order, true, read)];
  if (kind === 'InDelta') return [closeTo(read(second), read(first), numberIn(read(third)) ?? 0)];
  return [assertion(read(first), holds ? name : `not.${kind}`, 'partial', read(second))];
}

function errorAssertion(error: SyntaxNode | undefined, fails: boolean, read: Read): Assertion {
  return fails ? assertion(read(error), 'throws', 'partial') : assertion(read(error), 'noError', 'existence');
}
