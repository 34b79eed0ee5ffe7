import type { Tree } from '../../git/tree.ts';
import { type Mutation, withFaults } from '../../syntax/faults.ts';
import { outlineOf } from '../../syntax/index.ts';
import type { SyntaxNode } from '../../syntax/kit/node.ts';
import { descendants } from '../../syntax/kit/walk.ts';
import { applyEdits, contains } from '../../syntax/spans.ts';
import type { TextEdit } from '../../syntax/types.ts';

export interface Position {
  readonly line: number;
  /** From 1, as the line is. */
  readonly column: number;
}

/** One seeded fault. */
export interface Mutant extends TextEdit {
  readonly file: string;
  readonly mutator: string;
  readonly start: Position;
  readonly end: Position;
  /** The whole file, with the fault in it. */
  faultyText(): string;
}

/** The faults that lie wholly on `lines`, or anywhere in the file. Undefined where its language has no mutations. */
export async function mutantsOf(tree: Tree, file: string, lines?: ReadonlySet<number>): Promise<Mutant[] | undefined> {
  const text = (await tree.text(file)) ?? '';
  const inlineTests = (await outlineOf(tree, file))?.inlineTests ?? [];
  return withFaults(file, text, (root, faults) => {
    const isLeftOut = (node: SyntaxNode): boolean =>
      Boolean(faults.isInert?.(node)) || inlineTests.some((span) => contains(span, node.span));
    const positionAt = (offset: number): Position => ({
      line: root.source.lineAt(offset),
      column: offset - text.lastIndexOf('\n', offset - 1),
    });
    const mutantFor = (mutator: string, edit: TextEdit): Mutant => ({
      ...edit,
      file,
      mutator,
      start: positionAt(edit.span[0]),
      end: positionAt(edit.span[1]),
      faultyText() {
        const faulty = applyEdits(text, [edit]);
        return faults.lenient?.(faulty, file) ?? faulty;
      },
    });
    return descendants(root, isLeftOut)
      .flatMap((node) => faults.mutations.flatMap((row) => editsOf(node, row).map((edit) => mutantFor(row.name, edit))))
      .filter(({ start, end }) => !lines || (lines.has(start.line) && lines.has(end.line)))
      .sort((a, b) => a.span[0] - b.span[0]);
  });
}

function editsOf(node: SyntaxNode, { types, field, into, when }: Mutation): TextEdit[] {
  if (!types.includes(node.type) || when?.(node) === false) return [];
  const replaced = field === undefined ? node : node.child(field);
  if (!replaced) return [];
  return replacementsFor(replaced, into)
    .filter((text) => text !== replaced.text)
    .map((text) => ({ span: replaced.span, text }));
}

function replacementsFor(replaced: SyntaxNode, into: Mutation['into']): readonly string[] {
  if (typeof into === 'function') return into(replaced);
  return Array.isArray(into) ? into : (new Map(Object.entries(into)).get(replaced.text) ?? []);
}
