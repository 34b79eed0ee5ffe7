import { contains } from '../spans.ts';
import type { Span } from '../types.ts';
import type { SyntaxNode } from './node.ts';

// Nothing here recurses: a long chain of operators or calls is a tree thousands of levels deep.

/** `root` and the nodes below it, in the order of the source, less those that `skip` picks and all below them. */
export function descendants(root: SyntaxNode, skip?: (node: SyntaxNode) => boolean): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node !== root && skip?.(node)) continue;
    found.push(node);
    pushReversed(pending, node.children);
  }
  return found;
}

/** `node` and the nodes above it, innermost first, that lie below `limit`. */
export function lineage(node: SyntaxNode, limit?: SyntaxNode): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  for (let at: SyntaxNode | undefined = node; at && at !== limit; at = at.parent) found.push(at);
  return found;
}

/** The nearest node above `node` that `matches`. */
export function enclosing(node: SyntaxNode, matches: (node: SyntaxNode) => boolean): SyntaxNode | undefined {
  let at = node.parent;
  while (at && !matches(at)) at = at.parent;
  return at;
}

/** For readers that do recurse: no one writes code this deep, and to follow it could overflow the stack. */
export function isTooDeep(node: SyntaxNode): boolean {
  return lineage(node).length > 100;
}

/** The seeds and all that they lead to, directly or not, in the order of discovery. */
export function reachable<T>(seeds: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const found = new Set(seeds);
  for (const item of found) for (const other of next(item)) found.add(other);
  return found;
}

/** Expands items, depth first, until only tokens are left. `written` counts the tokens so far. */
export function spell<T extends object>(
  pieces: readonly (T | string)[],
  expand: (item: T, written: number) => readonly (T | string)[],
): string[] {
  const tokens: string[] = [];
  const pending = pieces.toReversed();
  for (let piece = pending.pop(); piece !== undefined; piece = pending.pop()) {
    if (typeof piece === 'string') tokens.push(piece);
    else pushReversed(pending, expand(piece, tokens.length));
  }
  return tokens;
}

function pushReversed<T>(stack: T[], items: readonly T[]): void {
  for (let index = items.length - 1; index >= 0; index--) stack.push(items[index] as T);
}

/** The smallest node that holds a span. */
export function nodeAround(root: SyntaxNode, span: Span): SyntaxNode {
  let node = root;
  for (let inner: SyntaxNode | undefined = root; inner; inner = node.children.find((one) => contains(one.span, span))) {
    node = inner;
  }
  return node;
}
