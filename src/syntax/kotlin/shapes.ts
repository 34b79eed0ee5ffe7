import { remember } from '../../system/collections.ts';
import { type Source, SyntaxNode } from '../kit/node.ts';
import { blank } from '../spans.ts';

// The grammar misreads some valid Kotlin. This file puts that right.

const inBrackets = (inner: string): string => String.raw`\((?:"(?:\\.|[^"\\])*"|[^()"]${inner})*\)`;
const ANNOTATION = String.raw`@(?!file:)\w[\w.:]*(?:${inBrackets(`|${inBrackets(`|${inBrackets('')}`)}`)})?`;
/** At the top level the grammar may read annotations, and the declaration after them, as an expression. */
const OUTER_ANNOTATIONS = new RegExp(
  String.raw`^(?:${ANNOTATION}\s+(?://.*\n\s*)*)+(?=(?:[a-z]+ )*(?:class|object|interface|fun|val|var) )`,
  'gm',
);
const ONE_LINE_BODY = /\b(?:class|object|interface)\b[^{}\n]*\{(?=.*\b(?:fun|val|var)\b)(.*)/g;

const ANNOTATED = ['class_declaration', 'function_declaration', 'property_declaration', 'object_declaration'];

const masked = new WeakMap<Source, Map<number, RegExpExecArray>>();

/** The grammar knows no `$$"…"`, and wants a line break or a `;` after the last member of a class. */
export function mask(text: string): string {
  return text
    .replaceAll(/(?<=[\s(=,])\${2,}(?=")/g, blank)
    .replaceAll(OUTER_ANNOTATIONS, blank)
    .replaceAll(ONE_LINE_BODY, (whole, rest: string) => {
      let depth = 1;
      const close = [...rest.matchAll(/[{}]/g)].find(([brace]) => (depth += brace === '{' ? 1 : -1) === 0);
      const at = whole.length - rest.length + (close?.index ?? 0);
      return close && /[^;{\s] $/.test(whole.slice(0, at)) ? `${whole.slice(0, at - 1)};${whole.slice(at)}` : whole;
    });
}

export function reshape(node: SyntaxNode): void {
  if (node.type === 'lambda_literal') enclose(node);
  else if (node.type === 'binary_expression') mendGenericCall(node);
  else if (node.is(...ANNOTATED)) restoreAnnotations(node);
}

/** A lambda's statements become a `block`. */
function enclose(lambda: SyntaxNode): void {
  const statements = lambda.parts.filter(({ type }) => type !== 'lambda_parameters');
  const head = lambda.children.filter((one) => one.is('lambda_parameters', '->'));
  lambda.adopt([...head, lambda.twin('block').adopt(statements)]);
}

/** `assertThrows<Refused> { … }` and `assertIs<Cart>(it)` are read as two comparisons. */
function mendGenericCall(node: SyntaxNode): void {
  const [left, close, rest] = node.children;
  const [callee, open, type] = left?.children ?? [];
  if (!callee || !type || !rest || open?.type !== '<' || close?.type !== '>') return;
  const isLambda = rest.type === 'lambda_literal';
  if (!isLambda && rest.type !== 'parenthesized_expression') return;
  const argument = (part: SyntaxNode): SyntaxNode => (part.named ? spanning('value_argument', [part]) : part);
  const args = isLambda
    ? spanning('annotated_lambda', [rest])
    : spanning('value_arguments', rest.children.map(argument));
  node.type = 'call_expression';
  node.adopt([callee, spanning('type_arguments', [open, type, close]), args]);
}

/** Gives a declaration the annotations that `mask` took from it, each as one leaf. */
function restoreAnnotations(node: SyntaxNode): void {
  const { source } = node;
  const byEnd = remember(
    masked,
    source,
    () => new Map(Array.from(source.text.matchAll(OUTER_ANNOTATIONS), (run) => [run.index + run[0].length, run])),
  );
  const modifiers = node.childOfType('modifiers');
  const others = node.children.filter((child) => child !== modifiers);
  const run = [...(modifiers?.children ?? []), ...others.slice(0, 1)]
    .map(({ start }) => byEnd.get(start))
    .find(Boolean);
  if (!run) return;
  const annotations = Array.from(
    run[0].matchAll(new RegExp(`//.*|${ANNOTATION}`, 'g')),
    ({ 0: text, index }) => new SyntaxNode(source, 'annotation', run.index + index, run.index + index + text.length),
  ).filter(({ text }) => text.startsWith('@'));
  node.adopt([spanning('modifiers', [...annotations, ...(modifiers?.children ?? [])]), ...others]);
}

function spanning(type: string, children: SyntaxNode[]): SyntaxNode {
  const [first, last] = [children[0], children.at(-1)] as [SyntaxNode, SyntaxNode];
  return new SyntaxNode(first.source, type, first.start, last.end).adopt(children);
}
