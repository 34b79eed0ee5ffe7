import { assertion } from '../kit/assertions.ts';
import { literally, namePattern } from '../kit/names.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { byName, describeTests, type FoundTest, skipMark } from '../kit/test-cases.ts';
import type { Check, Import, TestCase } from '../types.ts';
import { javaChecks } from './checks.ts';
import { HOOK, isRepeated, isSetting, MARKER, sourceMethods, TEST } from './junit.ts';
import {
  annotationName,
  annotationsOf,
  hasModifier,
  isType,
  type Member,
  memberName,
  nestOf,
  tokensOf,
} from './members.ts';

export function readTests(
  root: SyntaxNode,
  members: readonly Member[],
  imports: readonly Import[],
): { tests: TestCase[]; checks: Check[] } {
  const all = members.filter(isTest);
  const suites = new Set(all.flatMap(nestOf));
  const helpers = members.filter((member) => !suites.has(member) && (!member.owner || suites.has(member.owner)));
  const checksIn = javaChecks(
    new Set(members.filter(({ node }) => node.type === 'method_declaration').map(({ name }) => name)),
    imports.some(({ from }) => /^(org\.junit\.(Assert\b|\*)|junit\.framework)/.test(from)),
  );
  const found = all.filter(isRunnable).map((test) => testOf(test, helpers));
  return { tests: describeTests(found, tokensOf, checksIn), checks: checksIn(root) };
}

function testOf(test: Member, helpers: readonly Member[]): FoundTest {
  const { node } = test;
  const nest = nestOf(test);
  const name = nest.map((member) => member.name);
  const inScope = helpers.filter(({ owner }) => !owner || nest.includes(owner));
  const [kind] = annotationsOf(test, TEST);
  const expected = kind?.child('arguments')?.parts.find((pair) => pair.child('key')?.text.startsWith('expected'));
  const own = [expected, node.child('parameters'), node.child('body')].filter((part) => part !== undefined);
  const settings = nest.flatMap(settingsOf);
  const words = tokensOf(...settings);
  const repeats = isRepeated(kind && annotationName(kind), words) || own[0]?.parts.length !== 0;
  return {
    node,
    name,
    pattern: repeats ? namePattern(name.map(literally), { inner: true }) : undefined,
    own,
    setting: [...settings, ...inScope.filter(isHook).map((hook) => hook.node)],
    mentions: sourceMethods(test.name, words),
    helpers: byName(
      inScope.map((helper) => helper.node),
      (helper) => [memberName(helper)],
    ),
    marks: nest.flatMap((member) => annotationsOf(member, MARKER)).map(skipMark),
    annotatedCheck: expected && throwCheck(expected),
  };
}

function settingsOf(member: Member): SyntaxNode[] {
  const annotations = annotationsOf(member).filter((one) => isSetting(annotationName(one)));
  const superclass = member.node.child('superclass');
  return superclass ? [...annotations, superclass] : annotations;
}

function isTest(member: Member): boolean {
  const isOldStyle =
    member.name.startsWith('test') && /\bTestCase$/.test(member.owner?.node.child('superclass')?.text ?? '');
  return member.node.type === 'method_declaration' && (isOldStyle || annotationsOf(member, TEST).length > 0);
}

/** The tests of an abstract class are reported under each class that extends it. */
function isRunnable(test: Member): boolean {
  return !nestOf(test.owner).some(
    (type) => hasModifier(type, 'abstract') || type.node.type === 'interface_declaration',
  );
}

/** It runs for every test of its class. */
function isHook(member: Member): boolean {
  return (
    !isType(member) &&
    (['', 'constructor', 'setUp', 'tearDown'].includes(member.name) || annotationsOf(member, HOOK).length > 0)
  );
}

function throwCheck(expected: SyntaxNode): Check {
  return {
    ...assertion([], 'throws', 'partial', tokensOf(expected.child('value'))),
    line: expected.line,
    conditional: false,
  };
}
