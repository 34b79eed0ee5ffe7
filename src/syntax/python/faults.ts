import type { Faults } from '../faults.ts';
import { ARITHMETIC, ASSIGNMENT, EQUALITY, onCondition, onMethod, onOperator, swapped } from '../kit/mutations.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { lineage } from '../kit/walk.ts';
import type { Check } from '../types.ts';
import { isGenerator } from './functions.ts';

/** A value of each type that exists, and that no honest test expects. */
const JUNK: Record<string, string> = {
  str: '"tdd junk"',
  bytes: 'b"tdd junk"',
  int: '7919',
  float: '7919.5',
  list: '["tdd junk"]',
  tuple: '("tdd junk",)',
  set: '{"tdd junk"}',
  dict: '{"tdd junk": 7919}',
};

export const faults: Faults = {
  stub(node, { filling, asked }) {
    const fn = lineage(node).find(({ type, named }) => named && (type === 'function_definition' || type === 'lambda'));
    const body = fn?.child('body');
    if (!fn || !body) return undefined;
    // A constructor may return nothing else.
    const isJunk = filling === 'junk' && fn.child('name')?.text !== '__init__';
    const value = isJunk ? junkFor(fn, asked) : 'None';
    if (fn.type === 'lambda') return [{ span: body.span, text: value }];
    const asGenerator = isJunk ? `yield ${value}` : 'return; yield';
    const text = isGenerator(fn) ? asGenerator : `return ${value}`;
    return [{ span: [body.parts[0]?.start ?? body.start, body.end], text }];
  },

  emptyTest(node) {
    const body = (node.child('definition') ?? node).child('body');
    return body && { span: [body.parts[0]?.start ?? body.start, body.end], text: 'pass' };
  },

  mutations: [
    onOperator('ArithmeticOperator', 'binary_operator', { ...ARITHMETIC, '//': ['*'] }),
    onOperator('AssignmentOperator', 'augmented_assignment', ASSIGNMENT),
    {
      name: 'EqualityOperator',
      types: ['comparison_operator'],
      field: 'operators',
      into: { ...EQUALITY, is: ['is not'], 'is not': ['is'], in: ['not in'], 'not in': ['in'] },
    },
    onOperator('LogicalOperator', 'boolean_operator', swapped(['and', 'or'])),
    { name: 'BooleanLiteral', types: ['true', 'false'], into: swapped(['True', 'False']) },
    { name: 'BooleanLiteral', types: ['not_operator'], into: (node) => [node.child('argument')?.text ?? 'True'] },
    onCondition(['if_statement', 'elif_clause'], ['True', 'False']),
    onOperator('UnaryOperator', 'unary_operator', { '-': ['+'] }),
    { name: 'StringLiteral', types: ['string'], into: ({ parts }) => [parts.length > 2 ? '""' : '"tdd junk"'] },
    { name: 'ArrayDeclaration', types: ['list'], into: ['[]'], when: ({ parts }) => parts.length > 0 },
    onMethod('call', 'function', ['any', 'all']),
  ],

  isInert: ({ type, parts }) =>
    /^(?:type|decorator|(?:future_)?import_\w+)$/.test(type) ||
    (type === 'expression_statement' && parts[0]?.type === 'string'),
};

/** Of the type that the tests ask for, or else that the function declares. */
function junkFor(fn: SyntaxNode, asked: readonly Check[]): string {
  const declared = fn.child('return_type')?.text.toLowerCase().match(/\w+/g) ?? [];
  const type = [...asked.flatMap(({ expected }) => expected), ...declared].find((word) => Object.hasOwn(JUNK, word));
  return JUNK[type ?? 'str'] ?? '';
}
