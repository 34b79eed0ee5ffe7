import type { Sign, SignKind } from '../../habits.ts';
import type { SyntaxNode } from '../../kit/node.ts';

export function signAt(node: SyntaxNode, kind: SignKind, name: string): Sign {
  return { kind, name, line: node.line, span: node.span };
}
