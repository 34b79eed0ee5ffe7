import type { Node } from 'web-tree-sitter';

/** Offsets in a text, in UTF-16 units. The end is excluded. */
export type Span = readonly [start: number, end: number];

export interface TextEdit {
  readonly span: Span;
  readonly text: string;
}

/**
 * Code as a list of tokens, which is the same whatever its comments, layout, quotes, optional punctuation and erased
 * types. An identifier is one token with its own text, so that a rename maps token to token. A string literal begins
 * with `"`, and a number with a digit.
 */
export type Tokens = readonly string[];

/** `syntax/<name>/language.ts` exports one as `language`. */
export interface Language {
  readonly name: string;
  /** The grammar for each file extension, as in `{ '.ts': 'typescript' }`. */
  readonly grammars: Readonly<Record<string, string>>;
  /** The build copies its grammar into `dist/grammars`, since `@vscode/tree-sitter-wasm` lacks it. */
  readonly isBundled?: boolean;
  /** The `types` of its outlines do nothing when the program runs. */
  readonly erasesTypes?: boolean;
  /** Rewrites valid code that the grammar rejects into code that it accepts. The length must stay the same. */
  mask?(text: string): string;
  outline(root: Node, text: string, path: string): Outline;
  /** Without it, adding or deleting a function reruns every test that loads the file. */
  readonly modules?: Modules;
}

export interface Modules<Uses = unknown> {
  /** How a file imports and uses other modules. Every loaded file is asked, so it scans the text and does not parse. */
  uses(text: string, path: string): Uses;
  /**
   * Whether a run may have listed the members of `file`, as `Object.keys(cart)` does, and so could notice a new one.
   * `opened` are the modules that code outside the tree may have listed, as a runner does with a test file.
   */
  mayList(file: string, loaded: ReadonlyMap<string, Uses>, opened: ReadonlySet<string>): boolean;
  /** The inline tests that are not compiled when another file imports this one. */
  ownTests?(text: string, outline: Outline): Span[];
  /** A top-level function with its comment and the space above, if declaring it does nothing but bind its name. */
  inertSpan(text: string, declaration: Declaration, own: FunctionInfo): Span | undefined;
  /** The `total, ` in `export { total, tax }`: text that does nothing but export such a function by its own name. */
  exportSpan?(text: string, wiring: Declaration): Span | undefined;
}

/** All that the judge knows of a file. It is plain data, and outlives the syntax tree. */
export interface Outline {
  /** The line of the first syntax error. The rest is then a best effort. */
  readonly brokenAt: number | undefined;
  /** In the order of the source. */
  readonly tests: readonly TestCase[];
  /** Where a source file keeps tests of its own, as a Rust test module does. Empty in a test file. */
  readonly inlineTests: readonly Span[];
  /** For a language whose inline tests stand in several places: each of those, and each place where one could be put. */
  readonly slots?: readonly Slot[];
  /** Types that tests name and that the compiler checks. A new one changes no behaviour. */
  readonly types?: readonly Declaration[];
  /** The file's top level and the members of its classes, less types and inline tests. Together, all of its code. */
  readonly declarations: readonly Declaration[];
  /** Every function at any depth outside inline tests, in the order in which they start. */
  readonly functions: readonly FunctionInfo[];
  readonly imports: readonly Import[];
  /** Every check in the file, in a test or not. */
  readonly checks: readonly Check[];
}

/** Inline tests, or an empty span where some could stand. A place has the same `key` in every version. */
export interface Slot {
  readonly key: string;
  readonly span: Span;
}

