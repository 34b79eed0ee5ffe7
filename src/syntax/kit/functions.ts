import { contains, overlaps } from '../spans.ts';
import type { Branch, FunctionInfo, Span, Tokens } from '../types.ts';
import type { SyntaxNode } from './node.ts';
import { joinTokens } from './tokens.ts';
import { descendants } from './walk.ts';

export interface FunctionRules {
  isFunction(node: SyntaxNode): boolean;
  /** Code to leave out, with all below it. */
  skip?(node: SyntaxNode): boolean;
  /** For each type of node that branches: the parts of it that run only on a condition. */
  readonly branches: Readonly<Record<string, (node: SyntaxNode) => readonly (Span | undefined)[]>>;
  /** The fields of a function for which the defaults of `collectFunctions` are wrong. */
  describe(node: SyntaxNode): Partial<FunctionInfo>;
}

/** The functions below `root`, in the order of the source. One that has no declaration is not exported. */
export function collectFunctions(
  root: SyntaxNode,
  rules: FunctionRules,
  tokensOf: (node: SyntaxNode) => Tokens,
  declarationOf: (node: SyntaxNode) => { name: string; exported?: boolean } | undefined,
): FunctionInfo[] {
  const found: { node: SyntaxNode; index: number; parent: number | undefined; branches: Branch[] }[] = [];
  const open: typeof found = [];
  for (const node of descendants(root, rules.skip)) {
    if (!node.named) continue;
    while (open.at(-1)?.node.holds(node) === false) open.pop();
    if (rules.isFunction(node)) {
      const entry = { node, index: found.length, parent: open.at(-1)?.index, branches: [] };
      found.push(entry);
      open.push(entry);
    }
    for (const span of rules.branches[node.type]?.(node) ?? []) {
      if (span)
        open.at(-1)?.branches.push({
          line: node.source.lineAt(span[0]),
          span,
          tokens: joinTokens(nodesWithin(node, span).map((one) => tokensOf(one))),
        });
    }
  }
  // Inner functions go first, so that a language that remembers tokens spells each node once.
  return found
    .toReversed()
    .map(({ node, parent, branches }) => ({
      name: declarationOf(node)?.name ?? node.textOf('name'),
      exported: declarationOf(node)?.exported ?? false,
      tokens: tokensOf(node),
      body: withoutBraces(node.child('body') ?? node),
      line: node.line,
      span: node.span,
      parent,
      branches: branches.toSorted((a, b) => a.span[0] - b.span[0]),
      ...rules.describe(node),
    }))
    .toReversed();
}

/** The largest nodes, from `node` down, that lie inside a span. */
function nodesWithin(node: SyntaxNode, span: Span): SyntaxNode[] {
  if (contains(span, node.span)) return [node];
  return node.children.filter((child) => overlaps(child.span, span)).flatMap((child) => nodesWithin(child, span));
}

/** A rule for `FunctionRules.branches`: the children in these fields. */
export function inFields(...fields: string[]): (node: SyntaxNode) => (Span | undefined)[] {
  return (node) => fields.map((field) => node.child(field)?.span);
}

/** The inside of a block, or the whole of any other node. */
export function withoutBraces(node: SyntaxNode): Span {
  return node.is('block', 'constructor_body') ? [node.start + 1, node.end - 1] : node.span;
}

/** From the first of `nodes` to the last. */
export function spanOf(nodes: readonly SyntaxNode[]): Span | undefined {
  const [first, last] = [nodes[0], nodes.at(-1)];
  return first && last && [first.start, last.end];
}
