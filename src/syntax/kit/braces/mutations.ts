import type { Mutation } from '../../faults.ts';

const onOperator = { types: ['binary_expression'], field: 'operator' };

/** The operators that Go, Rust and Java spell alike. */
export const OPERATOR_MUTATIONS: readonly Mutation[] = [
  {
    name: 'ArithmeticOperator',
    ...onOperator,
    into: { '+': ['-'], '-': ['+'], '*': ['/'], '/': ['*'], '%': ['*'] },
    when: (node) => !node.text.includes('"'),
  },
  {
    name: 'EqualityOperator',
    ...onOperator,
    into: { '<': ['<=', '>='], '<=': ['<', '>'], '>': ['>=', '<='], '>=': ['>', '<'], '==': ['!='], '!=': ['=='] },
  },
  { name: 'LogicalOperator', ...onOperator, into: { '&&': ['||'], '||': ['&&'] } },
  {
    name: 'AssignmentOperator',
    types: ['compound_assignment_expr', 'assignment_expression', 'assignment_statement'],
    field: 'operator',
    into: { '+=': ['-='], '-=': ['+='], '*=': ['/='], '/=': ['*='] },
  },
  {
    name: 'BooleanLiteral',
    types: ['boolean_literal', 'true', 'false'],
    into: { true: ['false'], false: ['true'] },
    when: ({ named }) => named,
  },
  {
    name: 'BooleanLiteral',
    types: ['unary_expression'],
    into: ({ text }) => (text.startsWith('!') ? [text.slice(1)] : []),
  },
  {
    name: 'StringLiteral',
    types: ['string_literal', 'interpreted_string_literal'],
    into: ({ text }) => (text === '""' ? ['"tdd"'] : text.startsWith('"') ? ['""'] : []),
  },
];