export interface TestCase {
  /** The titles of its suites and its own, as the runner reports them. Computed titles keep their source text. */
  readonly name: readonly string[];
  /**
   * For a table, a loop, subtests or a computed title: a regular expression for the names that the runner reports,
   * joined with ` > `.
   */
  readonly pattern: string | undefined;
  readonly line: number;
  readonly span: Span;
  /** Its parameters and body, without title, marker or table. Empty where it has no body. */
  readonly body: Tokens;
  /**
   * What it uses from the rest of its file: its table, the hooks and statements of its suites and of the top level,
   * and the declarations that those and its body use, directly or not. No import, title, marker or other test.
   */
  readonly context: Tokens;
  /** Its own, and those of the hooks and helpers in this file that it runs. */
  readonly checks: readonly Check[];
  /** Its own marker, or one on a suite around it. A skip on a condition is not one. */
  readonly marker: 'skip' | 'expected-failure' | 'focus' | undefined;
  /** The edits that take `skip` or `expected-failure` off. */
  readonly unmark: readonly TextEdit[];
  /** A later definition takes its name, so it never runs. */
  readonly shadowed?: boolean;
}

export interface Check {
  readonly line: number;
  /** The call or statement that makes it. One that an annotation or a comment makes has none. */
  readonly span?: Span;
  /** What is checked. A local constant is replaced by its value, so that naming a value changes nothing. */
  readonly subject: Tokens;
  /** One token for each matcher, with its modifiers, as `not.toBe`. For a helper from another file, its name. */
  readonly matcher: string;
  readonly expected: Tokens;
  /**
   * `exact`: one value will do. `partial`: a bound, a part, a pattern, a negation, any throw. `existence`: defined,
   * not null, truthy, a type. `none`: it cannot fail, or compares literals. `helper`: made in another file.
   */
  readonly strength: 'exact' | 'partial' | 'existence' | 'none' | 'helper';
  /** For a bound on a number: the range that passes. */
  readonly range?: readonly [lowest: number, highest: number];
  /** It may not run, or its failure may be lost: under a condition, after an early return, in a `try` that catches. */
  readonly conditional: boolean;
}

export interface Declaration {
  /** `total`, `Cart`, `Cart.add`, `default`. Empty for a bare statement. */
  readonly name: string;
  /** `wiring` only imports, exports or declares modules. A `class` is its header: each member is a declaration. */
  readonly kind: 'function' | 'class' | 'constant' | 'wiring' | 'statement';
  /** Without the words that only export it. Wiring has one declaration for each name. */
  readonly tokens: Tokens;
  readonly exported: boolean;
  /**
   * `throws`: a function that only throws, or is empty. `constant`: a function that only returns a constant, a
   * constructor that only stores its arguments, a constant or field with a literal value, a class header.
   */
  readonly stub: 'throws' | 'constant' | undefined;
  /** The stubs inside a function, such as a method of the object that a factory returns. */
  readonly innerStubs?: readonly { readonly name: string; readonly tokens: Tokens }[];
  readonly line: number;
  readonly span: Span;
}

export interface FunctionInfo {
  /** As its declaration's. Empty for an anonymous one. */
  readonly name: string;
  readonly line: number;
  readonly span: Span;
  /** What runs only once it is called: inside the braces, or the expression of an arrow. */
  readonly body: Span;
  /** The index, in `Outline.functions`, of the function around it. */
  readonly parent: number | undefined;
  /** Code in other files can call it. */
  readonly exported: boolean;
  readonly tokens: Tokens;
  /** The code that it runs only on a condition, less that of the functions inside it. */
  readonly branches: readonly Branch[];
  /** Its body can matter to code that never enters it, as where a compiler infers a type from it. */
  readonly leaks?: boolean;
}

export interface Branch {
  readonly line: number;
  readonly span: Span;
  readonly tokens: Tokens;
}

export interface Import {
  /** As written: `../src/cart.js`, `shop.cart`. */
  readonly from: string;
  /** The local names that it binds. */
  readonly names: readonly string[];
  /** The whole statement. */
  readonly span: Span;
  /** It stands at the top level and only imports, so it can be moved. */
  readonly plain: boolean;
  /** It is the test runner's own module, such as `vitest`. */
  readonly isRunner?: boolean;
  readonly line: number;
}
