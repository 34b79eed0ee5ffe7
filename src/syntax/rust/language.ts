import type { Node } from 'web-tree-sitter';
import { buildOutline } from '../kit/outline.ts';
import { describeTests } from '../kit/test-cases.ts';
import type { Language, Outline, Slot, Span } from '../types.ts';
import { checkRules } from './checks.ts';
import { declaredIn, functionRules } from './declarations.ts';
import { type Example, readExamples } from './examples.ts';
import { readImports } from './imports.ts';
import { isContainer, readFile, type RustFile, type RustItem, tokensOf } from './items.ts';
import { modules } from './modules.ts';
import { helpersIn, testsIn } from './test-cases.ts';

export const language: Language = { name: 'rust', grammars: { '.rs': 'rust' }, outline, modules };

function outline(root: Node, text: string, path: string): Outline {
  const file = readFile(root, text, path);
  const helpers = helpersIn(file);
  const built = buildOutline(file.root, {
    tokensOf,
    imports: readImports(file),
    items: declaredIn(file),
    functions: functionRules(file),
    checks: checkRules(helpers),
    tests: (checksIn) => describeTests(testsIn(file, helpers), tokensOf, checksIn),
  });
  const examples = readExamples(file);
  // A file of tests alone has slots too: the next commit may put code beside them.
  const slots = slotsOf(file, examples);
  return {
    ...built,
    tests: [...built.tests, ...examples.map(({ test }) => test)].sort((a, b) => a.span[0] - b.span[0]),
    inlineTests: file.isTestFile ? [] : slots.map(({ span }) => span).filter(([start, end]) => start < end),
    slots,
  };
}

/** Test code belongs at the end of its module or `impl`, and an example before the item that it documents. */
function slotsOf({ root, items }: RustFile, examples: readonly Example[]): Slot[] {
  const empty = (key: string, at: number): Slot => ({ key, span: [at, at] });
  const docKey = (item: RustItem | undefined, isInner: boolean): string => `${isInner ? '//!' : '///'}${keyOf(item)}`;
  const isInnerDoc = ([start]: Span): boolean => root.source.text.startsWith('//!', start);
  const source = items.filter(({ forTests, name }) => !forTests && name !== '');
  const testCode = items.filter((item) => item.forTests && !item.parent?.forTests);
  return [
    ...testCode.map(({ parent, span }) => ({ key: keyOf(parent), span })),
    ...examples.map(({ owner, test: { span } }) => ({ key: docKey(owner, isInnerDoc(span)), span })),
    ...source.map((item) => empty(docKey(item, false), item.span[0])),
    ...source.filter(isContainer).map((item) => empty(keyOf(item), item.node.end - 1)),
    empty(docKey(undefined, true), 0),
    empty('', root.source.text.length),
  ].sort((a, b) => a.span[0] - b.span[0]);
}

function keyOf(item: RustItem | undefined): string {
  if (!item) return '';
  return [keyOf(item.parent), item.node.type, ...tokensOf(item.node.child('trait')), item.name].join(' ');
}
