import type { ChecksIn } from '../kit/checks.ts';
import { contextReader } from '../kit/context.ts';
import { ANY, literally, namePattern } from '../kit/names.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { markedBy } from '../kit/test-cases.ts';
import { joinTokens } from '../kit/tokens.ts';
import { descendants, enclosing, reachable } from '../kit/walk.ts';
import type { TestCase } from '../types.ts';
import { assignedIn } from './checks.ts';
import { importedBy } from './imports.ts';
import { markersOf } from './markers.ts';
import { decoratorsOf, nameOf, statementsOf, tokensOf, undecorated } from './module.ts';

const HOOK =
  /^(?:(?:async)?set_?up|(?:async)?tear_?down)_?(?:class|module|method|function)?$|^pytest_generate_tests$|^pytestmark$/i;

/** The module or a class, with the statements that a test in it can name, the inherited ones first. */
interface Scope {
  readonly node: SyntaxNode;
  readonly members: readonly SyntaxNode[];
}

export function readTests(root: SyntaxNode, checksIn: ChecksIn): TestCase[] {
  const within = (scopes: readonly Scope[]): TestCase[] => {
    const members = scopes.at(-1)?.members ?? [];
    const describe = testReader(scopes, checksIn);
    return members.flatMap((member, index) => {
      const node = undecorated(member);
      const redefinition = members.slice(index + 1).find((other) => nameOf(other) === nameOf(member));
      // A method that a subclass overrides is no test of that subclass.
      if (redefinition && redefinition.parent !== member.parent) return [];
      const isSuite = node.type === 'class_definition' && isTestClass(node, root);
      if (!isSuite && !isTest(member)) return [];
      const tests = isSuite ? within([...scopes, { node, members: membersOf(node, root) }]) : [describe(node)];
      return redefinition ? tests.map((test) => ({ ...test, shadowed: true })) : tests;
    });
  };
  return within([{ node: root, members: root.parts }]);
}

function testReader(scopes: readonly Scope[], checksIn: ChecksIn): (fn: SyntaxNode) => TestCase {
  const members = scopes.flatMap((scope) => scope.members);
  const named = new Map(members.map((member) => [nameOf(member), member]));
  const declarationOf = (node: SyntaxNode): SyntaxNode | undefined => {
    const found = namesSomething(node) ? named.get(node.text) : undefined;
    return found && !isTest(found) && !scopes.some((scope) => found.holds(scope.node)) ? found : undefined;
  };
  const outerMarkers = scopes.flatMap(({ node }) => markersOf(node));
  const contextOf = contextReader({ declarationOf, tokensOf });
  const surroundings = [...scopes.flatMap(({ node }) => decoratorsOf(node)), ...members.filter(isSetting)];

  return (fn) => {
    const markers = [...outerMarkers, ...markersOf(fn)];
    const isMarker = (node: SyntaxNode): boolean => markers.some((marker) => node.holds(marker.node));
    const setting = [...surroundings, ...decoratorsOf(fn)].filter((node) => !isMarker(node));
    const statements = statementsOf(fn).filter((node) => !isMarker(node));
    const parameters = fn.child('parameters')?.parts.filter(({ text }) => text !== 'self') ?? [];
    const own = statements.length === 0 ? [] : [...parameters, ...statements];
    const name = [...scopes.slice(1).map(({ node }) => node), fn].map((node) => node.textOf('name'));
    const helpers = reachable([fn, ...setting], (code) =>
      descendants(code).flatMap((node) => declarationOf(node) ?? []),
    );
    const { span } = fn.field === 'definition' && fn.parent ? fn.parent : fn;
    // Any fixture may have parameters, and so give the test rows.
    const hasRows = parameters.length > 0 || setting.some(({ text }) => /\bparams\s*=|usefixtures/.test(text));
    return {
      name,
      pattern: hasRows ? namePattern([`${name.map(literally).join(' > ')}(?:\\[${ANY}\\])?`]) : undefined,
      line: fn.line,
      span,
      body: joinTokens(own.map((node) => [...tokensOf(node), ';'])),
      context: contextOf([fn], setting),
      checks: [...helpers].flatMap(checksIn),
      ...markedBy(markers),
    };
  };
}

function isTest(member: SyntaxNode): boolean {
  const node = undecorated(member);
  const isFixture = decoratorsOf(node).some(({ text }) => /^@[\w.]*fixture\b/.test(text));
  return node.type === 'function_definition' && (nameOf(member) ?? '').startsWith('test') && !isFixture;
}

function isTestClass(node: SyntaxNode, root: SyntaxNode): boolean {
  const inherits = (one: SyntaxNode): boolean => /Test\w*(?<!Mixin)\b/.test(one.textOf('superclasses'));
  return (nameOf(node) ?? '').startsWith('Test') || [...withBases(node, root)].some(inherits);
}

/** A class, then those of this file that it inherits from. */
function withBases(node: SyntaxNode, root: SyntaxNode): Set<SyntaxNode> {
  return reachable([node], (subclass) => {
    const bases = subclass.child('superclasses')?.parts.map(({ text }) => text) ?? [];
    return root.parts.filter((statement) => bases.includes(nameOf(statement) ?? '')).map(undecorated);
  });
}

function membersOf(node: SyntaxNode, root: SyntaxNode): SyntaxNode[] {
  return [...withBases(node, root)].toReversed().flatMap(statementsOf);
}

/** It runs for every test of its scope, although no test names it. */
function isSetting(member: SyntaxNode): boolean {
  const name = nameOf(member);
  if (name === undefined) return importedBy(member).length === 0 && !/^if\s+__name__\b/.test(member.text);
  return HOOK.test(name) || decoratorsOf(undecorated(member)).some(({ text }) => /autouse\s*=\s*True/.test(text));
}

/** A variable, a parameter that asks for a fixture, an attribute of `self`, or a fixture's name in `usefixtures`. */
function namesSomething(node: SyntaxNode): boolean {
  if (node.type === 'string_content')
    return /usefixtures/.test(enclosing(node, ({ type }) => type === 'call')?.text ?? '');
  if (node.type !== 'identifier' || (node.field === 'name' && node.parent?.type === 'keyword_argument')) return false;
  if (node.field === 'attribute') return ['self', 'cls'].includes(node.parent?.child('object')?.text ?? '');
  const fn = enclosing(node, ({ type }) => type === 'function_definition');
  return !fn || !assignedIn(fn).includes(node.text);
}
