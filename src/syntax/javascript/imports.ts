import type { SyntaxNode } from '../kit/node.ts';
import type { Binding } from '../kit/scopes.ts';
import { descendants } from '../kit/walk.ts';
import type { Import } from '../types.ts';
import { keysTo, namesIn } from './bindings.ts';
import { stringValue } from './literals.ts';
import { isVitestHandle, type Script } from './script.ts';
import { keyOf, linksOf, withoutAwait } from './shapes.ts';

/** Where an imported value comes from. */
export interface Origin {
  readonly from: string;
  /** The properties that lead to it. Empty for a whole module or its default export. */
  readonly keys: readonly string[];
}

/** Modules whose default export, or whole, declares tests. */
export const RUNNERS = /^(?:node:test|bun:test|ava|tap|tape(?:-\w+)?|vitest|mocha|@jest\/globals|@playwright\/test)$/;
const LOADERS = /^(?:require|import|requireActual|importActual)$/;

export function readImports(script: Script): Import[] {
  const declared = script.root.children.flatMap((statement) => {
    const from = statement.is('import_statement', 'export_statement') ? sourceOf(statement) : undefined;
    if (from === undefined) return [];
    const names = importedBindings(script, statement).map(({ name }) => name.text);
    return [{ from, names, span: statement.span, plain: statement.type === 'import_statement', line: statement.line }];
  });
  const loaded = script.chains.flatMap((chain) => loadedBy(script, chain) ?? []);
  return [...declared, ...loaded]
    .map((one) => (RUNNERS.test(one.from) ? { ...one, isRunner: true } : one))
    .toSorted((a, b) => a.span[0] - b.span[0]);
}

export function sourceOf(statement: SyntaxNode): string | undefined {
  return stringValue((statement.childOfType('import_require_clause') ?? statement).child('source'));
}

export function importedBindings(script: Script, statement: SyntaxNode): Binding[] {
  return descendants(statement).flatMap((node) => {
    const binding = script.bindings.get(node);
    return binding?.name === node ? [binding] : [];
  });
}

export function originOf(binding: Binding | undefined): Origin | undefined {
  if (!binding) return undefined;
  const { name, declaration } = binding;
  if (declaration.type === 'import_statement') {
    const key = name.parent?.type === 'import_specifier' ? keyOf(name.parent) : 'default';
    return { from: sourceOf(declaration) ?? '', keys: key === 'default' ? [] : [key] };
  }
  const module = declaration.type === 'variable_declarator' ? moduleIn(declaration.child('value')) : undefined;
  if (!module) return undefined;
  const keys = [...module.keys, ...(keysTo(binding) ?? [])];
  return { from: module.from, keys: keys.filter((key) => key !== 'default') };
}

/** The origin of an expression that only loads a module, or reads a property of one. */
export function moduleIn(expression: SyntaxNode | undefined): Origin | undefined {
  if (!expression) return undefined;
  if (isVitestHandle(expression)) return { from: 'vitest', keys: [] };
  const [first, ...rest] = linksOf(withoutAwait(expression));
  if (!first || rest.some((link) => link.call)) return undefined;
  const load = first.node.type === 'await_expression' ? linksOf(withoutAwait(first.node)).at(-1) : first;
  const from = load && LOADERS.test(load.name) ? stringValue(load.args?.[0]) : undefined;
  return from === undefined ? undefined : { from, keys: rest.map((link) => link.name) };
}

function loadedBy(script: Script, chain: SyntaxNode): Import | undefined {
  const load = linksOf(chain).find((link, index) => LOADERS.test(link.name) && (index === 0 || link.name !== 'import'));
  const from = stringValue(load?.args?.[0]);
  if (from === undefined) return undefined;
  let statement = chain;
  let declarator: SyntaxNode | undefined;
  while (statement.parent && !/_(?:statement|declaration)$/.test(statement.type)) {
    if (statement.type === 'variable_declarator') declarator = statement;
    statement = statement.parent;
  }
  const value = declarator
    ? declarator.child('value')
    : statement.type === 'expression_statement' && statement.parts[0];
  const onlyLoads = moduleIn(value || undefined) !== undefined;
  return {
    from,
    names: onlyLoads ? namesIn(declarator?.child('name')).map((name) => name.text) : [],
    span: statement.span,
    plain: onlyLoads && statement.parent === script.root && statement.parts.length === 1,
    line: statement.line,
  };
}
