import { HOOK, type JUnitSyntax, junitTest, MARKER, TEST } from '../java/junit.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { byName, type FoundTest, skipMark } from '../kit/test-cases.ts';
import { isTooDeep } from '../kit/walk.ts';
import { annotationName, annotationsOf, hasModifier, isClass, membersOf, nameOf } from './nodes.ts';
import { specTests } from './specs.ts';
import { tokensOf } from './tokens.ts';

const SYNTAX: JUnitSyntax = {
  nameOf,
  annotationsOf,
  annotationName,
  parentsOf: ({ parts }) => parts.filter(({ type }) => type === 'delegation_specifiers'),
  tokensOf,
};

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
    .filter((member) => !holdsTests(member) && !member.is('import', 'package_header'));
  const shared = [...outer, ...own];
  const helpers = byName(shared, (member) => [nameOf(member)]);
  return members.flatMap((node) => {
    if (isTest(node)) return { ...testOf(node, nest, shared.filter(isHook)), helpers };
    // The tests of an abstract class are reported under each class that extends it.
    if (!isClass(node) || hasModifier(node, 'abstract') || node.childOfType('interface') || isTooDeep(node)) return [];
    const specs = specTests(node, helpers, annotationsOf(node, MARKER).map(skipMark));
    return specs.length > 0 ? specs : within(membersOf(node), [...nest, node], shared);
  });
}

function testOf(node: SyntaxNode, nest: readonly SyntaxNode[], hooks: SyntaxNode[]): Omit<FoundTest, 'helpers'> {
  const [kind] = annotationsOf(node, TEST);
  const expecting = kind && /\(\s*expected/.test(kind.text) ? kind : undefined;
  const parameters = node.childOfType('function_value_parameters');
  return {
    ...junitTest([...nest, node], { hooks, hasParameters: parameters?.parts.length !== 0 }, SYNTAX),
    own: [expecting, parameters, node.childOfType('function_body')].filter((part) => part !== undefined),
  };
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
