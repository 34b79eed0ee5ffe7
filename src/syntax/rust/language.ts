import type { Node } from 'web-tree-sitter';
import { firstError } from '../kit/copy.ts';
import { descendants } from '../kit/walk.ts';
import type { Language, Outline, Slot } from '../types.ts';
import { readDeclarations, readFunctions } from './declarations.ts';
import { type Example, readExamples } from './examples.ts';
import { readImports } from './imports.ts';
import { isContainer, type Item, pathOf, readFile, type RustFile, tokensOf } from './items.ts';
import { modules } from './modules.ts';
import { readTests } from './test-cases.ts';

export const language: Language = { name: 'rust', grammars: { '.rs': 'rust' }, outline, modules };

function outline(root: Node, text: string, path: string): Outline {
  const file = readFile(root, text, path);
  const { tests, checks } = readTests(file);
  const examples = readExamples(file);
  // A file of tests alone has slots too: the next commit may put code beside them.
  const slots = slotsOf(file, examples);
  return {
    brokenAt: firstError(descendants(file.root)),
    tests: [...tests, ...examples.map(({ owner: _owner, ...test }) => test)].sort((a, b) => a.span[0] - b.span[0]),
    inlineTests: file.isTestFile ? [] : slots.map(({ span }) => span).filter(([start, end]) => start < end),
    slots,
    ...readDeclarations(file),
    functions: readFunctions(file),
    imports: readImports(file),
    checks,
  };
}

/** Test code belongs at the end of its module or `impl`, and an example before the item that it documents. */
function slotsOf({ root, items }: RustFile, examples: readonly Example[]): Slot[] {
  const keyOf = (item: Item | undefined): string =>
    item
      ? [keyOf(item.parent), item.node.type, ...tokensOf(item.node.child('trait')), pathOf(item).at(-1)].join(' ')
      : '';
  const empty = (key: string, at: number): Slot => ({ key, span: [at, at] });
  const docKey = (item: Item | undefined, isInner: boolean): string => `${isInner ? '//!' : '///'}${keyOf(item)}`;
  const source = items.filter(({ forTests, name }) => !forTests && name !== '');
  return [
    ...items
      .filter((item) => item.forTests && !item.parent?.forTests)
      .map(({ parent, span }) => ({ key: keyOf(parent), span })),
    ...examples.map(({ owner, span }) => ({ key: docKey(owner, root.source.text.startsWith('//!', span[0])), span })),
    ...source.map((item) => empty(docKey(item, false), item.span[0])),
    ...source.filter(isContainer).map((item) => empty(keyOf(item), item.node.end - 1)),
    empty(docKey(undefined, true), 0),
    empty('', root.source.text.length),
  ].sort((a, b) => a.span[0] - b.span[0]);
}
