import { type DialectItem, outliner } from '../kit/dialect.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { type ConstantRules, constantStub, isConstant, stubOf } from '../kit/stubs.ts';
import { descendants } from '../kit/walk.ts';
import type { Language } from '../types.ts';
import { assertionsOf } from './assertions.ts';
import { maskMacros, testsIn } from './test-cases.ts';
import { calleeOf, contentsOf, declaratorsOf, nameOf, tokensOf } from './tokens.ts';

/** A macro's value that is a number, a string or nothing. */
const LITERAL = /^[\d\s.-]*$|^\s*".*"\s*$/;

const CONSTANT: ConstantRules = {
  forbidden: /^(this|(call|lambda|conditional|new|subscript|update|assignment)_expression)$/,
  allowedIf: {
    // `MAX`, `kMax` or `std::nullopt`.
    identifier: ({ text, parent }) => /^k?[A-Z]/.test(text) || parent?.type === 'qualified_identifier',
  },
};

export const language: Language = {
  name: 'cpp',
  grammars: Object.fromEntries(
    ['.c', '.h', '.cc', '.cpp', '.cxx', '.hh', '.hpp'].map((extension) => [extension, 'cpp']),
  ),
  mask: maskMacros,
  outline: outliner({
    types: { compound_statement: 'block' },
    tokensOf,
    calleeOf,
    assertionsOf,
    testsIn,
    itemOf,
    isGuarded: ({ type, field }) => field === 'consequence' || ['else_clause', 'case_statement'].includes(type),
    localOf(statement) {
      const [declarator] = declaratorsOf(statement);
      const value = declarator?.child('value');
      // In `Cart cart(1)` the value is no expression.
      if (!statement.is('declaration') || !value || value.type.endsWith('_list')) return undefined;
      return { name: nameOf(statement), value };
    },
  }),
};

function itemOf(node: SyntaxNode): DialectItem | undefined {
  const { type } = node;
  const name = nameOf(node);
  const contents = contentsOf(node);
  if (contents) return { name: '', kind: 'wiring', members: contents };
  if (type === 'template_declaration') return { name: '', kind: 'type', members: node.parts.slice(-1) };
  if (type === 'preproc_include')
    return { name: '', kind: 'wiring', from: node.child('path')?.text.slice(1, -1) ?? '' };
  if (['using_declaration', 'preproc_call', 'namespace_alias_definition'].includes(type))
    return { name: '', kind: 'wiring' };
  if (['alias_declaration', 'type_definition', 'access_specifier', 'friend_declaration'].includes(type))
    return { name, kind: 'type' };
  if (['class_specifier', 'struct_specifier', 'union_specifier', 'enum_specifier'].includes(type)) {
    return node.child('body') ? { name, kind: 'class', members: node.partsOf('body') } : { name, kind: 'type' };
  }
  if (type === 'function_definition') return functionOf(node, name);
  if (type === 'preproc_def')
    return { name, kind: 'constant', stub: LITERAL.test(node.textOf('value')) ? 'constant' : undefined };
  if (type === 'preproc_function_def') return { name, kind: 'function' };
  if (!['declaration', 'field_declaration', 'enumerator'].includes(type)) return undefined;

  const declarators = declaratorsOf(node);
  const value = node.child('default_value') ?? node.child('value') ?? declarators[0]?.child('value');
  // A prototype is code only for its default arguments.
  const isPrototype = declarators.some((part) => part.type === 'function_declarator');
  if (isPrototype && !descendants(node).some((part) => part.type === 'optional_parameter_declaration'))
    return { name, kind: 'type' };
  return { name, kind: 'constant', stub: constantStub([value], CONSTANT) };
}

function functionOf(node: SyntaxNode, name: string): DialectItem {
  const body = node.child('body');
  const initializers = node.childOfType('field_initializer_list');
  // `(void)amount;` only quiets the warning about an unused parameter.
  const statements = body?.parts.filter(({ text }) => !/^\(void\)\s*\w+;$/.test(text)) ?? [];
  const stub = stubOf(statements, {
    throws: (statement) =>
      statement.type === 'throw_statement' ||
      ['abort', 'terminate', 'std::abort', 'std::terminate'].includes(calleeOf(statement.parts[0]) ?? ''),
    returnsConstant: (statement) => statement.type === 'return_statement' && isConstant(statement, CONSTANT),
    stores: node.child('type') ? undefined : ({ text }) => /^(this->)?\w+\s*=\s*\w+;$/.test(text),
  });
  const computes =
    initializers &&
    descendants(initializers).some((part) => part.type.endsWith('_expression') && calleeOf(part) !== 'std::move');
  if (computes) return { name, kind: 'function', body };
  // A constructor whose initializers store its arguments has an empty body, and works.
  return { name, kind: 'function', stub: stub && initializers ? 'constant' : stub, body };
}
