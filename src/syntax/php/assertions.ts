import {
  type Assertion,
  assertion,
  bound,
  condition,
  equality,
  helperAssertion,
  type Read,
} from '../kit/assertions.ts';
import type { SyntaxNode } from '../kit/node.ts';
import type { Comparison } from '../kit/ranges.ts';
import { calleeOf } from './tokens.ts';

const BOUNDS: Readonly<Record<string, Comparison>> = {
  GreaterThan: '>',
  GreaterThanOrEqual: '>=',
  LessThan: '<',
  LessThanOrEqual: '<=',
};

/** PHPUnit takes the expected value first. A last argument that is only a message is left out. */
export function assertionsOf(node: SyntaxNode, read: Read): Assertion[] {
  const name = calleeOf(node);
  if (name === undefined || !/^(assert|check|verify|expect|ensure)/.test(name)) return [];
  const args = node.partsOf('arguments').map(read);
  const [first = [], second = []] = args;
  if (name.startsWith('expectException')) return [assertion([], name, 'partial', first)];
  if (name === 'expectOutputString') return [assertion([], name, 'exact', first)];
  if (!name.startsWith('assert')) return helperAssertion(name, args);

  const holds = !/Not/.test(name);
  const kind = name.slice('assert'.length).replace('Not', '');
  const limit = BOUNDS[kind];
  if (limit) return [bound(second, limit, first)];
  if (kind === 'Same' || kind === 'Equals') return [equality(second, first, holds)];
  if (kind === 'Null') return [equality(first, ['null'], holds)];
  if (kind === 'True' || kind === 'False') {
    const withLooseEquals = first.map((token) => token.replace(/^([=!]=)=$/, '$1'));
    return condition(withLooseEquals, holds === (kind === 'True'));
  }
  if (kind === 'Count') return [equality(['count', '(', ...second, ')'], first, holds)];
  if (kind === 'InstanceOf') return [assertion(second, name, 'existence', first)];
  if (kind === 'Empty' || /^Is[A-Z]/.test(kind))
    return [assertion(first, name, kind === 'Empty' && holds ? 'exact' : 'existence')];
  if (kind === 'EqualsWithDelta') return [assertion(second, name, 'partial', [...first, ',', ...(args[2] ?? [])])];
  if (/Contains|Has|With|Match/.test(kind)) return [assertion(second, name, 'partial', first)];
  return helperAssertion(name, args);
}
