import type { Faults, Mutation } from '../faults.ts';
import {
  ARITHMETIC,
  ASSIGNMENT,
  EQUALITY,
  LOGIC,
  onCondition,
  onMethod,
  onOperator,
  swapped,
} from '../kit/mutations.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { stubFunction } from './stub-function.ts';

const OPPOSITES = [
  ['floor', 'ceil'],
  ['some', 'every'],
  ['startsWith', 'endsWith'],
  ['toUpperCase', 'toLowerCase'],
] as const;

const MUTATIONS: readonly Mutation[] = [
  {
    ...onOperator('ArithmeticOperator', 'binary_expression', ARITHMETIC),
    when: (node) => !node.parts.some(({ type }) => type === 'string' || type === 'template_string'),
  },
  onOperator('EqualityOperator', 'binary_expression', { ...EQUALITY, '===': ['!=='], '!==': ['==='] }),
  onOperator('LogicalOperator', 'binary_expression', { ...LOGIC, '??': ['&&'] }),
  onOperator('AssignmentOperator', 'augmented_assignment_expression', {
    ...ASSIGNMENT,
    '&&=': ['||='],
    '||=': ['&&='],
    '??=': ['&&='],
  }),
  onOperator('UpdateOperator', 'update_expression', swapped(['++', '--'])),
  onOperator('UnaryOperator', 'unary_expression', swapped(['-', '+'])),
  onOperator('BooleanLiteral', 'unary_expression', { '!': [' '] }),
  { name: 'BooleanLiteral', types: ['true', 'false'], into: swapped(['true', 'false']) },
  onCondition(['if_statement'], ['(true)', '(false)']),
  onCondition(['ternary_expression'], ['true', 'false']),
  onCondition(['while_statement', 'do_statement'], ['(false)']),
  { name: 'BlockStatement', types: ['statement_block'], into: ['{}'], when: (node) => node.parts.length > 0 },
  {
    name: 'ArrowFunction',
    types: ['arrow_function'],
    field: 'body',
    into: ({ type }) => (type === 'statement_block' ? [] : ['undefined']),
  },
  { name: 'CallStatement', types: ['expression_statement'], into: [';'], when: isOneOfSeveralCalls },
  {
    name: 'StringLiteral',
    types: ['string', 'template_string'],
    into: ({ text }) => [text.length > 2 ? '""' : '"mutant"'],
    when: isValue,
  },
  { name: 'ArrayDeclaration', types: ['array'], into: ({ parts }) => [parts.length > 0 ? '[]' : '["mutant"]'] },
  { name: 'ObjectLiteral', types: ['object'], into: ['{}'], when: (node) => node.parts.length > 0 },
  { name: 'OptionalChaining', types: ['member_expression'], field: 'optional_chain', into: ['.'] },
  { ...onMethod('member_expression', 'property', ...OPPOSITES), when: (node) => node.field === 'function' },
  { name: 'MethodExpression', types: ['call_expression'], into: withoutStep },
];

const INERT = new Set([
  'import_statement',
  'type_annotation',
  'type_arguments',
  'type_parameters',
  'literal_type',
  'type_alias_declaration',
  'interface_declaration',
  'ambient_declaration',
  'enum_declaration',
  'decorator',
]);

/** Methods whose call can be left out, and still give a value of the same kind. */
const STEPS = new Set(['filter', 'slice', 'sort', 'toSorted', 'reverse', 'toReversed', 'trim', 'substring']);

export const faults: Faults = {
  stub: stubFunction,
  // With no parameter, no runner waits for a call of `done`.
  emptyTest: ({ span, parent }) => (parent?.type === 'arguments' ? { span, text: 'async()=>{}' } : undefined),
  mutations: MUTATIONS,
  isInert,
  // ts-jest and ts-node check types, and a type error would keep the tests from meeting the fault.
  lenient: (text) => text.replace(/^\uFEFF?(?:#!.*\r?\n)?/, '$&// @ts-nocheck\n'),
};

function isInert(node: SyntaxNode): boolean {
  const callee = node.type === 'call_expression' ? node.child('function')?.text : undefined;
  return INERT.has(node.type) || node.field === 'source' || callee === 'require' || callee === 'import';
}

function withoutStep(call: SyntaxNode): string[] {
  const callee = call.child('function');
  const receiver = callee?.child('object');
  return receiver && STEPS.has(callee?.child('property')?.text ?? '') ? [receiver.text] : [];
}

/** A lone call goes when its block is emptied. */
function isOneOfSeveralCalls({ parts, parent }: SyntaxNode): boolean {
  const call = parts[0]?.type === 'await_expression' ? parts[0].parts[0] : parts[0];
  if (call?.type !== 'call_expression' || call.child('function')?.type === 'super') return false;
  return parent?.type !== 'statement_block' || parent.parts.length > 1;
}

/** Not a key, a directive, an attribute or the template of a tag. */
function isValue({ field, parent }: SyntaxNode): boolean {
  return (
    !['key', 'name', 'arguments'].includes(field ?? '') &&
    !['expression_statement', 'jsx_attribute'].includes(parent?.type ?? '')
  );
}
