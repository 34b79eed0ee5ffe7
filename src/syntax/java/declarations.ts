import { collectFunctions, inFields, spanOf } from '../kit/functions.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { type ConstantRules, isConstant, stubOf } from '../kit/stubs.ts';
import { descendants } from '../kit/walk.ts';
import type { Declaration, FunctionInfo, Import, Tokens } from '../types.ts';
import { annotationsOf, hasModifier, isType, type Member, nestOf, tokensOf } from './members.ts';

/** Calls that only wrap their arguments: `List.of()`, `Optional.empty()`. */
const WRAPS = /^(of|empty\w*|valueOf|asList)$/;
const STORES = /^((this\.)?\w+=\w+|super\([\w,]*\));$/;

const CONSTANT: ConstantRules = {
  forbidden: /^(class_body|array_access|(lambda|ternary|switch|assignment)_expression|method_reference)$/,
  allowedIf: {
    identifier({ text, field, parent }) {
      const isMethod = field === 'name' && parent?.type === 'method_invocation';
      return /^[A-Z]/.test(text) || (isMethod && WRAPS.test(text));
    },
  },
};

/** A file's package counts as an import: a test that follows a move must take the new one. */
export function readImports(root: SyntaxNode): Import[] {
  return root.parts
    .filter(({ type }) => ['package_declaration', 'import_declaration'].includes(type))
    .map((node) => {
      const from = node.parts
        .filter(({ type }) => !type.endsWith('annotation'))
        .map(({ text }) => text)
        .join('.');
      const names = node.type === 'package_declaration' ? [] : from.split('.').slice(-1);
      return { from, names, span: node.span, plain: true, line: node.line };
    });
}

/** The file's code, and apart from that its types. */
export function readDeclarations(
  members: readonly Member[],
  imports: readonly Import[],
): { declarations: Declaration[]; types: Declaration[] } {
  const code = members.filter(isCode);
  const holders = new Set(code.flatMap(nestOf));
  const declarations = members.filter((member) => holders.has(member)).map(declarationOf);
  const words = new Set(declarations.flatMap(({ tokens }) => tokens));
  const isUsed = (name: string): boolean => words.has(name) || (name === '*' && code.length > 0);
  const wiring = imports.flatMap(({ from, names: [name], span, line }): Declaration[] =>
    name !== undefined && isUsed(name)
      ? [{ name, kind: 'wiring', tokens: ['import', ...from.split('.')], exported: false, stub: undefined, line, span }]
      : [],
  );
  return {
    declarations: [...wiring, ...declarations],
    types: [...members.filter((member) => !holders.has(member)), ...members.flatMap(componentsOf)].map(declarationOf),
  };
}

export function readFunctions(root: SyntaxNode, members: readonly Member[]): FunctionInfo[] {
  const byNode = new Map(members.map((member) => [member.node, member]));
  return collectFunctions(
    descendants(root, (node) => node.type === 'method_declaration' && !node.child('body')),
    {
      functions: new Set([
        'method_declaration',
        'constructor_declaration',
        'compact_constructor_declaration',
        'lambda_expression',
      ]),
      branches: {
        if_statement: (node) =>
          [node.child('consequence'), node.child('alternative')].map((part) =>
            part?.type === 'if_statement' ? undefined : part?.span,
          ),
        ternary_expression: inFields('consequence', 'alternative'),
        catch_clause: inFields('body'),
        switch_rule: ({ parts }) => [parts.at(-1)?.span],
        switch_block_statement_group: ({ parts }) => [spanOf(parts.filter(({ type }) => type !== 'switch_label'))],
      },
      describe(node) {
        const member = byNode.get(node);
        const body = node.child('body') ?? node;
        return {
          name: member ? nameOf(member) : (node.child('name')?.text ?? ''),
          body: ['block', 'constructor_body'].includes(body.type) ? [body.start + 1, body.end - 1] : body.span,
          // The `main` of a program is called by no code.
          exported: member !== undefined && isVisible(member) && member.name !== 'main',
          tokens: tokensOf(node),
        };
      },
    },
  );
}

function nameOf(member: Member): string {
  return member.name === ''
    ? ''
    : nestOf(member)
        .map(({ name }) => name)
        .join('.');
}

function isVisible(member: Member): boolean {
  return !nestOf(member).some((one) => hasModifier(one, 'private'));
}

/** It runs, or a framework reads its annotations. The rest only gives a shape to data. */
function isCode(member: Member): boolean {
  const { node } = member;
  if (tokensOf(...annotationsOf(member)).length > 0) return true;
  if (isType(member)) return node.child('superclass') !== undefined;
  if (node.type === 'enum_constant') return node.parts.length > 1;
  if (node.child('declarator')) return node.parts.some((part) => part.child('value'));
  return node.type !== 'method_declaration' || node.child('body') !== undefined;
}

function componentsOf(owner: Member): Member[] {
  const components = owner.node.type === 'record_declaration' ? owner.node.child('parameters')?.parts : [];
  return (components ?? []).map((node) => ({ node, name: node.child('name')?.text ?? '', owner }));
}

function declarationOf(member: Member): Declaration {
  const { node } = member;
  const declare = (kind: Declaration['kind'], tokens: Tokens, stub: Declaration['stub']): Declaration => ({
    name: nameOf(member),
    kind,
    tokens,
    exported: isVisible(member),
    stub,
    line: node.line,
    span: node.span,
  });
  if (isType(member)) {
    return declare(
      'class',
      tokensOf(
        ...node.children.filter(({ field = '' }) => !['body', 'interfaces', 'parameters', 'permits'].includes(field)),
      ),
      'constant',
    );
  }
  if (/(method|constructor)_declaration$/.test(node.type)) return declare('function', tokensOf(node), stubIn(member));
  if (member.name === '') return declare('statement', tokensOf(node), undefined);
  // A bare enum constant is only a name. With its position among its tokens, a rename can be matched.
  const place = node.type === 'enum_constant' && node.parts.length === 1 ? [`${node.parent?.parts.indexOf(node)}`] : [];
  const values = [node.child('arguments'), node.child('body'), ...node.parts.map((part) => part.child('value'))];
  return declare(
    'constant',
    [...place, ...tokensOf(node)],
    values.every((value) => isConstant(value, CONSTANT)) ? 'constant' : undefined,
  );
}

function stubIn({ node, name }: Member): Declaration['stub'] {
  return stubOf(node.child('body')?.parts ?? [], {
    throws: ({ type }) => type === 'throw_statement',
    returnsConstant: ({ type, parts }) => type === 'return_statement' && isConstant(parts[0], CONSTANT),
    stores: name === 'constructor' ? (statement) => STORES.test(tokensOf(statement).join('')) : undefined,
  });
}
