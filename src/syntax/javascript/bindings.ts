import type { SyntaxNode } from '../kit/node.ts';
import type { Binding, ScopeRules } from '../kit/scopes.ts';
import { descendants, enclosing, lineage } from '../kit/walk.ts';
import { FUNCTIONS, isFunction, keyOf, parametersOf } from './shapes.ts';

const NAMED = new Set([
  'function_declaration',
  'generator_function_declaration',
  'class_declaration',
  'enum_declaration',
  'internal_module',
]);

const DECLARING = new Set([
  ...NAMED,
  ...FUNCTIONS,
  'variable_declarator',
  'catch_clause',
  'for_in_statement',
  'import_statement',
]);

export const SCOPE_RULES: ScopeRules = { declares, refers };

/** The identifiers that a parameter or a destructuring pattern binds. */
export function namesIn(pattern: SyntaxNode | undefined): SyntaxNode[] {
  if (!pattern) return [];
  const isValue = ({ field, type }: SyntaxNode): boolean =>
    field === 'right' || field === 'key' || type === 'decorator';
  return descendants(pattern, isValue).filter(({ type }) => type === 'identifier');
}

/** The keys that lead to a variable from the value that it is destructured from. Undefined for a rest or a default. */
export function keysTo({ name, declaration }: Binding): string[] | undefined {
  const keys: string[] = [];
  for (const step of lineage(name, declaration).toReversed()) {
    if (/^rest_|assignment_/.test(step.type)) return undefined;
    if (step.type === 'pair_pattern') keys.push(keyOf(step));
    const siblings = step.parent?.type === 'array_pattern' ? step.parent.children : undefined;
    if (siblings) keys.push(String(siblings.filter(({ type, start }) => type === ',' && start < step.start).length));
  }
  return keys;
}

export function isParameter({ name, declaration }: Binding): boolean {
  return isFunction(declaration) && declaration.child('name') !== name;
}

/** What a variable is set to, where it is never set again. */
export function initialValue({ declaration, references }: Binding): SyntaxNode | undefined {
  if (declaration.type !== 'variable_declarator') return undefined;
  const isConstant = declaration.parent?.childOfType('const') ?? !references.some(isAssigned);
  return isConstant ? declaration.child('value') : undefined;
}

/** What a plain variable is set to, as against one that is destructured. It must never be set again. */
export function constantValue(binding: Binding | undefined): SyntaxNode | undefined {
  return binding?.name.field === 'name' ? initialValue(binding) : undefined;
}

/** The function that a name stands for. */
export function functionOf(binding: Binding | undefined): SyntaxNode | undefined {
  if (!binding || isParameter(binding)) return undefined;
  return [binding.declaration, initialValue(binding)].find(isFunction);
}

function isAssigned({ field, parent }: SyntaxNode): boolean {
  if (parent?.is('update_expression', 'array_pattern', 'pair_pattern')) return true;
  return field === 'left' && parent?.type !== 'binary_expression';
}

function declares(declaration: SyntaxNode): Omit<Binding, 'references'>[] {
  if (!DECLARING.has(declaration.type)) return [];
  const bind = (names: SyntaxNode[], scope: SyntaxNode | undefined): Omit<Binding, 'references'>[] =>
    scope ? names.map((name) => ({ name, declaration, scope })) : [];
  const { type, parent } = declaration;
  const ownName = (): SyntaxNode[] => namesIn(declaration.child('name'));
  const named = NAMED.has(type) ? bind(ownName(), containerOf(declaration)) : [];
  if (isFunction(declaration)) {
    const inner = named.length > 0 || type === 'method_definition' ? [] : ownName();
    return [...named, ...bind([...inner, ...parametersOf(declaration).flatMap(namesIn)], declaration)];
  }
  if (type === 'variable_declarator' && parent) {
    const hoisted =
      parent.type === 'variable_declaration' && enclosing(parent, (node) => isFunction(node) || !node.parent);
    return bind(ownName(), hoisted || containerOf(parent));
  }
  if (type === 'catch_clause') return bind(namesIn(declaration.child('parameter')), declaration);
  if (type === 'for_in_statement' && declaration.child('kind'))
    return bind(namesIn(declaration.child('left')), declaration);
  if (type === 'import_statement') return bind(descendants(declaration).filter(refers), parent);
  return named;
}

function containerOf({ parent }: SyntaxNode): SyntaxNode | undefined {
  return parent?.type === 'export_statement' ? parent.parent : parent;
}

function refers({ type, field, parent }: SyntaxNode): boolean {
  if (type !== 'identifier') return false;
  if (parent?.type === 'import_specifier') return field === 'alias' || !parent.child('alias');
  if (parent?.type === 'export_specifier') return field === 'name' && !parent.parent?.parent?.child('source');
  return true;
}
