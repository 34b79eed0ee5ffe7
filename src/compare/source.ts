import type { Tree } from '../git/tree.ts';
import { outlineOf, withSyntax } from '../syntax/index.ts';
import { copyTree, firstError } from '../syntax/kit/copy.ts';
import type { SyntaxNode } from '../syntax/kit/node.ts';
import { descendants } from '../syntax/kit/walk.ts';
import { contains } from '../syntax/spans.ts';
import type { Declaration } from '../syntax/types.ts';
import type { Adapter, Root, Structure } from './adapter.ts';

/** One version of a source file. */
export interface SourceFile extends Structure {
  readonly file: string;
  readonly text: string;
  readonly syntax: SyntaxNode;
  readonly declarations: readonly Declaration[];
  readonly sharesPrivateNames: boolean;
}

/** Undefined where the file is absent, or does not parse. */
export async function readSource(adapter: Adapter, tree: Tree, file: string): Promise<SourceFile | undefined> {
  const [text, outline] = await Promise.all([tree.text(file), outlineOf(tree, file)]);
  if (text === undefined || !outline) return undefined;
  const syntax = await parse(file, text);
  const declarations = [...outline.declarations, ...((adapter.typesAreBehaviour && outline.types) || [])];
  const { sharesPrivateNames } = adapter;
  return syntax && { file, text, syntax, declarations, sharesPrivateNames, ...adapter.read(syntax) };
}

/** The syntax tree without its comments and the `\` that continues a line. Undefined where it has an error. */
export async function parse(file: string, text: string): Promise<SyntaxNode | undefined> {
  const withoutComments = (node: SyntaxNode): SyntaxNode | undefined =>
    node.is('comment', 'line_continuation') ? undefined : node;
  const syntax = await withSyntax(file, text, (root) => copyTree(root, text, withoutComments));
  return syntax && firstError(descendants(syntax)) === undefined ? syntax : undefined;
}

/** `Cart` for `Cart.total`. */
export function ownerOf(name: string): string {
  return name.split('.')[0] ?? '';
}

/** `total` for `Cart.total`. */
export function shortName(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

export function declarationsOf({ declarations }: SourceFile, root: Root): Declaration[] {
  return declarations.filter(
    ({ kind, name, span }) => kind !== 'wiring' && (ownerOf(name) === root.name || contains(root.span, span)),
  );
}

export function isExported(source: SourceFile, root: Root): boolean {
  return root.isWholeModule || declarationsOf(source, root).some(({ exported }) => exported);
}
