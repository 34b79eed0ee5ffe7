import { assertion } from '../kit/assertions.ts';
import { checkOnLine } from '../kit/checks.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { byName, type FoundTest } from '../kit/test-cases.ts';
import { HOOK, type JUnitSyntax, junitTest, TEST } from './junit.ts';
import {
  annotationName,
  annotationsOf,
  hasModifier,
  isType,
  memberName,
  nestOf,
  ownerOf,
  tokensOf,
} from './members.ts';

const SYNTAX: JUnitSyntax = {
  nameOf: memberName,
  annotationsOf,
  annotationName,
  parentsOf: ({ parts }) => parts.filter(({ field }) => field === 'superclass'),
  tokensOf,
};

export function testsIn(members: readonly SyntaxNode[]): FoundTest[] {
  const tests = members.filter(isTest);
  const testsAndSuites = new Set(tests.flatMap(nestOf));
  const helpers = members.filter((member) => !testsAndSuites.has(member));
  return tests.filter(isRunnable).map((test) => testOf(test, helpers));
}

function testOf(node: SyntaxNode, helpers: readonly SyntaxNode[]): FoundTest {
  const nest = nestOf(node);
  const inScope = helpers.filter((helper) => [undefined, ...nest].includes(ownerOf(helper)));
  const [kind] = annotationsOf(node, TEST);
  const expected = kind?.partsOf('arguments').find((pair) => pair.textOf('key').startsWith('expected'));
  const thrown = tokensOf(expected?.child('value'));
  const own = [expected, node.child('parameters'), node.child('body')].filter((part) => part !== undefined);
  return {
    ...junitTest(nest, { hooks: inScope.filter(isHook), hasParameters: own[0]?.parts.length !== 0 }, SYNTAX),
    own,
    helpers: byName(inScope, (helper) => [memberName(helper)]),
    annotatedCheck: expected && checkOnLine(expected.line, assertion([], 'throws', 'partial', thrown)),
  };
}

function isTest(member: SyntaxNode): boolean {
  const superclass = ownerOf(member)?.textOf('superclass') ?? '';
  const isJUnit3 = memberName(member).startsWith('test') && /\bTestCase$/.test(superclass);
  return member.is('method_declaration') && (isJUnit3 || annotationsOf(member, TEST).length > 0);
}

/** The tests of an abstract class are reported under each class that extends it. */
function isRunnable(test: SyntaxNode): boolean {
  return !nestOf(ownerOf(test)).some((type) => hasModifier(type, 'abstract') || type.is('interface_declaration'));
}

/** It runs for every test of its class. */
function isHook(member: SyntaxNode): boolean {
  const isNamedAsHook = ['', 'constructor', 'setUp', 'tearDown'].includes(memberName(member));
  return !isType(member) && (isNamedAsHook || annotationsOf(member, HOOK).length > 0);
}
