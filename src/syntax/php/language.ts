import { localIn } from '../kit/checks.ts';
import { type DialectItem, outliner } from '../kit/dialect.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { type ConstantRules, constantStub, isConstant, stubOf } from '../kit/stubs.ts';
import { descendants } from '../kit/walk.ts';
import type { Language } from '../types.ts';
import { assertionsOf } from './assertions.ts';
import { testsIn } from './test-cases.ts';
import { bodyOf, calleeOf, tokensOf } from './tokens.ts';

const CATCHES_FAILURES = /(^|[\\|\s])(Exception|Throwable|AssertionFailedError|ExpectationFailedException)\b/;
const STORES = /^\$this->\w+\s*=\s*(\$\w+|\[\]|[\w'"]+);$/;

const CONSTANT: ConstantRules = {
  forbidden:
    /^variable_name$|call_expression$|^(object_creation|match|conditional|shell_command|include|require)\w*_expression$|function/,
};

export const language: Language = {
  name: 'php',
  grammars: { '.php': 'php' },
  outline: outliner({
    types: { compound_statement: 'block' },
    tokensOf,
    calleeOf,
    assertionsOf,
    testsIn,
    itemOf,
    isGuarded: ({ type, field, parent }) =>
      ['else_clause', 'else_if_clause', 'case_statement', 'default_statement'].includes(type) ||
      (field === 'body' && (parent?.type === 'if_statement' || catchesFailures(parent))),
    localOf: (statement) =>
      statement.type === 'expression_statement'
        ? localIn(statement.childOfType('assignment_expression'), 'left', 'right')
        : undefined,
  }),
};

function itemOf(node: SyntaxNode): DialectItem | undefined {
  const { type } = node;
  const name = node.textOf('name');
  const isPrivate = node.childOfType('visibility_modifier')?.text === 'private';
  if (type === 'interface_declaration' || (type === 'method_declaration' && !node.child('body')))
    return { name, kind: 'type' };
  if (['class_declaration', 'trait_declaration', 'enum_declaration'].includes(type))
    return { name, kind: 'class', members: bodyOf(node) };
  if (type === 'method_declaration' || type === 'function_definition') {
    const stub = stubOf(bodyOf(node), {
      throws: ({ parts: [only] }) => only?.type === 'throw_expression',
      returnsConstant: (statement) => statement.type === 'return_statement' && isConstant(statement, CONSTANT),
      stores: name === '__construct' ? ({ text }) => STORES.test(text) : undefined,
    });
    // A constructor that promotes its parameters has an empty body, and works.
    const onlyPromotes = stub !== undefined && name === '__construct';
    return { name, kind: 'function', stub: onlyPromotes ? 'constant' : stub, isPrivate, body: node.child('body') };
  }
  if (['const_declaration', 'property_declaration', 'enum_case'].includes(type)) {
    const element = node.parts.find((part) => part.type.endsWith('_element')) ?? node;
    const [own, ...values] = element.parts;
    return { name: name || (own?.text ?? ''), kind: 'constant', stub: constantStub(values, CONSTANT), isPrivate };
  }
  if (type === 'namespace_use_declaration') {
    const clauses = descendants(node).filter((part) => part.type === 'namespace_use_clause');
    const binds = clauses.map(({ text }) => text.split(/[\\\s]/).at(-1) ?? '');
    return { name: binds[0] ?? '', kind: 'wiring', from: node.parts[0]?.text ?? '', binds };
  }
  if (/^(require|include)/.test(node.parts[0]?.type ?? ''))
    return { name: '', kind: 'wiring', from: /['"](.*)['"]/.exec(node.text)?.[1] ?? node.text };
  if (type === 'namespace_definition') return { name: '', kind: 'wiring', binds: ['*'], members: bodyOf(node) };
  return ['php_tag', 'declare_statement'].includes(type) ? { name: '', kind: 'wiring', binds: ['*'] } : undefined;
}

/** A failed assertion is an exception too. */
function catchesFailures(node: SyntaxNode | undefined): boolean {
  const clauses = node?.type === 'try_statement' ? node.parts.filter(({ type }) => type === 'catch_clause') : [];
  return clauses.some((clause) => CATCHES_FAILURES.test(clause.textOf('type')));
}
