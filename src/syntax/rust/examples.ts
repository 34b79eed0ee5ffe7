import { groupBy } from '../../system/collections.ts';
import { checkOnLine } from '../kit/checks.ts';
import { splitAt } from '../kit/expressions.ts';
import type { SyntaxNode } from '../kit/node.ts';
import type { Check, Span, TestCase, Tokens } from '../types.ts';
import { macroAssertions } from './checks.ts';
import { pathOf, type RustFile, type RustItem } from './items.ts';

/** A doc test. */
export interface Example {
  readonly test: TestCase;
  /** What it documents. Undefined for the file itself. */
  readonly owner: RustItem | undefined;
}

const DOC = /^\/\/(?:\/(?!\/)|!) ?(.*)/;
const FENCE = /^\s*(`{3,}|~{3,})\s*(.*)/;
/** Any other word after the fence names another language. */
const RUST = /^(rust|ignore(-\S+)?|should_panic|no_run|compile_fail|test_harness|standalone_crate|edition\d+|E\d{4})?$/;
const TOKEN = /\/\/.*|"(?:\\[^]|[^"\\])*"|\d[\w]*(?:\.\d\w*)?|[\p{L}_][\p{L}\d_]*|::|&&|\|\||[=!<>]=|\.\.=?|\S/gu;

/** The fenced examples in doc comments, each named after its item and its place among that item's examples. */
export function readExamples({ comments, items, isTestFile }: RustFile): Example[] {
  if (isTestFile) return [];
  const lines = comments.filter(({ type, text }) => type === 'line_comment' && DOC.test(text));
  const ownerOf = (comment: SyntaxNode): RustItem | undefined => {
    const around = items.findLast(({ node }) => node.holds(comment));
    if (comment.text.startsWith('//!')) return around;
    return items.find(({ node, parent }) => node.start >= comment.end && parent === around) ?? around;
  };
  return [...groupBy(fenced(lines), ([first]) => first && ownerOf(first))].flatMap(([owner, blocks]) =>
    owner?.forTests ? [] : blocks.map((block, index) => ({ owner, test: testOf(block, owner, index) })),
  );
}

function contentOf(line: SyntaxNode | undefined): string {
  return DOC.exec(line?.text ?? '')?.[1] ?? '';
}

/** The lines of each block of Rust, with its fences. */
function fenced(lines: readonly SyntaxNode[]): SyntaxNode[][] {
  const blocks: SyntaxNode[][] = [];
  let open: { fence: string; lines: SyntaxNode[] } | undefined;
  for (const line of lines) {
    if (line.line !== (open?.lines.at(-1)?.line ?? 0) + 1) open = undefined;
    const [, fence, words = ''] = FENCE.exec(contentOf(line)) ?? [];
    if (open) {
      open.lines.push(line);
      if (fence?.startsWith(open.fence)) open = undefined;
    } else if (fence) {
      open = { fence, lines: [line] };
      if (words.split(/[\s,]+/).every((word) => RUST.test(word))) blocks.push(open.lines);
    }
  }
  return blocks;
}

function testOf(lines: readonly SyntaxNode[], owner: RustItem | undefined, index: number): TestCase {
  const [first, last] = [lines[0], lines.at(-1)] as [SyntaxNode, SyntaxNode];
  const code = lines.slice(1, -1).map((line) => contentOf(line).replace(/^\s*#( |$)/, ''));
  const tokens = (code.join('\n').match(TOKEN) ?? []).filter((token) => !token.startsWith('//'));
  const span: Span = [first.start, last.start + last.text.trimEnd().length];
  return {
    name: [...pathOf(owner), index === 0 ? 'example' : `example ${index + 1}`],
    pattern: undefined,
    line: first.line,
    span,
    body: [...(contentOf(first).match(/should_panic|no_run|compile_fail/g) ?? []), ...tokens],
    context: [],
    checks: checksIn(tokens, first.line),
    // `ignore` is no marker here: such an example is usually prose that was never meant to compile.
    marker: undefined,
    unmark: [],
  };
}

function checksIn(tokens: Tokens, line: number): Check[] {
  return tokens.flatMap((name, at) => {
    if (!name.includes('assert') || tokens[at + 1] !== '!') return [];
    const [call = []] = splitAt(tokens.slice(at + 2), ';');
    return macroAssertions(name, call.slice(1, -1)).map((assertion) => checkOnLine(line, assertion));
  });
}
