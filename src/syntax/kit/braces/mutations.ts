import type { Mutation } from '../../faults.ts';
import { ARITHMETIC, ASSIGNMENT, EQUALITY, LOGIC } from '../operators.ts';

const onOperator = { types: ['binary_expression'], field: 'operator' };

/** The operators that Go, Rust and Java spell alike. */
export const OPERATOR_MUTATIONS: readonly Mutation[] = [
  {
    name: 'ArithmeticOperator',
    ...onOperator,
    into: ARITHMETIC,
    when: (node) => !node.text.includes('"'),
  },
  {
    name: 'EqualityOperator',
    ...onOperator,
    into: EQUALITY,
  },
  { name: 'LogicalOperator', ...onOperator, into: LOGIC },
  {
    name: 'AssignmentOperator',
    types: ['compound_assignment_expr', 'assignment_expression', 'assignment_statement'],
    field: 'operator',
    into: ASSIGNMENT,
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
