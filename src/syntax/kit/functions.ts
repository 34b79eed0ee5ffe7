import type { Branch, FunctionInfo, Span } from '../types.ts';
import type { SyntaxNode } from './node.ts';

export interface FunctionRules {
  /** The types of the nodes that are functions. */
  readonly functions: ReadonlySet<string>;
  /** For each type of node that branches: the parts of it that run only on a condition. */
  readonly branches: Readonly<Record<string, (node: SyntaxNode) => readonly (Span | undefined)[]>>;
  describe(node: SyntaxNode): Pick<FunctionInfo, 'name' | 'body' | 'exported' | 'tokens' | 'leaks'>;
}

/** The functions among `nodes`, which are in the order of the source. */
export function collectFunctions(nodes: readonly SyntaxNode[], rules: FunctionRules): FunctionInfo[] {
  const found: { node: SyntaxNode; index: number; parent: number | undefined; branches: Branch[] }[] = [];
  const open: typeof found = [];
  for (const node of nodes) {
    if (!node.named) continue;
    while (open.at(-1)?.node.holds(node) === false) open.pop();
    if (rules.functions.has(node.type)) {
      const entry = { node, index: found.length, parent: open.at(-1)?.index, branches: [] };
      found.push(entry);
      open.push(entry);
    }
    for (const span of rules.branches[node.type]?.(node) ?? []) {
      if (span) open.at(-1)?.branches.push({ line: node.source.lineAt(span[0]), span });
    }
  }
  // Inner functions go first, so that a language that remembers tokens spells each node once.
  return found
    .toReversed()
    .map(({ node, parent, branches }) => ({
      ...rules.describe(node),
      line: node.line,
      span: node.span,
      parent,
      branches: branches.toSorted((a, b) => a.span[0] - b.span[0]),
    }))
    .toReversed();
}

/** A rule for `FunctionRules.branches`: the children in these fields. */
export function inFields(...fields: string[]): (node: SyntaxNode) => (Span | undefined)[] {
  return (node) => fields.map((field) => node.child(field)?.span);
}

/** From the first of `nodes` to the last. */
export function spanOf(nodes: readonly SyntaxNode[]): Span | undefined {
  const [first, last] = [nodes[0], nodes.at(-1)];
  return first && last && [first.start, last.end];
}
