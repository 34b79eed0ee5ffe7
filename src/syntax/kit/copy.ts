import type { Node, TreeCursor } from 'web-tree-sitter';
import { Source, SyntaxNode } from './node.ts';

/** Sees each node after its children, and returns what takes its place, or undefined to drop it. */
type Reshape = (node: SyntaxNode) => SyntaxNode | undefined;

/** Copies a parser's tree. A token that the parser made up has the type `MISSING`. */
export function copyTree(root: Node, text: string, reshape: Reshape): SyntaxNode {
  const cursor = root.walk();
  const read = nodeReader(cursor, new Source(text));
  try {
    let node = read();
    for (;;) {
      while (cursor.gotoFirstChild()) node = read(node);
      for (;;) {
        const { parent, field } = node;
        if (!parent) return node;
        const kept = reshape(node);
        if (kept) {
          kept.parent = parent;
          kept.field = field;
          parent.children.push(kept);
        }
        if (cursor.gotoNextSibling()) {
          node = read(parent);
          break;
        }
        cursor.gotoParent();
        node = parent;
      }
    }
  } finally {
    cursor.delete();
  }
}

/** The line of the first syntax error. */
export function firstError(nodes: readonly SyntaxNode[]): number | undefined {
  return nodes.find(({ type }) => type === 'ERROR' || type === 'MISSING')?.line;
}

function nodeReader(cursor: TreeCursor, source: Source): (parent?: SyntaxNode) => SyntaxNode {
  const kinds: { type: string; named: boolean }[] = [];
  return (parent) => {
    const { type, named } = (kinds[cursor.nodeTypeId] ??= { type: cursor.nodeType, named: cursor.nodeIsNamed });
    const node = new SyntaxNode(source, type, cursor.startIndex, cursor.endIndex);
    if (node.start === node.end && cursor.nodeIsMissing) node.type = 'MISSING';
    node.named = named;
    node.field = cursor.currentFieldName ?? undefined;
    node.parent = parent;
    return node;
  };
}
