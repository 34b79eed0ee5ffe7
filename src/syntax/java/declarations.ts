import { type FunctionRules, inFields, spanOf } from '../kit/functions.ts';
import type { SyntaxNode } from '../kit/node.ts';
import type { Item } from '../kit/outline.ts';
import { type ConstantRules, constantStub, isConstant, stubOf } from '../kit/stubs.ts';
import type { Declaration, Import, Span } from '../types.ts';
import { annotationsOf, hasModifier, isType, memberName, nestOf, tokensOf } from './members.ts';

/** Calls that only wrap their arguments: `List.of()`, `Optional.empty()`. */
const WRAPS = /^(of|empty\w*|valueOf|asList)$/;
const NOT_IN_HEADER = ['body', 'interfaces', 'parameters', 'permits'];
const STORES = /^((this\.)?\w+=\w+|super\([\w,]*\));$/;

const CONSTANT: ConstantRules = {
  forbidden: /^(class_body|array_access|(lambda|ternary|switch|assignment)_expression|method_reference)$/,
  allowedIf: {
    identifier({ text, field, parent }) {
      const isCalled = field === 'name' && parent?.type === 'method_invocation';
      return /^[A-Z]/.test(text) || (isCalled && WRAPS.test(text));
    },
  },
};

export const FUNCTION_RULES: FunctionRules = {
  isFunction: (node) => isMethod(node) || node.is('lambda_expression'),
  skip: (node) => node.is('method_declaration') && !node.child('body'),
  branches: {
    if_statement: (node) => [node.child('consequence'), node.child('alternative')].map(unlessAnotherIf),
    ternary_expression: inFields('consequence', 'alternative'),
    catch_clause: inFields('body'),
    switch_rule: ({ parts }) => [parts.at(-1)?.span],
    switch_block_statement_group: ({ parts }) => [spanOf(parts.filter(({ type }) => type !== 'switch_label'))],
  },
  // The `main` of a program is called by no code.
  describe: (node) => (memberName(node) === 'main' ? { exported: false } : {}),
};

/** The `package` line counts as an import: when a class moves, its test has to change that line too. */
export function readImports(root: SyntaxNode): Import[] {
  return root.parts
    .filter((one) => one.is('package_declaration', 'import_declaration'))
    .map((node) => {
      const path = node.parts.filter(({ type }) => !type.endsWith('annotation'));
      const from = path.map(({ text }) => text).join('.');
      const names = node.type === 'package_declaration' ? [] : from.split('.').slice(-1);
      return { from, names, span: node.span, plain: true, line: node.line };
    });
}

export function itemsIn(members: readonly SyntaxNode[], imports: readonly Import[]): Item[] {
  const holdingCode = new Set(members.filter(isCode).flatMap(nestOf));
  const components = members.flatMap((node) => (node.is('record_declaration') ? node.partsOf('parameters') : []));
  const declared = [...members, ...components].map((node) => ({
    node,
    name: memberName(node) && nestOf(node).map(memberName).join('.'),
    exported: !nestOf(node).some((one) => hasModifier(one, 'private')),
    isType: !holdingCode.has(node),
    ...contentOf(node),
  }));
  return [...imports.flatMap(declareImport), ...declared];
}

function declareImport(node: Import): Item[] {
  const tokens = ['import', ...node.from.split('.')];
  return node.names.map((name) => ({ node, name, kind: 'wiring', tokens, binds: [name] }));
}

/** A member is code if it runs, or if a framework may read its annotations. Any other counts as a type. */
function isCode(node: SyntaxNode): boolean {
  if (tokensOf(...annotationsOf(node)).length > 0) return true;
  if (isType(node)) return node.child('superclass') !== undefined;
  if (node.type === 'enum_constant') return node.parts.length > 1;
  if (node.child('declarator')) return node.parts.some((part) => part.child('value'));
  return node.type !== 'method_declaration' || node.child('body') !== undefined;
}

function contentOf(node: SyntaxNode): Pick<Item, 'kind' | 'tokens' | 'stub'> {
  if (isType(node)) {
    const header = node.children.filter(({ field = '' }) => !NOT_IN_HEADER.includes(field));
    return { kind: 'class', tokens: tokensOf(...header), stub: 'constant' };
  }
  const tokens = tokensOf(node);
  if (isMethod(node)) return { kind: 'function', tokens, stub: stubIn(node) };
  if (memberName(node) === '') return { kind: 'statement', tokens };
  // A bare enum constant is only a name. With its position among its tokens, a rename can be matched.
  const place = node.type === 'enum_constant' && node.parts.length === 1 ? [`${node.parent?.parts.indexOf(node)}`] : [];
  const values = [node.child('arguments'), node.child('body'), ...node.parts.map((part) => part.child('value'))];
  return { kind: 'constant', tokens: [...place, ...tokens], stub: constantStub(values, CONSTANT) };
}

function stubIn(node: SyntaxNode): Declaration['stub'] {
  return stubOf(node.partsOf('body'), {
    throws: ({ type }) => type === 'throw_statement',
    returnsConstant: ({ type, parts }) => type === 'return_statement' && isConstant(parts[0], CONSTANT),
    stores: memberName(node) === 'constructor' ? (one) => STORES.test(tokensOf(one).join('')) : undefined,
  });
}

function isMethod(node: SyntaxNode): boolean {
  return node.is('method_declaration', 'constructor_declaration', 'compact_constructor_declaration');
}

/** An `else if` is counted by its own branches. */
function unlessAnotherIf(branch: SyntaxNode | undefined): Span | undefined {
  return branch?.is('if_statement') ? undefined : branch?.span;
}
