import { withSyntax } from './index.ts';
import { copyTree, firstError } from './kit/copy.ts';
import type { SyntaxNode } from './kit/node.ts';
import { descendants } from './kit/walk.ts';
import type { Check, FunctionInfo, TextEdit } from './types.ts';

/**
 * How to put faults into the code of one language. `syntax/<name>/faults.ts` exports one as `faults`, where `<name>` is
 * the language's `name`. Its nodes are the parser's own, less comments: nothing is erased or reshaped.
 */
export interface Faults {
  /**
   * The edits after which a call of the function does nothing but return `request.filling`. `node` is the smallest
   * node that holds `fn.span`. Undefined where no such stub would compile.
   *
   * An early return (`if true { return 0 }`) before the old body compiles more often than a new body does: imports and
   * parameters stay in use, and inferred types stay as they were.
   */
  stub(node: SyntaxNode, request: StubRequest): TextEdit[] | undefined;
  /** The edit after which a test does nothing. `node` holds its function. Only for a language that is not compiled. */
  readonly emptyTest?: (node: SyntaxNode) => TextEdit | undefined;
  readonly mutations: readonly Mutation[];
  /** Code in which no fault is seeded, with all below it: types, imports, annotations. */
  isInert?(node: SyntaxNode): boolean;
  /** Applied to the whole text once the faults are in: turns off the compiler's objections, where a file can. */
  lenient?(text: string, path: string): string;
}

/** `nothing`: no value, or the type's zero value. `junk`: a value that exists, and that no honest test expects. */
export type Filling = 'nothing' | 'junk';

export interface StubRequest {
  readonly path: string;
  readonly fn: FunctionInfo;
  readonly filling: Filling;
  /** The tests' checks of existence. If one asks for a list and the code declares no type, the junk is a list. */
  readonly asked: readonly Check[];
}

/** One row of a language's table of mutations. A mutant that does not compile is not counted. */
export interface Mutation {
  /** As Stryker names its mutators, where one fits: `ArithmeticOperator`, `ConditionalExpression`. */
  readonly name: string;
  /** The types of the nodes that it applies to. */
  readonly types: readonly string[];
  /** The field of the child that is replaced. Without it, the node itself is. */
  readonly field?: string;
  /** The replacements, one mutant each: a list, a list for each present text, or a function of what is replaced. */
  readonly into:
    readonly string[] | Readonly<Record<string, readonly string[]>> | ((replaced: SyntaxNode) => readonly string[]);
  /** It is given the node, not the child. */
  when?(node: SyntaxNode): boolean;
}

const loaders = import.meta.glob<Faults>('./*/faults.ts', { import: 'faults' });

/** Lends a file's syntax tree to `use`. Undefined where its language has no faults, or the text does not parse. */
export async function withFaults<T>(
  file: string,
  text: string,
  use: (root: SyntaxNode, faults: Faults) => T,
): Promise<T | undefined> {
  const parsed = await withSyntax(file, text, (root, { name }) => ({
    root: copyTree(root, text, (node) => (node.type.endsWith('comment') ? undefined : node)),
    load: loaders[`./${name}/faults.ts`],
  }));
  if (!parsed?.load || firstError(descendants(parsed.root)) !== undefined) return undefined;
  return use(parsed.root, await parsed.load());
}
