import type { Declaration, FunctionInfo, Import, Language, Span, Tokens } from '../types.ts';
import { checkReader, hasEarlyReturn } from './checks.ts';
import { copyTree, firstError } from './copy.ts';
import type { Dialect, Item } from './dialect.ts';
import type { SyntaxNode } from './node.ts';
import { describeTests } from './test-cases.ts';
import { joinTokens } from './tokens.ts';
import { descendants } from './walk.ts';

interface Placed extends Item {
  readonly node: SyntaxNode;
}

export function outliner(dialect: Dialect): Language['outline'] {
  return (parsed, text, path) => {
    const root = copyTree(parsed, text, (node) => {
      if (node.named) node.type = dialect.types[node.type] ?? node.type;
      dialect.reshape?.(node);
      return node.type === 'comment' ? undefined : node;
    });
    const items = itemsIn(root.parts, '', dialect);
    const found = dialect.testsIn(root, path);
    const local = new Set(found.flatMap(({ helpers }) => [...helpers.keys()]));
    const checksIn = checkReader({
      ...dialect,
      // The checks of a helper in this file count in place of the call.
      assertionsOf: (node, read) => (local.has(dialect.calleeOf(node) ?? '') ? [] : dialect.assertionsOf(node, read)),
      mayReturn: (statement) => hasEarlyReturn(statement, isFunction),
    });
    const declare = (some: Placed[]): Declaration[] => some.map((item) => declarationOf(item, dialect));
    return {
      brokenAt: firstError(descendants(root)),
      tests: describeTests(found, dialect.tokensOf, checksIn),
      inlineTests: [],
      types: declare(items.filter(({ kind }) => kind === 'type')),
      declarations: declare(codeAmong(items, dialect)),
      functions: items.flatMap((item) => functionOf(item, dialect)),
      imports: [...items.flatMap((item) => importOf(item, root)), ...(dialect.impliedImports?.(root) ?? [])],
      checks: checksIn(root),
    };
  };
}

function itemsIn(nodes: readonly SyntaxNode[], owner: string, dialect: Dialect): Placed[] {
  return nodes.flatMap((node) => {
    const item = dialect.itemOf(node) ?? { name: '', kind: 'statement' };
    const name = owner && item.name && item.kind !== 'wiring' ? `${owner}.${item.name}` : item.name;
    return [{ ...item, name, node }, ...itemsIn(item.members ?? [], name || owner, dialect)];
  });
}

/** All but types, and the wiring that only types use. */
function codeAmong(items: readonly Placed[], dialect: Dialect): Placed[] {
  const code = items.filter(({ kind, binds }) => kind !== 'type' && !binds);
  const words = new Set(joinTokens(code.map((item) => ownTokens(item, dialect))));
  const isUsed = (name: string): boolean => (name === '*' ? code.length > 0 : words.has(name));
  return items.filter(({ kind, binds }) => kind !== 'type' && (binds?.some(isUsed) ?? true));
}

function ownTokens({ node, members, header }: Placed, { tokensOf }: Dialect): Tokens {
  if (!members) return tokensOf(node);
  const isOwn = (child: SyntaxNode): boolean => child.field !== 'body' && !members.some((one) => child.holds(one));
  return tokensOf(...(header ?? node.children.filter(isOwn)));
}

function declarationOf(item: Placed, dialect: Dialect): Declaration {
  const { node, name, kind, stub, isPrivate, from } = item;
  return {
    name,
    kind: kind === 'type' ? 'class' : kind,
    tokens: ownTokens(item, dialect),
    exported: !isPrivate && from === undefined && kind !== 'statement' && kind !== 'wiring',
    stub: kind === 'class' ? 'constant' : stub,
    line: node.line,
    span: node.span,
  };
}

function importOf({ node, from, binds = [], isPlain }: Placed, root: SyntaxNode): Import | [] {
  const plain = isPlain ?? node.parent === root;
  return from === undefined ? [] : { from, names: binds, span: node.span, plain, line: node.line };
}

function functionOf(
  { node, name, kind, body, isPrivate }: Placed,
  { tokensOf, isGuarded }: Dialect,
): FunctionInfo | [] {
  if (kind !== 'function' || !body) return [];
  const branches = descendants(body)
    .filter(isGuarded)
    .map(({ line, span }) => ({ line, span }));
  return {
    name,
    line: node.line,
    span: node.span,
    body: insideOf(body),
    parent: undefined,
    exported: !isPrivate,
    tokens: tokensOf(node),
    branches,
  };
}

/** A body less its braces, or the `=` before an expression. */
function insideOf({ type, text, span: [start, end] }: SyntaxNode): Span {
  if (!['function_body', 'block'].includes(type) || !/^[{=]/.test(text)) return [start, end];
  return [start + 1, text.startsWith('{') ? end - 1 : end];
}

function isFunction({ type }: SyntaxNode): boolean {
  return /lambda|anonymous_function|arrow_function|^method$/.test(type);
}
