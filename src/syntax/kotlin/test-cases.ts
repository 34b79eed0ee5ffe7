import { HOOK, isRepeated, isSetting, MARKER, sourceMethods, TEST } from '../java/junit.ts';
import { literally, namePattern } from '../kit/names.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { byName, type FoundTest, type Mark, skipMark } from '../kit/test-cases.ts';
import { isTooDeep } from '../kit/walk.ts';
import { annotationName, annotationsOf, hasModifier, isClass, membersOf, nameOf } from './nodes.ts';
import { specTests } from './specs.ts';
import { tokensOf } from './tokens.ts';

/** JUnit's and kotlin.test's annotated functions, and the tests of specs. */
export function testsIn(root: SyntaxNode): FoundTest[] {
  return within(root.parts, [], []);
}

/** `nest` holds the classes around `members`, and `outer` the helpers beside those. */
function within(
  members: readonly SyntaxNode[],
  nest: readonly SyntaxNode[],
  outer: readonly SyntaxNode[],
): FoundTest[] {
  const own = members
    .flatMap((member) => (member.type === 'companion_object' ? membersOf(member) : member))
    .filter((member) => !holdsTests(member) && !['import', 'package_header'].includes(member.type));
  const shared = [...outer, ...own];
  const helpers = byName(shared, (member) => [nameOf(member)]);
  return members.flatMap((node) => {
    if (isTest(node)) return testOf(node, nest, shared.filter(isHook), helpers);
    // The tests of an abstract class are reported under each class that extends it.
    if (!isClass(node) || hasModifier(node, 'abstract') || node.childOfType('interface') || isTooDeep(node)) return [];
    const specs = specTests(node, helpers, marksOn([node]));
    return specs.length > 0 ? specs : within(membersOf(node), [...nest, node], shared);
  });
}

function testOf(
  node: SyntaxNode,
  nest: readonly SyntaxNode[],
  hooks: readonly SyntaxNode[],
  helpers: FoundTest['helpers'],
): FoundTest {
  const all = [...nest, node];
  const name = all.map(nameOf);
  const [kind] = annotationsOf(node, TEST);
  const parameters = node.childOfType('function_value_parameters');
  const settings = all.flatMap((one) => [
    ...annotationsOf(one).filter((annotation) => isSetting(annotationName(annotation))),
    ...one.parts.filter(({ type }) => type === 'delegation_specifiers'),
  ]);
  const words = tokensOf(...settings);
  const repeats = isRepeated(kind && annotationName(kind), words) || parameters?.parts.length !== 0;
  const expecting = kind && /\(\s*expected/.test(kind.text) ? kind : undefined;
  return {
    node,
    name,
    pattern: repeats ? namePattern(name.map(literally), { inner: true }) : undefined,
    own: [expecting, parameters, node.childOfType('function_body')].filter((part) => part !== undefined),
    setting: [...settings, ...hooks],
    mentions: sourceMethods(nameOf(node), words),
    helpers,
    marks: marksOn(all),
  };
}

function marksOn(nodes: readonly SyntaxNode[]): Mark[] {
  return nodes.flatMap((node) => annotationsOf(node, MARKER)).map(skipMark);
}

function isTest(node: SyntaxNode): boolean {
  return node.type === 'function_declaration' && annotationsOf(node, TEST).length > 0;
}

function holdsTests(node: SyntaxNode): boolean {
  return isTest(node) || (isClass(node) && !isTooDeep(node) && membersOf(node).some(holdsTests));
}

/** It runs for every test of its class. */
function isHook(node: SyntaxNode): boolean {
  return node.type === 'anonymous_initializer' || annotationsOf(node, HOOK).length > 0;
}
