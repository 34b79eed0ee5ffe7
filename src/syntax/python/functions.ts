import { type FunctionRules, inFields, spanOf } from '../kit/functions.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { descendants, lineage } from '../kit/walk.ts';
import type { Span } from '../types.ts';
import { isPublic } from './declarations.ts';
import { decoratorsOf, statementsOf, tokensOf } from './module.ts';

const FUNCTIONS = new Set(['function_definition', 'lambda']);

const ownBlock = (node: SyntaxNode): (Span | undefined)[] => [spanOf(node.childOfType('block')?.parts ?? [])];

export const FUNCTION_RULES: FunctionRules = {
  isFunction: (node) => FUNCTIONS.has(node.type) && !isAbstract(node),
  branches: {
    if_statement: ownBlock,
    elif_clause: ownBlock,
    else_clause: ownBlock,
    except_clause: ownBlock,
    case_clause: ownBlock,
    boolean_operator: inFields('right'),
    conditional_expression: ({ parts }) => [parts[0]?.span, parts[2]?.span],
  },
  describe(node) {
    const [, ...above] = lineage(node);
    const isLocal = node.is('lambda') || above.some((outer) => outer.is('function_definition'));
    // Its decorators are part of what it does.
    const own = { body: bodyOf(node), tokens: tokensOf(...decoratorsOf(node), node) };
    if (isLocal) return own;
    const classes = above.filter((outer) => outer.is('class_definition')).toReversed();
    const name = [...classes, node].map((one) => one.textOf('name')).join('.');
    return { name, exported: isPublic(name), ...own };
  },
};

export function isGenerator(fn: SyntaxNode): boolean {
  return descendants(fn, ({ type, named }) => named && FUNCTIONS.has(type)).some(({ type }) => type === 'yield');
}

/** It leaves out the docstring, which can be read without a call. */
function bodyOf(fn: SyntaxNode): Span {
  const span = fn.type === 'lambda' ? fn.child('body')?.span : spanOf(statementsOf(fn));
  if (!span) return [fn.end, fn.end];
  // Losing the last `yield` changes what a call does, even for a test that never ran the body. A generator's span
  // starts one character earlier, so that such an edit does not count as one inside the body.
  return isGenerator(fn) ? [span[0] - 1, span[1]] : span;
}

/** Nothing is meant to call it. */
function isAbstract(node: SyntaxNode): boolean {
  if (node.type !== 'function_definition') return false;
  const owner = (node.field === 'definition' ? node.parent : node)?.parent?.parent;
  const isProtocol = /\bProtocol\b/.test(owner?.child('superclasses')?.text ?? '') && statementsOf(node).length === 0;
  return isProtocol || decoratorsOf(node).some(({ text }) => /^@(?:abc\.)?abstract/.test(text));
}
