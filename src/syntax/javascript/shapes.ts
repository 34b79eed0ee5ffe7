import type { SyntaxNode } from '../kit/node.ts';
import { stringValue } from './literals.ts';

export const FUNCTIONS: ReadonlySet<string> = new Set([
  'arrow_function',
  'function_declaration',
  'function_expression',
  'generator_function',
  'generator_function_declaration',
  'method_definition',
]);

/** One step of `a.b(c).d`. A step that is neither a name nor a property, such as a second call, has no name. */
export interface Link {
  readonly name: string;
  /** The expression up to this name. */
  readonly node: SyntaxNode;
  /** The expression up to this step's call, where it has one. */
  readonly call?: SyntaxNode;
  readonly args?: readonly SyntaxNode[];
}

export function isFunction(node: SyntaxNode | undefined): boolean {
  return node !== undefined && FUNCTIONS.has(node.type);
}

export function isVariables(node: SyntaxNode | undefined): boolean {
  return node?.type === 'lexical_declaration' || node?.type === 'variable_declaration';
}

export function parametersOf(fn: SyntaxNode): SyntaxNode[] {
  const only = fn.child('parameter');
  return only ? [only] : fn.partsOf('parameters');
}

/** A tagged template is a call with one argument. */
export function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  const list = call.child('arguments');
  return list?.type === 'template_string' ? [list] : (list?.parts ?? []);
}

export function operatorOf(node: SyntaxNode): string {
  return node.textOf('operator');
}

/** The name of a property, method or field. */
export function keyOf(member: SyntaxNode): string {
  const key = member.child('key') ?? member.child('name');
  return stringValue(key) ?? key?.text ?? '';
}

export function withoutAwait(node: SyntaxNode): SyntaxNode {
  return (node.type === 'await_expression' && node.parts[0]) || node;
}

/** What holds the value of an expression, once it is awaited. */
export function userOf(node: SyntaxNode): SyntaxNode | undefined {
  return node.parent?.type === 'await_expression' ? node.parent.parent : node.parent;
}

export function linksOf(expression: SyntaxNode): Link[] {
  const links: Link[] = [];
  for (let at: SyntaxNode | undefined = expression; at;) {
    const call: SyntaxNode | undefined = at.type === 'call_expression' ? at : undefined;
    const node: SyntaxNode = call?.child('function') ?? at;
    const name = node.type === 'member_expression' ? node.child('property') : node;
    const named = name?.children.length === 0 || name?.type === 'import';
    links.push({ name: named ? name.text : '', node, call, args: call && argumentsOf(call) });
    if (node.type === 'member_expression') at = node.child('object');
    else at = node.type === 'call_expression' && node !== at ? node : undefined;
  }
  return links.toReversed();
}

/** The node is a whole chain of properties and calls, and not the start of a longer one. */
export function endsChain(node: SyntaxNode): boolean {
  return isChain(node) && !(isChain(node.parent) && (node.field === 'object' || node.field === 'function'));
}

/** A chain's names with dots between them, as `Object.freeze`. */
export function dottedName(expression: SyntaxNode | undefined): string {
  return (expression ? linksOf(expression) : []).map((link) => link.name).join('.');
}

/** The name of the function or method that is passed `argument`. */
export function receiverOf(argument: SyntaxNode): string {
  const callee = argument.parent?.type === 'arguments' ? argument.parent.parent?.child('function') : undefined;
  const name = callee?.child('property') ?? callee;
  return name?.children.length === 0 ? name.text : '';
}

function isChain(node: SyntaxNode | undefined): boolean {
  return node?.type === 'call_expression' || node?.type === 'member_expression';
}
