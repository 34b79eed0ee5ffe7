import type { DialectItem } from '../kit/dialect.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { type ConstantRules, isConstant, stubOf } from '../kit/stubs.ts';
import { descendants, isTooDeep } from '../kit/walk.ts';
import { annotationsOf, callOf, hasModifier, isClass, membersOf, nameOf, statementsOf } from './nodes.ts';
import { tokensOf } from './tokens.ts';

/** The words of a constant: its values, and the calls that only wrap them. */
const CONSTANT_WORD =
  /^([A-Z].*|true|false|null|empty[A-Z]\w*|\w*([lL]ist|[sS]et|[mM]ap|[aA]rray|sequence)Of|to|of|valueOf|success)$/;
/** Code uses an operator without naming it. */
const OPERATOR =
  /^([gs]et(Value)?|provideDelegate|invoke|(plus|minus|times|div|rem)(Assign)?|unary\w+|inc|dec|not|range\w+|contains|compareTo|iterator|component\d+)$/;

const TEMPLATE = /(?<!\\)\$[\p{L}_{]/u;

const CONSTANT: ConstantRules = {
  forbidden:
    /^(lambda_literal|\w+_function|object_literal|class_body|[gs]etter|callable_reference|(this|super|if|when|try|index|throw)_expression)$/,
  allowedIf: {
    identifier(node) {
      const namesArgument = node.parent?.type === 'value_argument' && node.parent.parts.at(-1) !== node;
      return node.text !== 'TODO' && (namesArgument || CONSTANT_WORD.test(node.text));
    },
    string_literal: ({ text }) => !TEMPLATE.test(text),
    multiline_string_literal: ({ text }) => !TEMPLATE.test(text),
  },
};

export function itemOf(node: SyntaxNode): DialectItem | undefined {
  const { type } = node;
  const named = { name: nameOf(node), isPrivate: hasModifier(node, 'private') };
  const path = node.childOfType('qualified_identifier')?.text ?? '';
  // The `package` line counts as an import: when a class moves, its test has to change that line too.
  if (type === 'package_header') return { name: '', kind: 'wiring', from: path, binds: [] };
  if (type === 'import') {
    const name = node.childOfType('*') ? '*' : named.name || (path.split('.').at(-1) ?? '');
    return { name, kind: 'wiring', from: path, binds: [OPERATOR.test(name) ? '*' : name] };
  }
  if (type === 'file_annotation')
    return { name: '', kind: /^@file:(Suppress|OptIn)\b/.test(node.text) ? 'type' : 'wiring' };
  if (isClass(node) && !isTooDeep(node)) {
    const name = named.name || 'Companion';
    const kind = holdsCode(node) ? 'class' : 'type';
    return { ...named, name, kind, members: membersOf(node), header: headerOf(node) };
  }
  if (type === 'type_alias' || isShape(node)) return { ...named, kind: 'type' };
  if (type === 'secondary_constructor')
    return { ...named, ...functionOf(node, node.childOfType('block')), name: 'constructor' };
  if (type === 'function_declaration') return { ...named, ...functionOf(node, node.childOfType('function_body')) };
  if (!['property_declaration', 'class_parameter', 'enum_entry'].includes(type)) return undefined;

  const values = valuesOf(node);
  const [getter] = values;
  if (getter?.type === 'getter' && values.length === 1)
    return { ...named, ...functionOf(node, getter.childOfType('function_body')) };
  if (values.every((value) => isConstant(value, CONSTANT))) return { ...named, kind: 'constant', stub: 'constant' };
  return { ...named, kind: 'constant', stub: values.every(throws) ? 'throws' : undefined };
}

/** Interfaces are left out: to name one changes no behaviour. */
function headerOf(node: SyntaxNode): SyntaxNode[] {
  const own = node.children.filter(
    ({ type }) => !/^(\w*class_body|primary_constructor|delegation_specifiers|:)$/.test(type),
  );
  return [...own, ...annotationsOf(node.childOfType('primary_constructor') ?? node.twin('')), ...parentsOf(node)];
}

/** The class that it extends, and the objects that it delegates to. */
function parentsOf(node: SyntaxNode): SyntaxNode[] {
  return node.childOfType('delegation_specifiers')?.parts.filter((one) => !one.childOfType('user_type')) ?? [];
}

/** A member is code if it runs, or if a framework may read its annotations. Any other counts as a type. */
function holdsCode(node: SyntaxNode): boolean {
  if (tokensOf(...annotationsOf(node)).length > 0) return true;
  if (isClass(node)) return parentsOf(node).some(({ text }) => !text.endsWith('()')) || membersOf(node).some(holdsCode);
  if (node.type === 'function_declaration') return node.childOfType('function_body') !== undefined;
  return node.is('secondary_constructor', 'anonymous_initializer', 'ERROR') || valuesOf(node).length > 0;
}

/** A member with no code. In a class that has some, the order of parameters and entries matters, so those count. */
function isShape(node: SyntaxNode): boolean {
  if (holdsCode(node)) return false;
  if (node.type === 'function_declaration' || node.type === 'property_declaration') return true;
  const owner = node.type === 'class_parameter' ? node.parent?.parent?.parent : node.parent?.parent;
  return owner !== undefined && !holdsCode(owner);
}

/** The code of a property, a parameter or an entry: its value, delegate, accessors or arguments. */
function valuesOf({ children }: SyntaxNode): SyntaxNode[] {
  return children.filter(
    ({ type, children: own }, at) =>
      children[at - 1]?.type === '=' ||
      ['property_delegate', 'value_arguments', 'class_body'].includes(type) ||
      (['getter', 'setter'].includes(type) && own.some((part) => part.type === 'function_body')),
  );
}

function functionOf(node: SyntaxNode, body: SyntaxNode | undefined): Pick<DialectItem, 'kind' | 'stub' | 'body'> {
  const isExpression = body?.type === 'function_body' && !body.childOfType('block');
  const stub = stubOf(statementsOf(body), {
    throws: (statement) => throws(statement.type === 'return_statement' ? statement.parts[0] : statement),
    returnsConstant: (statement) =>
      (isExpression || statement.type === 'return_statement') && isConstant(statement, CONSTANT),
  });
  // A constructor that only passes its arguments on works.
  const passed = node.childOfType('constructor_delegation_call');
  if (!passed || !stub) return { kind: 'function', stub, body };
  const computes = descendants(passed).some(({ type }) => type.endsWith('_expression'));
  return { kind: 'function', stub: computes ? undefined : 'constant', body };
}

function throws(node: SyntaxNode | undefined): boolean {
  if (node?.is('throw_expression')) return true;
  const call = callOf(node);
  return call !== undefined && !call.receiver && ['TODO', 'error'].includes(call.name);
}
