import { type Assertion, assertion, condition, type Read } from '../kit/assertions.ts';
import { type CheckRules, hasEarlyReturn, localIn } from '../kit/checks.ts';
import type { SyntaxNode } from '../kit/node.ts';
import type { Import, Tokens } from '../types.ts';
import { chainAssertions } from './assertions.ts';
import { memberName, tokensOf } from './members.ts';

const STARTS_CHECK = /^(assert|check|verify|expect|ensure)/;
/** JUnit 3 and 4 take an assertion's message as its first argument. */
const OLD_JUNIT = /^(org\.junit\.(Assert\b|\*)|junit\.framework)/;

export function checkRules(members: readonly SyntaxNode[], imports: readonly Import[]): CheckRules {
  const methods = new Set(members.filter((member) => member.is('method_declaration')).map(memberName));
  const messageFirst = imports.some(({ from }) => OLD_JUNIT.test(from));
  return {
    assertionsOf: (node, read) => assertionsOf(node, read, messageFirst),
    callsOwnHelper: (node) => node.is('method_invocation') && methods.has(node.textOf('name')),
    localOf: (node) =>
      node.is('local_variable_declaration') ? localIn(node.child('declarator'), 'name', 'value') : undefined,
    isGuarded,
    mayReturn: (statement) => hasEarlyReturn(statement, (node) => node.is('lambda_expression', 'class_body')),
  };
}

function assertionsOf(node: SyntaxNode, read: Read, messageFirst: boolean): Assertion[] {
  if (node.type === 'assert_statement') return condition(read(node.parts[0]), true);
  if (node.type === 'if_statement' && fails(node.child('consequence')))
    return condition(read(node.child('condition')), false);
  if (node.type === 'try_statement' && fails(node.child('body'))) {
    return [assertion(read(node.child('body')?.parts.at(-2)), 'throws', 'partial', caughtBy(node))];
  }
  const name = node.type === 'method_invocation' ? node.textOf('name') : '';
  // A method of the object under test may have such a name too.
  const isStatic = /^([A-Z]\w*|softly|(\w+\.)+[A-Z]\w*)$/.test(node.child('object')?.text ?? 'This');
  if (!STARTS_CHECK.test(name) || !isStatic) return [];
  if (node.child('object') && !name.startsWith('assert') && node.child('object')?.text !== 'Mockito') return [];
  const chain = [node];
  for (let at = node; at.field === 'object' && at.parent?.type === 'method_invocation'; at = at.parent)
    chain.push(at.parent);
  const calls = chain.map((call) => ({ name: call.textOf('name'), args: call.partsOf('arguments').map(read) }));
  return chainAssertions(calls, messageFirst);
}

function isGuarded({ type, field, parent }: SyntaxNode): boolean {
  if (type === 'catch_clause') return !fails(parent?.child('body'));
  if (field === 'body' && parent?.type.startsWith('try'))
    return caughtBy(parent).some((name) => /^(Throwable|(Assertion\w*)?Error)$/.test(name));
  return type === 'switch_block' || (parent?.type === 'if_statement' && field !== 'condition');
}

function caughtBy(statement: SyntaxNode): Tokens {
  return tokensOf(
    ...statement.parts.map((part) => part.childOfType('catch_formal_parameter')?.childOfType('catch_type')),
  );
}

/** The code ends by failing the test. */
function fails(code: SyntaxNode | undefined): boolean {
  const last = code?.type === 'block' ? code.parts.at(-1) : code;
  return /^((\w+\.)*fail\s*\(|throw new AssertionError)/.test(last?.text ?? '');
}
