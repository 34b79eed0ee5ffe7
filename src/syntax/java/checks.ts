import { type Assertion, assertion, condition, type Read } from '../kit/assertions.ts';
import { checkReader, hasEarlyReturn, localIn } from '../kit/checks.ts';
import type { SyntaxNode } from '../kit/node.ts';
import type { Check, Tokens } from '../types.ts';
import { chainAssertions } from './assertions.ts';
import { tokensOf } from './members.ts';

const STARTS_CHECK = /^(assert|check|verify|expect|ensure)/;

/** `local` holds the file's own methods, whose checks count in place of a call. */
export function javaChecks(local: ReadonlySet<string>, messageFirst: boolean): (code: SyntaxNode) => Check[] {
  const assertionsOf = (node: SyntaxNode, read: Read): Assertion[] => {
    if (node.type === 'assert_statement') return condition(read(node.parts[0]), true);
    if (node.type === 'if_statement' && fails(node.child('consequence')))
      return condition(read(node.child('condition')), false);
    if (node.type === 'try_statement' && fails(node.child('body'))) {
      return [assertion(read(node.child('body')?.parts.at(-2)), 'throws', 'partial', caughtBy(node))];
    }
    const name = node.type === 'method_invocation' ? (node.child('name')?.text ?? '') : '';
    // A method of the object under test may have such a name too.
    const isStatic = /^([A-Z]\w*|softly|(\w+\.)+[A-Z]\w*)$/.test(node.child('object')?.text ?? 'This');
    if (!STARTS_CHECK.test(name) || !isStatic || local.has(name)) return [];
    if (node.child('object') && !name.startsWith('assert') && node.child('object')?.text !== 'Mockito') return [];
    const chain = [node];
    for (let at = node; at.field === 'object' && at.parent?.type === 'method_invocation'; at = at.parent)
      chain.push(at.parent);
    const calls = chain.map((call) => ({
      name: call.child('name')?.text ?? '',
      args: (call.child('arguments')?.parts ?? []).map(read),
    }));
    return chainAssertions(calls, messageFirst);
  };
  return checkReader({
    tokensOf,
    assertionsOf,
    localOf: (statement) =>
      statement.type === 'local_variable_declaration'
        ? localIn(statement.child('declarator'), 'name', 'value')
        : undefined,
    isGuarded,
    mayReturn: (statement) =>
      hasEarlyReturn(statement, ({ type }) => ['lambda_expression', 'class_body'].includes(type)),
  });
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
