import type { SyntaxNode } from '../kit/node.ts';
import { operatorOf } from './shapes.ts';

const [SEQUENCE, ASSIGNMENT, TERNARY, BINARY, UNARY, UPDATE, PRIMARY] = [0, 1, 2, 3, 20, 21, 22];

const LOOSEST_FIRST = [
  '??',
  '||',
  '&&',
  '|',
  '^',
  '&',
  '== != === !==',
  '< <= > >= in instanceof',
  '<< >> >>>',
  '+ -',
  '* / %',
  '**',
];
const OPERATORS = new Map(LOOSEST_FIRST.flatMap((row, rank) => row.split(' ').map((sign) => [sign, BINARY + rank])));

const PRECEDENCE: Readonly<Record<string, number>> = {
  sequence_expression: SEQUENCE,
  assignment_expression: ASSIGNMENT,
  augmented_assignment_expression: ASSIGNMENT,
  arrow_function: ASSIGNMENT,
  yield_expression: ASSIGNMENT,
  ternary_expression: TERNARY,
  unary_expression: UNARY,
  await_expression: UNARY,
  update_expression: UPDATE,
};

/** Where a comma does not end an expression. */
const TAKES_SEQUENCE = /_statement$|^(?:sequence_expression|subscript_expression|template_substitution)$/;

export function isLogical(node: SyntaxNode): boolean {
  return node.type === 'binary_expression' && ['&&', '||', '??'].includes(operatorOf(node));
}

/** Without parentheses, `expression` would mean something else where `place` stands. */
export function needsParentheses(expression: SyntaxNode, place: SyntaxNode): boolean {
  const { parent } = place;
  if (!parent) return false;

  // Parentheses end an optional chain: `(a?.b).c` throws where `a?.b.c` does not.
  if (isHead(place) && place.parenthesized && !isOptional(parent) && hasOptionalLink(expression)) return true;
  return precedenceOf(expression) < precedenceAt(place, parent, expression);
}

function precedenceOf(node: SyntaxNode): number {
  return (node.type === 'binary_expression' ? OPERATORS.get(operatorOf(node)) : PRECEDENCE[node.type]) ?? PRIMARY;
}

function precedenceAt(place: SyntaxNode, parent: SyntaxNode, expression: SyntaxNode): number {
  if (isHead(place)) return PRIMARY;
  const own = precedenceOf(parent);
  if (parent.type === 'binary_expression') {
    const regroups = isLogical(parent) && precedenceOf(expression) === own;
    const groupsFirst = operatorOf(parent) === '**' ? 'right' : 'left';
    return regroups || place.field === groupsFirst ? own : own + 1;
  }
  if (parent.type === 'ternary_expression' && place.field === 'condition') return BINARY;
  if (own === UNARY || own === UPDATE) return UNARY;
  return TAKES_SEQUENCE.test(parent.type) ? SEQUENCE : ASSIGNMENT;
}

function isHead({ field }: SyntaxNode): boolean {
  return field === 'object' || field === 'function' || field === 'constructor';
}

function isOptional(node: SyntaxNode): boolean {
  return node.children.some(({ type }) => type === 'optional_chain' || type === '?.');
}

function hasOptionalLink(expression: SyntaxNode): boolean {
  let at: SyntaxNode | undefined = expression;
  while (at && !isOptional(at)) at = at.children.find((child) => isHead(child) && !child.parenthesized);
  return at !== undefined;
}
