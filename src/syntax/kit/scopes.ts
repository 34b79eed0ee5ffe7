import { remember } from '../../system/collections.ts';
import type { SyntaxNode } from './node.ts';

export interface Binding {
  /** The identifier that it declares. */
  readonly name: SyntaxNode;
  /** What declares it: a declarator, a function, an import. */
  readonly declaration: SyntaxNode;
  /** The node in which it can be seen. */
  readonly scope: SyntaxNode;
  readonly references: SyntaxNode[];
}

export interface ScopeRules {
  declares(node: SyntaxNode): readonly Omit<Binding, 'references'>[];
  /** The node is an identifier that names a variable. */
  refers(node: SyntaxNode): boolean;
}

/** The binding of each identifier, among all of a file's `nodes` in source order. A global has none. */
export function resolveNames(nodes: readonly SyntaxNode[], rules: ScopeRules): Map<SyntaxNode, Binding> {
  const scopes = new Map<SyntaxNode, Map<string, Binding>>();
  const resolved = new Map<SyntaxNode, Binding>();
  for (const declared of nodes.flatMap((node) => rules.declares(node))) {
    const binding = { ...declared, references: [] };
    remember(scopes, declared.scope, () => new Map()).set(declared.name.text, binding);
    resolved.set(declared.name, binding);
  }
  const open: SyntaxNode[] = [];
  for (const node of nodes) {
    while (open.at(-1)?.holds(node) === false) open.pop();
    if (node.children.length > 0 && scopes.has(node)) open.push(node);
    if (!rules.refers(node) || resolved.has(node)) continue;
    const name = node.text;
    const scope = open.findLast((candidate) => scopes.get(candidate)?.has(name));
    const binding = scope && scopes.get(scope)?.get(name);
    if (!binding) continue;
    binding.references.push(node);
    resolved.set(node, binding);
  }
  return resolved;
}
