import type { Tree } from '../../git/tree.ts';
import { candidates } from '../../syntax/javascript/paths.ts';
import type { SyntaxNode } from '../../syntax/kit/node.ts';

export function importedFiles({ file, syntax }: { file: string; syntax: SyntaxNode }, tree: Tree): string[] {
  const specifiers = syntax.parts.flatMap((statement) => statement.child('source')?.text.slice(1, -1) ?? []);
  return specifiers.flatMap((specifier) => scriptAt(specifier, file, tree) ?? []);
}

/** The script that a relative import names. */
export function scriptAt(specifier: string, importer: string, tree: Tree): string | undefined {
  return candidates(specifier, importer).find((file) => tree.has(file) && /\.[cm]?[jt]sx?$/.test(file));
}
