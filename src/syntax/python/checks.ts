import { remember } from '../../system/collections.ts';
import { type CheckRules, hasEarlyReturn, type Local } from '../kit/checks.ts';
import { isAllLiterals } from '../kit/expressions.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { descendants, enclosing } from '../kit/walk.ts';
import { assertionsOf } from './assertions.ts';
import { assignmentIn, nameOf, tokensOf } from './module.ts';

const CATCHES_FAILURES = /^except\s*:|^except[^:]*\b(?:(?:Base)?Exception|AssertionError)\b/;

export const CHECK_RULES: CheckRules = { assertionsOf, localOf, isGuarded, mayReturn };

const assigned = new WeakMap<SyntaxNode, string[]>();

/** The names that a function assigns to, once for each assignment. */
export function assignedIn(fn: SyntaxNode): string[] {
  return remember(assigned, fn, () =>
    descendants(fn)
      .filter(({ field, parent }) => field === 'left' && /assignment$|^for_/.test(parent?.type ?? ''))
      .flatMap((target) => (target.is('attribute', 'subscript') ? [] : tokensOf(target))),
  );
}

function localOf(statement: SyntaxNode): Local | undefined {
  const [name, value] = [nameOf(statement), assignmentIn(statement)?.child('right')];
  const fn = enclosing(statement, isFunction);
  if (name === undefined || !value || !fn) return undefined;
  // A list or a counter starts as a literal, and the code under test then changes it.
  const changes = value.is('list', 'dictionary', 'set') || assignedIn(fn).filter((one) => one === name).length > 1;
  return changes && isAllLiterals(tokensOf(value)) ? undefined : { name, value };
}

function isGuarded(node: SyntaxNode): boolean {
  const { parent } = node;
  if (node.type === 'except_clause' || node.type === 'case_clause') return true;
  if (parent?.type === 'if_statement' && node.field !== 'condition') {
    // If every branch has a check, one of them always runs.
    const ways = parent.parts.filter(({ field }) => field !== 'condition');
    return ways.at(-1)?.type !== 'else_clause' || !ways.every(hasCheck);
  }
  if (node.field !== 'body') return false;
  if (parent?.type === 'with_statement') return /\bsuppress\(/.test(parent.parts[0]?.text ?? '');
  const swallows = (clause: SyntaxNode): boolean =>
    CATCHES_FAILURES.test(clause.text) &&
    !descendants(clause).some(({ type }) => type === 'raise_statement') &&
    !hasCheck(clause);
  return parent?.type === 'try_statement' && parent.parts.some(swallows);
}

function mayReturn(statement: SyntaxNode): boolean {
  return !isFunction(statement) && hasEarlyReturn(statement, isFunction, hasCheck);
}

function hasCheck(code: SyntaxNode): boolean {
  return descendants(code).some((node) => assertionsOf(node, (part) => tokensOf(part)).length > 0);
}

function isFunction({ type }: SyntaxNode): boolean {
  return type === 'function_definition';
}
