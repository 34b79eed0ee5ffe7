import type { Mutation } from '../faults.ts';

// The rows that the languages' tables of mutations share.

/** For each text, what a mutant puts in its place. */
type Replacements = Readonly<Record<string, readonly string[]>>;

export const ARITHMETIC = { ...swapped(['+', '-'], ['*', '/']), '%': ['*'] };
export const ASSIGNMENT = swapped(['+=', '-='], ['*=', '/=']);
export const LOGIC = swapped(['&&', '||']);
export const EQUALITY = {
  '<': ['<=', '>='],
  '<=': ['<', '>'],
  '>': ['>=', '<='],
  '>=': ['>', '<'],
  ...swapped(['==', '!=']),
};

/** Each of a pair replaces the other. */
export function swapped(...pairs: (readonly [string, string])[]): Replacements {
  const entries = pairs.flatMap(([one, other]) => [[one, [other]] as const, [other, [one]] as const]);
  return Object.fromEntries(entries);
}

/** A row that replaces the operator in nodes of one type. */
export function onOperator(name: string, type: string, into: Replacements): Mutation {
  return { name, types: [type], field: 'operator', into };
}

/** A row that replaces the condition in nodes of these types. */
export function onCondition(types: readonly string[], into: Mutation['into']): Mutation {
  return { name: 'ConditionalExpression', types, field: 'condition', into };
}

/** A row that swaps the names of functions or methods: `min` and `max`, and each of `pairs`. */
export function onMethod(type: string, field: string, ...pairs: (readonly [string, string])[]): Mutation {
  return { name: 'MethodExpression', types: [type], field, into: swapped(['min', 'max'], ...pairs) };
}

/** The rows that Go, Rust and Java have in common. */
export const COMMON_MUTATIONS: readonly Mutation[] = [
  // To join strings is no arithmetic.
  { ...onOperator('ArithmeticOperator', 'binary_expression', ARITHMETIC), when: ({ text }) => !text.includes('"') },
  onOperator('EqualityOperator', 'binary_expression', EQUALITY),
  onOperator('LogicalOperator', 'binary_expression', LOGIC),
  onOperator('AssignmentOperator', 'compound_assignment_expr', ASSIGNMENT),
  onOperator('AssignmentOperator', 'assignment_expression', ASSIGNMENT),
  onOperator('AssignmentOperator', 'assignment_statement', ASSIGNMENT),
  {
    name: 'BooleanLiteral',
    types: ['boolean_literal', 'true', 'false'],
    into: swapped(['true', 'false']),
    when: ({ named }) => named,
  },
  {
    name: 'BooleanLiteral',
    types: ['unary_expression'],
    into: ({ text }) => [text.slice(1)],
    when: ({ text }) => text.startsWith('!'),
  },
  {
    name: 'StringLiteral',
    types: ['string_literal', 'interpreted_string_literal'],
    into: ({ text }) => [text === '""' ? '"tdd"' : '""'],
    when: ({ text }) => text.startsWith('"'),
  },
];
