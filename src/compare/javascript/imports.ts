import type { Tree } from '../../git/tree.ts';
import { outlineOf } from '../../syntax/index.ts';
import { resolve } from '../../syntax/javascript/habits/resolve.ts';
import { candidates } from '../../syntax/javascript/paths.ts';
import type { SyntaxNode } from '../../syntax/kit/node.ts';

export function importedFiles({ file, syntax }: { file: string; syntax: SyntaxNode }, tree: Tree): string[] {
  const specifiers = syntax.parts.flatMap((statement) => statement.child('source')?.text.slice(1, -1) ?? []);
  return specifiers.flatMap((specifier) => scriptAt(specifier, file, tree) ?? []);
}

export async function loadedBy(testFiles: readonly string[], tree: Tree): Promise<string[]> {
  const found = new Set(testFiles);
  for (const file of found) {
    const imports = (await outlineOf(tree, file))?.imports ?? [];
    const targets = await Promise.all(imports.map(({ from }) => resolve(from, file, tree)));
    for (const target of targets.flat()) found.add(target);
  }
  return [...found];
}

/** The script that a relative import names. */
export function scriptAt(specifier: string, importer: string, tree: Tree): string | undefined {
  return candidates(specifier, importer).find((file) => tree.has(file) && /\.[cm]?[jt]sx?$/.test(file));
}
