import type { SyntaxNode } from '../kit/node.ts';
import type { Import } from '../types.ts';

export interface Imported {
  /** The module, as written. */
  readonly from: string;
  /** What `from … import` takes from it. */
  readonly member: string | undefined;
  /** The name that it binds. */
  readonly local: string;
}

/** What a statement imports. Nothing, if it is no import. */
export function importedBy(statement: SyntaxNode): Imported[] {
  if (!/^(?:future_)?import_(?:from_)?statement$/.test(statement.type)) return [];
  const module = statement.type === 'future_import_statement' ? '__future__' : statement.child('module_name')?.text;
  return statement.parts
    .filter(({ field, type }) => field === 'name' || type === 'wildcard_import')
    .map((part) => {
      const name = (part.child('name') ?? part).text;
      const local = part.child('alias')?.text ?? name.replace(/\..*/, '');
      return module === undefined ? { from: name, member: undefined, local } : { from: module, member: name, local };
    });
}

/** One for each module that a statement imports from. */
export function importsOf(node: SyntaxNode): Import[] {
  const imported = importedBy(node);
  const modules = new Set(imported.map(({ from }) => from));
  return Array.from(modules, (module) => ({
    from: module,
    names: imported.filter(({ from }) => from === module).map(({ local }) => local),
    span: node.span,
    plain: node.parent?.type === 'module' && module !== '__future__',
    line: node.line,
  }));
}
