import { remember } from '../../system/collections.ts';
import type { Check, Tokens } from '../types.ts';
import type { Assertion, Read } from './assertions.ts';
import type { SyntaxNode } from './node.ts';
import { descendants, lineage } from './walk.ts';

/** Past this many tokens, a local keeps its name: values that use each other can double at every step. */
const VALUE_LIMIT = 200;

/** A local variable that keeps its first value. */
export interface Local {
  readonly name: string;
  readonly value: SyntaxNode;
}

export interface CheckRules {
  /** What a node asserts. Most nodes assert nothing. */
  assertionsOf(node: SyntaxNode, read: Read): Assertion[];
  /** The node calls a helper in this file, whose own checks count in place of the call. */
  callsOwnHelper?(node: SyntaxNode): boolean;
  /** The local constant that a statement declares. */
  localOf(statement: SyntaxNode): Local | undefined;
  /** The node runs only on a condition, or its failure may be caught. */
  isGuarded(node: SyntaxNode): boolean;
  /** The statement may return from the test. */
  mayReturn(statement: SyntaxNode): boolean;
}

/** Gives the checks in a piece of code. */
export type ChecksIn = (code: SyntaxNode) => Check[];

export function checkReader(rules: CheckRules, tokensOf: Read): ChecksIn {
  const known = new Map<SyntaxNode, Check[]>();
  const values = new Map<SyntaxNode, Tokens>();
  const declared = new Map<SyntaxNode, Local | undefined>();
  const returns = new Map<SyntaxNode, boolean>();
  const read = (part: SyntaxNode | undefined): Tokens => {
    const locals = new Map(
      (part ? earlierStatements(part) : []).flatMap((statement) => {
        const local = remember(declared, statement, () => rules.localOf(statement));
        return local ? [[local.name, local.value] as const] : [];
      }),
    );
    return tokensOf(part).flatMap((token, at, tokens) => {
      const isMember = ['.', '::'].includes(tokens[at - 1] ?? '');
      const isCallOrKey = /^[(:!]$/.test(tokens[at + 1] ?? '');
      const value = isMember || isCallOrKey ? undefined : locals.get(token);
      const spelled = value && remember(values, value, () => read(value));
      return spelled && spelled.length <= VALUE_LIMIT ? spelled : token;
    });
  };
  const isConditional = (node: SyntaxNode): boolean =>
    lineage(node).some(rules.isGuarded) ||
    earlierStatements(node).some((statement) => remember(returns, statement, () => rules.mayReturn(statement)));
  const checksAt = (node: SyntaxNode): Check[] => {
    if (rules.callsOwnHelper?.(node)) return [];
    const { line, span } = node;
    return rules.assertionsOf(node, read).map((one) => ({ ...one, line, span, conditional: isConditional(node) }));
  };
  return (code) => descendants(code).flatMap((node) => (node.named ? remember(known, node, () => checksAt(node)) : []));
}

/** A check that an annotation or a comment makes. It always runs, and has no span. */
export function checkOnLine(line: number, assertion: Assertion): Check {
  return { ...assertion, line, conditional: false };
}

/** The local that a declaration binds, given the fields of its name and value. A pattern such as `a, b` gives none. */
export function localIn(declaration: SyntaxNode | undefined, nameField: string, valueField: string): Local | undefined {
  const name = declaration?.child(nameField);
  const value = declaration?.child(valueField);
  const isOneName = name?.type === 'identifier' || name?.type === 'variable_name';
  return isOneName && value ? { name: name.text, value } : undefined;
}

/** The statement may leave the test before its end. A `return` beside a check, as after `t.Error(…)`, does not count. */
export function hasEarlyReturn(
  statement: SyntaxNode,
  isFunction: (node: SyntaxNode) => boolean,
  hasCheck: (block: SyntaxNode) => boolean = () => false,
): boolean {
  const returns = descendants(statement, isFunction).filter(({ type }) => type === 'return_statement');
  return returns.some((node) => node === statement || !hasCheck(node.parent ?? node));
}

/** The statements before a node in the blocks around it, in the order of the source. */
function earlierStatements(node: SyntaxNode): SyntaxNode[] {
  return lineage(node)
    .toReversed()
    .flatMap((at) => (at.parent?.type === 'block' ? at.parent.children.slice(0, at.parent.children.indexOf(at)) : []));
}
