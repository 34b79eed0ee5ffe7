import type { SyntaxNode } from '../kit/node.ts';

export interface Call {
  readonly name: string;
  readonly receiver: SyntaxNode | undefined;
  readonly types: SyntaxNode | undefined;
  /** Each is a `value_argument`. */
  readonly args: readonly SyntaxNode[];
  /** The statements of a lambda after the brackets. */
  readonly block: SyntaxNode | undefined;
  /** What names it: an identifier, or the string of `"adds" { … }`. */
  readonly callee: SyntaxNode;
}

/** The grammar reads `f(a) { b }` as a call of a call. This is the whole, and undefined for the inner one. */
export function callOf(node: SyntaxNode | undefined): Call | undefined {
  if (node?.type !== 'call_expression' || takesLambda(node)) return undefined;
  const inner = takesLambda(node.parts[0]) ? (node.parts[0] ?? node) : node;
  const target = inner.parts[0] ?? inner;
  const [receiver, callee = target] = target.type === 'navigation_expression' ? target.parts : [];
  return {
    name: callee.text.replaceAll('`', ''),
    receiver,
    callee,
    types: inner.childOfType('type_arguments')?.parts[0],
    args: inner.childOfType('value_arguments')?.parts ?? [],
    block: node.childOfType('annotated_lambda')?.childOfType('lambda_literal')?.childOfType('block'),
  };
}

export function isClass({ type }: SyntaxNode): boolean {
  return ['class_declaration', 'object_declaration', 'companion_object'].includes(type);
}

export function nameOf(node: SyntaxNode): string {
  const name = node.child('name') ?? (node.childOfType('variable_declaration') ?? node).childOfType('identifier');
  return name?.text.replaceAll('`', '') ?? '';
}

/** The parameters of a class's constructor, and all in its body. */
export function membersOf(node: SyntaxNode): SyntaxNode[] {
  const parameters = node.childOfType('primary_constructor')?.childOfType('class_parameters');
  const body = node.childOfType('class_body') ?? node.childOfType('enum_class_body');
  return [...(parameters?.parts ?? []), ...(body?.parts ?? [])];
}

/** The statements of a `function_body`, or its expression. */
export function statementsOf(body: SyntaxNode | undefined): SyntaxNode[] {
  return (body?.childOfType('block') ?? body)?.parts ?? [];
}

export function hasModifier(node: SyntaxNode, word: string): boolean {
  return node.childOfType('modifiers')?.parts.some(({ text }) => text === word) ?? false;
}

export function annotationsOf(node: SyntaxNode, name = /./): SyntaxNode[] {
  return node.childOfType('modifiers')?.parts.filter((part) => name.test(annotationName(part))) ?? [];
}

/** Without its package and its target. Empty for any other node. */
export function annotationName({ type, text }: SyntaxNode): string {
  return (type === 'annotation' && /^@(?:\w+:)?(?:\w+\.)*(\w+)/.exec(text)?.[1]) || '';
}

function takesLambda(node: SyntaxNode | undefined): boolean {
  const parent = node?.type === 'call_expression' && !node.childOfType('annotated_lambda') ? node.parent : undefined;
  return parent?.type === 'call_expression' && parent.parts[1]?.type === 'annotated_lambda';
}
