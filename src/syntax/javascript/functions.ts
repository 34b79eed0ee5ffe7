import { collectFunctions, type FunctionRules, inFields, spanOf } from '../kit/functions.ts';
import type { SyntaxNode } from '../kit/node.ts';
import type { Declaration, FunctionInfo, Span } from '../types.ts';
import { isLogical } from './parentheses.ts';
import type { Script } from './script.ts';
import { isFunction, keyOf, operatorOf } from './shapes.ts';
import { tokensOf } from './tokens.ts';

const BRANCHES: FunctionRules['branches'] = {
  if_statement: inFields('consequence'),
  // An `else if` is counted by its own arms.
  else_clause: (node) => node.parts.filter(({ type }) => type !== 'if_statement').map(({ span }) => span),
  ternary_expression: inFields('consequence', 'alternative'),
  switch_case: caseBody,
  switch_default: caseBody,
  catch_clause: inFields('body'),
  for_statement: inFields('body'),
  for_in_statement: inFields('body'),
  while_statement: inFields('body'),
  binary_expression: (node) => (isLogical(node) ? [node.child('right')?.span] : []),
  augmented_assignment_expression: (node) =>
    ['&&=', '||=', '??='].includes(operatorOf(node)) ? [node.child('right')?.span] : [],
};

export function readFunctions(script: Script, owners: ReadonlyMap<SyntaxNode, Declaration>): FunctionInfo[] {
  const ownerOf = (fn: SyntaxNode): Declaration | undefined => owners.get(fn) ?? wrapperOwner(fn, owners);
  const rules: FunctionRules = {
    isFunction,
    skip: (node) => script.inlineTests.includes(node),
    branches: BRANCHES,
    describe: (fn) => ({ body: bodyOf(fn), ...(isPrivate(fn) && { exported: false }) }),
  };
  return collectFunctions(script.root, rules, tokensOf, (fn) => ownerOf(fn) ?? { name: localName(fn) });
}

/** `const Row = memo(() => …)` declares the function that it wraps. */
function wrapperOwner(fn: SyntaxNode, owners: ReadonlyMap<SyntaxNode, Declaration>): Declaration | undefined {
  const call = fn.parent?.type === 'arguments' ? fn.parent.parent : undefined;
  const callee = call?.child('function');
  const name = (callee?.child('property') ?? callee)?.text ?? '';
  return call && ['memo', 'forwardRef', 'observer'].includes(name) ? owners.get(call) : undefined;
}

function localName(fn: SyntaxNode): string {
  return keyOf(fn) || (fn.field === 'value' && fn.parent ? keyOf(fn.parent) : '');
}

function isPrivate(fn: SyntaxNode): boolean {
  const member = fn.type === 'method_definition' ? fn : fn.parent;
  return member?.childOfType('accessibility_modifier')?.text === 'private';
}

function bodyOf(fn: SyntaxNode): Span {
  const body = fn.child('body');
  if (!body) return [fn.end, fn.end];
  return body.type === 'statement_block'
    ? [body.start + 1, Math.max(body.start + 1, body.end - 1)]
    : (body.outer ?? body.span);
}

function caseBody(node: SyntaxNode): (Span | undefined)[] {
  return [spanOf(node.children.filter(({ field }) => field === 'body'))];
}
