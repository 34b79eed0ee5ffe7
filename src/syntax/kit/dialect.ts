import type { Import, Language, Span } from '../types.ts';
import { type CheckRules, hasEarlyReturn } from './checks.ts';
import { copyTree } from './copy.ts';
import type { FunctionRules } from './functions.ts';
import type { SyntaxNode } from './node.ts';
import { buildOutline, type FileParts, type Item } from './outline.ts';
import { describeTests, type FoundTest } from './test-cases.ts';
import { descendants } from './walk.ts';

/**
 * The short way to `buildOutline`, for a language that can be read one statement at a time.
 * `ruby/language.ts` is an example.
 */
export interface Dialect extends Pick<CheckRules, 'assertionsOf' | 'localOf' | 'isGuarded'> {
  /** Other names for types of node. A list of statements must be a `block`. Comments are dropped. */
  readonly types?: Readonly<Record<string, string>>;
  /** Mends a node in place, after its children, where the grammar's shape for it is wrong or one of several. */
  reshape?(node: SyntaxNode): void;
  readonly tokensOf: FileParts['tokensOf'];
  /** What a statement of the top level, or a member, declares. Undefined for a bare statement. */
  itemOf(node: SyntaxNode): DialectItem | undefined;
  /** The modules that code names with no import. */
  impliedImports?(root: SyntaxNode): Import[];
  testsIn(root: SyntaxNode, path: string): FoundTest[];
  /** The name of the helper that a node calls on the test itself. */
  calleeOf(node: SyntaxNode): string | undefined;
}

export interface DialectItem extends Pick<Item, 'stub' | 'binds'> {
  /** Its own name. Empty for a group that only holds others, such as a namespace block. */
  readonly name: string;
  /** A `type` changes no behaviour. */
  readonly kind: Item['kind'] | 'type';
  readonly isPrivate?: boolean;
  /** What it holds, which is no part of its own tokens. */
  readonly members?: readonly SyntaxNode[];
  /** Beside `members`: its own code. By default, the children that are not its body. */
  readonly header?: readonly SyntaxNode[];
  /** A function's statements. */
  readonly body?: SyntaxNode | undefined;
  /** For an import: where from. */
  readonly from?: string;
  /** An import that can be moved, although it is not at the top level. */
  readonly isPlain?: boolean;
}

/** An item with its node, and with the names of its owners before its own. */
type Placed = DialectItem & { readonly node: SyntaxNode };

export function outliner(dialect: Dialect): Language['outline'] {
  const { tokensOf } = dialect;
  return (parsed, text, path) => {
    const root = copyTree(parsed, text, (node) => {
      if (node.named) node.type = dialect.types?.[node.type] ?? node.type;
      dialect.reshape?.(node);
      return node.type === 'comment' ? undefined : node;
    });
    const placed = placeAll(root.parts, '', dialect);
    const tests = dialect.testsIn(root, path);
    const helpers = new Set(tests.flatMap((test) => [...test.helpers.keys()]));
    return buildOutline(root, {
      tokensOf,
      items: placed.map((item) => completed(item, dialect)),
      imports: [...placed.flatMap((item) => importOf(item, root)), ...(dialect.impliedImports?.(root) ?? [])],
      functions: functionRules(placed, dialect),
      checks: {
        ...dialect,
        callsOwnHelper: (node) => helpers.has(dialect.calleeOf(node) ?? ''),
        mayReturn: (statement) => hasEarlyReturn(statement, isFunction),
      },
      tests: (checksIn) => describeTests(tests, tokensOf, checksIn),
    });
  };
}

function placeAll(nodes: readonly SyntaxNode[], owner: string, dialect: Dialect): Placed[] {
  return nodes.flatMap((node) => {
    const item = dialect.itemOf(node) ?? { name: '', kind: 'statement' };
    const name = owner && item.name && item.kind !== 'wiring' ? `${owner}.${item.name}` : item.name;
    return [{ ...item, name, node }, ...placeAll(item.members ?? [], name || owner, dialect)];
  });
}

function completed(item: Placed, { tokensOf }: Dialect): Item {
  const { node, kind, members, header } = item;
  const isOwn = (child: SyntaxNode): boolean => child.field !== 'body' && !members?.some((one) => child.holds(one));
  return {
    ...item,
    kind: kind === 'type' ? 'class' : kind,
    isType: kind === 'type',
    tokens: members ? tokensOf(...(header ?? node.children.filter(isOwn))) : tokensOf(node),
    exported: !item.isPrivate && kind !== 'statement' && kind !== 'wiring',
    stub: kind === 'class' ? 'constant' : item.stub,
  };
}

function importOf({ node, from, binds = [], isPlain }: Placed, root: SyntaxNode): Import | [] {
  const plain = isPlain ?? node.parent === root;
  return from === undefined ? [] : { from, names: binds, span: node.span, plain, line: node.line };
}

/** Only the items count as functions, so a lambda's branches belong to the function around it. */
function functionRules(items: readonly Placed[], { isGuarded, tokensOf }: Dialect): FunctionRules {
  const bodies = new Map(items.filter(({ kind }) => kind === 'function').map(({ node, body }) => [node, body]));
  return {
    isFunction: (node) => bodies.get(node) !== undefined,
    branches: {},
    describe(node) {
      const body = bodies.get(node) ?? node;
      const guarded = descendants(body).filter(isGuarded);
      return {
        body: insideOf(body),
        branches: guarded.map((one) => ({ line: one.line, span: one.span, tokens: tokensOf(one) })),
      };
    },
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
