import { remember } from '../../system/collections.ts';
import type { Check, Span, TestCase, TextEdit, Tokens } from '../types.ts';
import type { ChecksIn } from './checks.ts';
import type { SyntaxNode } from './node.ts';
import { isWord, joinTokens } from './tokens.ts';
import { reachable } from './walk.ts';

/** Where the parts of a test are. A language finds these, and `describeTests` does the rest. */
export interface FoundTest extends Pick<TestCase, 'name' | 'pattern'> {
  readonly node: SyntaxNode;
  /** Where the test is more than its node, as with Rust's attributes. */
  readonly span?: Span;
  /** Its parameters and statements, less markers. */
  readonly own: readonly SyntaxNode[];
  /** The hooks and tables that run with it. */
  readonly setting: readonly SyntaxNode[];
  /** The names of helpers that it uses without calling them, such as the method in `@MethodSource("rows")`. */
  readonly mentions?: Tokens;
  /** What it could use from its file, by name. */
  readonly helpers: ReadonlyMap<string, readonly SyntaxNode[]>;
  readonly marks: readonly Mark[];
  /** The check that an annotation makes, such as `#[should_panic]`. */
  readonly annotatedCheck?: Check | undefined;
}

/** A marker, with the edit that takes it off. */
export interface Mark extends TextEdit {
  readonly marker: NonNullable<TestCase['marker']>;
}

/** A skip marker that is taken off by deleting it. */
export function skipMark({ span }: { span: Span }): Mark {
  return { marker: 'skip', span, text: '' };
}

/** A skip marker that is a part of a title, such as the `DISABLED_` at `start`. */
export function skipText(start: number, text: string): Mark {
  return skipMark({ span: [start, start + text.length] });
}

/** The marker that counts, and the edits that make the test run. */
export function markedBy(marks: readonly Mark[]): Pick<TestCase, 'marker' | 'unmark'> {
  const disabling = marks.filter(({ marker }) => marker !== 'focus');
  return { marker: (disabling[0] ?? marks[0])?.marker, unmark: disabling.map(({ span, text }) => ({ span, text })) };
}

export function describeTests(
  tests: readonly FoundTest[],
  tokensOf: (...nodes: SyntaxNode[]) => Tokens,
  checksIn: ChecksIn,
): TestCase[] {
  // Many tests share each hook and helper.
  const known = new Map<SyntaxNode, Tokens>();
  const sharedTokens = (code: SyntaxNode): Tokens => remember(known, code, () => tokensOf(code));

  return tests.map((test) => {
    const { node, own, setting, mentions = [], marks, annotatedCheck } = test;
    const body = tokensOf(...own);
    const words = joinTokens([body, mentions, ...setting.map(sharedTokens)]);
    const helpers = namedBy(words, test.helpers, sharedTokens).filter((helper) => !setting.includes(helper));
    const checks = [...own, ...setting, ...helpers].flatMap(checksIn);
    return {
      name: test.name,
      pattern: test.pattern,
      line: node.line,
      span: test.span ?? node.span,
      body,
      context: joinTokens([...setting, ...helpers].map(sharedTokens)),
      checks: annotatedCheck ? [annotatedCheck, ...checks] : checks,
      ...markedBy(marks),
    };
  });
}

/** Nodes by the names that they declare. */
export function byName(
  nodes: readonly SyntaxNode[],
  namesOf: (node: SyntaxNode) => readonly string[],
): Map<string, SyntaxNode[]> {
  const found = new Map<string, SyntaxNode[]>();
  for (const node of nodes) {
    for (const name of namesOf(node)) remember(found, name, () => []).push(node);
  }
  return found;
}

/** The helpers that `tokens` name, then the helpers that those name, and so on, in the order of first use. */
export function namedBy(
  tokens: Tokens,
  helpers: FoundTest['helpers'],
  tokensOf: (helper: SyntaxNode) => Tokens,
): SyntaxNode[] {
  const named = (some: Tokens): SyntaxNode[] => some.filter(isWord).flatMap((word) => helpers.get(word) ?? []);
  return [...reachable(named(tokens), (helper) => named(tokensOf(helper)))];
}
