import { groupBy, remember } from '../../system/collections.ts';
import { assertion } from '../kit/assertions.ts';
import { checkOnLine } from '../kit/checks.ts';
import { literally, namePattern } from '../kit/names.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { type FoundTest, skipMark } from '../kit/test-cases.ts';
import type { Check } from '../types.ts';
import { attributeNamed, isTest, pathOf, type RustFile, type RustItem, tokensOf } from './items.ts';

/** Attributes that make several tests of one function. */
const TABLE = /^#\[\s*(\w+::)*(rstest|case|test_case|test_matrix)\b/;

export function helpersIn({ items, isTestFile }: RustFile): RustItem[] {
  return items.filter((item) => (isTestFile || item.forTests) && isHelper(item));
}

export function testsIn({ items }: RustFile, helpers: readonly RustItem[]): FoundTest[] {
  const inScope = new Map<RustItem | undefined, FoundTest['helpers']>();
  return items.filter(isTest).map((test) => {
    const { node, attributes, span, parent } = test;
    const ignore = attributeNamed(test, 'ignore');
    const panics = attributeNamed(test, 'should_panic');
    const table = attributes.filter(({ text }) => TABLE.test(text));
    const name = pathOf(test);
    return {
      node,
      span,
      name,
      pattern: table.length > 0 ? namePattern(name.map(literally), { inner: true }) : undefined,
      own: [panics, node.child('parameters'), node.child('body')].filter((part) => part !== undefined),
      setting: table,
      helpers: remember(inScope, parent, () => nearest(helpers, parent)),
      marks: ignore ? [skipMark(ignore)] : [],
      annotatedCheck: panics && panicCheck(panics),
    };
  });
}

/** A test can use it by its own name. A method goes with its `impl`. */
function isHelper(item: RustItem): boolean {
  const isMember = item.parent !== undefined && item.parent.node.type !== 'mod_item';
  return item.name !== '' && item.node.type !== 'mod_item' && !isTest(item) && !isMember;
}

/** By name. A helper in the test's own module hides those of other modules. */
function nearest(helpers: readonly RustItem[], module: RustItem | undefined): FoundTest['helpers'] {
  const own = helpers.filter(({ parent }) => parent === module);
  const groups = [helpers, own].flatMap((some) => [...groupBy(some, ({ name }) => name)]);
  return new Map(groups.map(([name, same]) => [name, same.flatMap(({ attributes, node }) => [...attributes, node])]));
}

function panicCheck(attribute: SyntaxNode): Check {
  const expected = tokensOf(attribute).filter((token) => token.startsWith('"'));
  return checkOnLine(attribute.line, assertion([], 'should_panic', 'partial', expected));
}
