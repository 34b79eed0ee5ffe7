import { looksLikeTest } from '../../model/paths.ts';
import { ANY, literally, namePattern } from '../kit/names.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { byName, type FoundTest, skipMark, skipText } from '../kit/test-cases.ts';
import { blank } from '../spans.ts';
import { contentsOf, nameOf, tokensOf } from './tokens.ts';

const GOOGLE = /^(TEST(?:_F|_P)?|TYPED_TEST)\s*\(\s*(\w+)\s*,\s*(\w+)\s*\)/d;
const CATCH = /^(?:TEST_CASE|SCENARIO)\s*\(\s*"((?:\\.|[^"])*)"/;
const GIVES_ROWS = /^(INSTANTIATE_|TYPED_TEST_SUITE)/;
const TITLED =
  /\b(TEST_CASE|SCENARIO|SECTION|SUBCASE|(?:AND_)?(?:GIVEN|WHEN|THEN))(\s*\()((?:\s*,?\s*"(?:\\.|[^"\\])*")+\s*)\)(?=\s*\{)/g;

/** With their titles blanked, a test of Catch2 or doctest parses as a function, and a section as a block. */
export function maskMacros(text: string): string {
  return text.replaceAll(TITLED, (whole, macro: string, opening: string, titles: string) =>
    ['TEST_CASE', 'SCENARIO'].includes(macro) ? `${macro}${opening}${blank(titles)})` : blank(whole),
  );
}

export function testsIn(root: SyntaxNode, path: string): FoundTest[] {
  const flatten = (nodes: readonly SyntaxNode[]): SyntaxNode[] =>
    nodes.flatMap((node) => (contentsOf(node) ? flatten(contentsOf(node) ?? []) : node));
  const nodes = flatten(root.parts);
  const functions = nodes.filter(({ type }) => type === 'function_definition');
  const macros = functions.filter(({ text }) => GOOGLE.test(text) || CATCH.test(text));
  // A plain program is one test, under whatever name CTest knows it by.
  const isPlain =
    macros.length === 0 && looksLikeTest(path) && !/RUN_ALL_TESTS|Catch::Session|doctest::Context/.test(root.text);
  const tests = isPlain ? functions.filter((node) => nameOf(node) === 'main') : macros;
  const others = nodes.filter((node) => !tests.includes(node));
  const helpers = byName(others, (node) => [nameOf(node)]);

  return tests.map((node) => {
    const statements = node.partsOf('body');
    const skips = statements.filter(({ text }) => /^(GTEST_)?SKIP\s*\(/.test(text));
    const { marks = [], ...naming } = namingOf(node, nodes);
    return {
      node,
      setting: [],
      ...naming,
      own: statements.filter((statement) => !skips.includes(statement)),
      helpers,
      marks: [...marks, ...skips.map(skipMark)],
    };
  });
}

function namingOf(
  node: SyntaxNode,
  others: readonly SyntaxNode[],
): Pick<FoundTest, 'name' | 'pattern'> & Partial<FoundTest> {
  const google = GOOGLE.exec(node.text);
  if (!google) {
    const title = CATCH.exec(node.text)?.[1]?.replaceAll(/\\(.)/g, '$1');
    if (title === undefined) return { name: ['main'], pattern: namePattern([ANY]) };
    const tag = /\[(\.|!hide)\]/.exec(node.text.slice(0, (node.child('body')?.start ?? 0) - node.start));
    const name = [node.text.startsWith('SCENARIO') ? `Scenario: ${title}` : title];
    return { name, pattern: undefined, marks: tag ? [skipText(node.start + tag.index, tag[0])] : [] };
  }
  const [, macro = '', ...parts] = google;
  const [suite = '', title = ''] = parts.map((part) => part.replace(/^DISABLED_/, ''));
  const marks = parts.flatMap((part, at) => {
    const start = node.start + (google.indices?.[at + 2]?.[0] ?? 0);
    return part.startsWith('DISABLED_') ? skipText(start, 'DISABLED_') : [];
  });
  const hasRows = /_P$|^TYPED/.test(macro);
  const rowTitles = [`(?:${ANY}/)?${literally(suite)}(?:/${ANY})?`, `${literally(title)}(?:/${ANY})?`];
  return {
    name: [suite, title],
    pattern: hasRows ? namePattern(rowTitles) : undefined,
    setting: others.filter((other) => GIVES_ROWS.test(other.text) && tokensOf(other).includes(suite)),
    mentions: macro === 'TEST' ? [] : [suite],
    marks,
  };
}
