import type { SyntaxNode } from '../kit/node.ts';
import type { Import } from '../types.ts';
import type { RustFile } from './items.ts';

export interface Use {
  /** The whole path, which ends in `*` for a glob. */
  readonly path: readonly string[];
  /** The local name. */
  readonly name: string;
}

/** Each name that a `use` brings in. */
export function usesOf(node: SyntaxNode | undefined, prefix: readonly string[] = []): Use[] {
  const joined = (path: SyntaxNode | undefined): string[] =>
    [...prefix, ...(path?.text.split(/\s*::\s*/) ?? [])].filter((part, at) => at === 0 || part !== 'self');
  if (!node) return [];
  if (node.type === 'use_declaration') return usesOf(node.child('argument'));
  if (node.type === 'use_list') return node.parts.flatMap((part) => usesOf(part, prefix));
  if (node.type === 'scoped_use_list') return usesOf(node.child('list'), joined(node.child('path')));
  const path = joined(node.type === 'use_as_clause' ? node.child('path') : node);
  return [{ path, name: node.child('alias')?.text ?? path.at(-1) ?? '' }];
}

export function readImports({ items, isTestFile }: RustFile): Import[] {
  return items
    .filter(({ node }) => node.type === 'use_declaration')
    .flatMap(({ node, span, parent, forTests }) =>
      usesOf(node).map(({ path, name }) => ({
        from: path.join('::'),
        names: [name],
        span,
        // The imports of a test module must follow a move as those of a test file do.
        plain: !parent || (forTests && !isTestFile && !parent.parent),
        line: node.line,
      })),
    );
}
