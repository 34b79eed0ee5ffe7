import type { SyntaxNode } from '../kit/node.ts';

// Nearly all of Elixir is calls: `def`, `if`, `test` and `assert` too.

const SECTION = /^(do|else|rescue|catch|after)$/;

/** Gives a call one `block` for each section, in the field of that name, whether it has `do … end` or `do:`. */
export function reshape(call: SyntaxNode): void {
  if (call.type !== 'call') return;
  const [args, long] = [call.childOfType('arguments'), call.childOfType('do_block')];
  const keywords = args?.childOfType('keywords');
  const sections: SyntaxNode[] = [];
  if (long) {
    const later = long.parts.filter((one) => one.is('else_block', 'rescue_block', 'catch_block', 'after_block'));
    const first = long.parts.filter((part) => !later.includes(part));
    sections.push(section('do', long, first), ...later.map((one) => section(one.type.slice(0, -6), one, one.parts)));
  } else if (args && keywords?.parts.some((pair) => keyOf(pair) === 'do')) {
    const pairs = keywords.parts.filter((pair) => SECTION.test(keyOf(pair)));
    sections.push(...pairs.map((pair) => section(keyOf(pair), pair, pair.parts.slice(1))));
    keywords.children = keywords.parts.filter((pair) => !pairs.includes(pair));
    if (keywords.children.length === 0) args.children = args.children.filter((child) => child !== keywords);
  }
  call.adopt([...call.children.filter((child) => child !== long), ...sections]);
}

/** The function or macro that a node calls without naming a module. */
export function calleeOf(node: SyntaxNode | undefined): string | undefined {
  const target = node?.type === 'call' ? node.child('target') : undefined;
  return target?.type === 'identifier' ? target.text : undefined;
}

export function argumentsOf(call: SyntaxNode | undefined): SyntaxNode[] {
  return call?.childOfType('arguments')?.parts ?? [];
}

export function statementsOf(call: SyntaxNode): SyntaxNode[] {
  return call.partsOf('do');
}

export function operatorOf(node: SyntaxNode | undefined): string | undefined {
  return node?.child('operator')?.type;
}

/** For `@rate 10`, the call `rate 10`. */
export function attributeIn(node: SyntaxNode): SyntaxNode | undefined {
  return operatorOf(node) === '@' && node.child('operand')?.type === 'call' ? node.child('operand') : undefined;
}

export function keyOf(pair: SyntaxNode): string {
  return pair.child('key')?.text.replace(/:\s*$/, '') ?? '';
}

/** The name and parameters of a `def` or its kin, less the guard. Undefined for any other node. */
export function headOf(node: SyntaxNode): { name: string; parameters: SyntaxNode[] } | undefined {
  if (!/^def((macro|guard)?p?|delegate)$/.test(calleeOf(node) ?? '')) return undefined;
  let [head] = argumentsOf(node);
  while (operatorOf(head) === 'when') head = head?.child('left');
  return head && { name: (head.child('target') ?? head.child('operator') ?? head).text, parameters: argumentsOf(head) };
}

function section(field: string, place: SyntaxNode, statements: SyntaxNode[]): SyntaxNode {
  return place.twin('block', field).adopt(statements);
}
