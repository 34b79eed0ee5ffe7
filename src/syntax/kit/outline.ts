import type { Declaration, Import, Outline, Span, TestCase, Tokens } from '../types.ts';
import { checkReader, type CheckRules, type ChecksIn } from './checks.ts';
import { firstError } from './copy.ts';
import { collectFunctions, type FunctionRules } from './functions.ts';
import type { SyntaxNode } from './node.ts';
import { joinTokens } from './tokens.ts';
import { descendants } from './walk.ts';

/** What a language finds in one file. `buildOutline` does the rest. */
export interface FileParts {
  tokensOf(...nodes: (SyntaxNode | undefined)[]): Tokens;
  readonly items: readonly Item[];
  readonly imports: readonly Import[];
  readonly functions: FunctionRules;
  readonly checks: CheckRules;
  tests(checksIn: ChecksIn): TestCase[];
}

/** A declaration, with only the fields that differ from their defaults. */
export interface Item extends Pick<Declaration, 'name' | 'kind'> {
  readonly node: SyntaxNode | Import;
  readonly tokens: Tokens;
  /** By default, the node's. */
  readonly span?: Span;
  readonly exported?: boolean;
  readonly stub?: Declaration['stub'];
  /** It changes no behaviour, and goes in `Outline.types`. */
  readonly isType?: boolean;
  /** For wiring that only binds names: those names, or `*` for any. It is left out unless code uses one. */
  readonly binds?: readonly string[];
}

export function buildOutline(root: SyntaxNode, parts: FileParts): Outline {
  const { tokensOf, items } = parts;
  const checksIn = checkReader(parts.checks, tokensOf);
  const functionItems = new Map(items.filter(({ kind }) => kind === 'function').map((item) => [item.node, item]));
  return {
    brokenAt: firstError(descendants(root)),
    tests: parts.tests(checksIn),
    inlineTests: [],
    types: items.filter(({ isType }) => isType).map(declarationOf),
    declarations: withoutUnusedWiring(items.filter(({ isType }) => !isType)).map(declarationOf),
    functions: collectFunctions(root, parts.functions, tokensOf, (node) => functionItems.get(node)),
    imports: parts.imports,
    checks: checksIn(root),
  };
}

function withoutUnusedWiring(items: readonly Item[]): Item[] {
  const code = items.filter(({ binds }) => !binds);
  const words = new Set(joinTokens(code.map(({ tokens }) => tokens)));
  const isUsed = (name: string): boolean => (name === '*' ? code.length > 0 : words.has(name));
  return items.filter(({ binds }) => binds?.some(isUsed) ?? true);
}

function declarationOf({ node, name, kind, tokens, exported = false, stub, span = node.span }: Item): Declaration {
  return { name, kind, tokens, exported, stub, line: node.line, span };
}
