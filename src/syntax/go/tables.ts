import type { SyntaxNode } from '../kit/node.ts';
import { descendants, lineage } from '../kit/walk.ts';
import { assignmentIn, namesIn, specsOf, stringValue } from './file.ts';

export interface Table {
  /** The braces that hold the rows. */
  readonly literal: SyntaxNode;
  readonly rows: readonly Row[];
}

export interface Row {
  readonly node: SyntaxNode;
  readonly title: string;
  /** The row, less its title. */
  readonly cells: readonly SyntaxNode[];
}

/** The table whose rows give a subtest its `title`, as `tt.name` or a map's key does. Each row must spell its own. */
export function tableOf(title: SyntaxNode, root: SyntaxNode): Table | undefined {
  const variable = (title.child('operand') ?? title).text;
  const clause = lineage(title)
    .map((node) => node.childOfType('range_clause'))
    .find((range) => range?.child('left')?.parts.some(({ text }) => text === variable));
  const table = clause && valueOf(clause.child('right'), root);
  const literal = table?.type === 'composite_literal' ? table.child('body') : undefined;
  if (!literal) return undefined;

  const field = title.child('field')?.text;
  const position = fieldsOf(table?.child('type')?.child('element'), root).indexOf(field ?? '');
  const rows = literal.parts.flatMap((node): Row[] => {
    const cells = field === undefined ? node.parts : cellsOf(node);
    const keyed = cells.find((cell) => cell.type === 'keyed_element' && cell.child('key')?.text === field);
    const cell = field === undefined ? (node.child('key') ?? node) : (keyed ?? cells[position]);
    const text = stringValue(keyed?.child('value') ?? cell);
    return text === undefined
      ? []
      : [{ node, title: text, cells: cell === node ? [node] : cells.filter((one) => one !== cell) }];
  });
  return rows.length === literal.parts.length ? { literal, rows } : undefined;
}

/** What a variable was last given before this use, in its function or else at the top level. */
function valueOf(use: SyntaxNode | undefined, root: SyntaxNode): SyntaxNode | undefined {
  if (use?.type !== 'identifier') return use;
  const earlier = lineage(use, root).flatMap(({ parent, start }) =>
    parent?.type === 'block' ? parent.parts.filter(({ end }) => end <= start).toReversed() : [],
  );
  return [...earlier, ...root.parts.flatMap(specsOf)]
    .map(assignmentIn)
    .find(({ targets }) => targets[0]?.text === use.text)?.values[0];
}

function cellsOf(row: SyntaxNode): SyntaxNode[] {
  return descendants(row).find(({ type }) => type === 'literal_value')?.parts ?? [];
}

/** The fields of a struct, in order: written in place, or declared in this file. */
function fieldsOf(type: SyntaxNode | undefined, root: SyntaxNode): string[] {
  const isItsSpec = (node: SyntaxNode): boolean =>
    node.type === 'type_spec' && node.child('name')?.text === type?.text.replace('*', '');
  const inFunction = type && lineage(type, root).at(-1);
  const specs = [...(inFunction ? descendants(inFunction) : []), ...root.parts.flatMap(specsOf)];
  const struct = type?.type === 'struct_type' ? type : specs.find(isItsSpec)?.child('type');
  return (struct?.parts[0]?.parts ?? []).flatMap(namesIn).map(({ text }) => text);
}
