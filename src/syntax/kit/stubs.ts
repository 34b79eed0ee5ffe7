import type { Declaration } from '../types.ts';
import type { SyntaxNode } from './node.ts';
import { descendants } from './walk.ts';

interface StubRules {
  throws(statement: SyntaxNode): boolean;
  /** It only gives back a constant. */
  returnsConstant(statement: SyntaxNode): boolean;
  /** For a constructor: it only stores an argument or a constant in a field. */
  readonly stores?: ((statement: SyntaxNode) => boolean) | undefined;
}

export function stubOf(statements: readonly SyntaxNode[], rules: StubRules): Declaration['stub'] {
  const [only, ...others] = statements;
  if (!only || (others.length === 0 && rules.throws(only))) return 'throws';
  const isInert = rules.stores ? statements.every(rules.stores) : others.length === 0 && rules.returnsConstant(only);
  return isInert ? 'constant' : undefined;
}

/** Which nodes a constant may hold. A language lists either the types that are allowed or those that are not. */
export type ConstantRules = ({ readonly allowed: RegExp } | { readonly forbidden: RegExp }) & {
  /** Types for which it depends on the node: `MAX` may be a constant where `count` is not. */
  readonly allowedIf?: Readonly<Record<string, (node: SyntaxNode) => boolean>>;
  /** A node that is no value, such as the name of a field. It is passed over, with all below it. */
  readonly isLabel?: (node: SyntaxNode) => boolean;
};

/** A literal, or a value built only from literals and other constants, such as `List.of(1, MAX)`. Also no value. */
export function isConstant(value: SyntaxNode | undefined, rules: ConstantRules): boolean {
  const { allowedIf = {}, isLabel } = rules;
  const isAllowed = (node: SyntaxNode): boolean => {
    const condition = Object.hasOwn(allowedIf, node.type) ? allowedIf[node.type] : undefined;
    if (condition) return condition(node);
    return 'allowed' in rules ? rules.allowed.test(node.type) : !rules.forbidden.test(node.type);
  };
  return value === undefined || descendants(value, isLabel).every(isAllowed);
}

/** A constant or a field is a stub if all its values are constants. */
export function constantStub(values: readonly (SyntaxNode | undefined)[], rules: ConstantRules): Declaration['stub'] {
  return values.every((value) => isConstant(value, rules)) ? 'constant' : undefined;
}
