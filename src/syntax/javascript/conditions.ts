import { remember } from '../../system/collections.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { descendants, lineage } from '../kit/walk.ts';
import { isLogical } from './parentheses.ts';
import { isVitestHandle } from './script.ts';
import { isFunction, receiverOf } from './shapes.ts';
import { tokensOf } from './tokens.ts';

const exits = new WeakMap<SyntaxNode, number>();

/** When `limit` runs, `node` inside it may not, or its failure may be lost. */
export function isConditional(node: SyntaxNode, limit: SyntaxNode): boolean {
  return lineage(node, limit).some((step) => step.parent !== undefined && mayBeMissed(step, step.parent, node));
}

/** The promise is neither awaited nor returned. */
export function isFloating(expression: SyntaxNode): boolean {
  return expression.parent?.type === 'expression_statement';
}

function mayBeMissed(step: SyntaxNode, parent: SyntaxNode, node: SyntaxNode): boolean {
  if (isFunction(parent)) return firstReturnEnd(parent) <= node.start || isLostCallback(parent);
  switch (parent.type) {
    case 'if_statement':
      return step.field !== 'condition' && !isVitestHandle(parent.child('condition')) && !isGuardChain(step, node);
    case 'ternary_expression':
    case 'while_statement':
      return step.field !== 'condition';
    case 'for_in_statement':
      return parent.child('right')?.type === 'array' && parent.child('right')?.parts.length === 0;
    case 'binary_expression':
      return step.field === 'right' && isLogical(parent);
    case 'try_statement':
      return step.field === 'handler' || (step.field === 'body' && swallows(parent.child('handler')));
    default:
      return parent.type === 'switch_body';
  }
}

/** In `if (a) throw …; else if (b) throw …`, the second check runs whenever the first passes. */
function isGuardChain(step: SyntaxNode, node: SyntaxNode): boolean {
  return step.type === 'else_clause' && node.type === 'if_statement' && node.parent === step;
}

function firstReturnEnd(fn: SyntaxNode): number {
  const find = (): number => descendants(fn, isFunction).find((node) => node.is('return_statement'))?.end ?? Infinity;
  return remember(exits, fn, find);
}

function swallows(handler: SyntaxNode | undefined): boolean {
  if (!handler) return false;
  return !handler.child('body')?.childOfType('throw_statement') && !tokensOf(handler).includes('done');
}

/** A `catch` callback, or one that the test does not wait for. */
function isLostCallback(fn: SyntaxNode): boolean {
  const receiver = receiverOf(fn);
  const call = fn.parent?.parent;
  if (receiver === 'catch') return true;
  if (!call || !['then', 'setTimeout', 'setImmediate', 'nextTick'].includes(receiver)) return false;
  return isFloating(call) && !tokensOf(fn).some((token) => ['done', 'end', 'resolve'].includes(token));
}
