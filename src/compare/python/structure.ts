import type { SyntaxNode } from '../../syntax/kit/node.ts';
import { descendants } from '../../syntax/kit/walk.ts';
import type { EnumMember, Parameter, Region, Root, Signature, Structure, Wrap } from '../adapter.ts';
import { insideFunctions } from '../regions.ts';
import { usesIn } from './uses.ts';

const SEPARATORS = new Set(['keyword_separator', 'positional_separator']);

export function readStructure(root: SyntaxNode): Structure {
  const nodes = descendants(root);
  // What is in a type hint or an f-string may be kept as text, which must not change.
  const code = descendants(root, ({ type }) => type === 'type' || type === 'string');
  const inside = insideFunctions(code, isFunction);
  return {
    roots: root.parts.flatMap(rootIn),
    regions: code.flatMap((node) => [...(inside.has(node) ? skippableAt(node) : []), ...functionAt(node)]),
    signatures: nodes.flatMap(signatureAt),
    choices: nodes.flatMap(choicesAt),
    closedTypes: [],
    privateNames: [],
    enumMembers: root.parts.flatMap(enumMembersIn),
  };
}

function isFunction({ type, named }: SyntaxNode): boolean {
  return type === 'function_definition' || (type === 'lambda' && named);
}

function rootIn(statement: SyntaxNode): Root[] {
  const node = statement.child('definition') ?? statement;
  const name = node.type.endsWith('_definition') ? node.child('name')?.text : undefined;
  return name === undefined ? [] : [{ name, span: statement.span, node }];
}

function skippableAt(node: SyntaxNode): Region[] {
  const { span, parent } = node;
  const isStatement = parent?.type === 'block' && node.named && node.type !== 'case_clause';
  if (isStatement && !isInert(node)) return [{ span, mark: (number) => beforeStatement(node, number) }];
  return isOperand(node) ? [{ span, mark: (number) => aroundExpression(node, number) }] : [];
}

function functionAt(node: SyntaxNode): Region[] {
  const { span } = node;
  const body = isFunction(node) ? node.child('body') : undefined;
  if (body && node.type === 'lambda') return [{ span, mark: (number) => aroundExpression(body, number) }];
  const first = body?.parts.find((statement) => !isInert(statement));
  return first ? [{ span, mark: (number) => beforeStatement(first, number) }] : [];
}

/** A docstring, `...` or `pass`. */
export function isInert({ type, parts }: SyntaxNode): boolean {
  const isLiteral = type === 'expression_statement' && ['string', 'ellipsis'].includes(parts[0]?.type ?? '');
  return isLiteral || type === 'pass_statement';
}

function isOperand(node: SyntaxNode): boolean {
  const { parent } = node;
  // The grammar reads `with a if b else c as d` as if `c as d` were the last operand.
  if (node.type === 'as_pattern') return false;
  if (parent?.type === 'conditional_expression') return node.named && node !== parent.parts[1];
  return parent?.type === 'boolean_operator' && node.field === 'right';
}

function beforeStatement(statement: SyntaxNode, number: number): Wrap {
  const { text } = statement.source;
  const indent = text.slice(text.lastIndexOf('\n', statement.start) + 1, statement.start);
  const separator = indent.trim() === '' ? `\n${indent}` : '; ';
  return { span: statement.span, open: `_tdd.mark(${number})${separator}` };
}

function aroundExpression({ span }: SyntaxNode, number: number): Wrap {
  return { span, open: `(_tdd.mark(${number}) or (`, close: '))' };
}

function signatureAt(node: SyntaxNode): Signature[] {
  if (node.type === 'class_definition') return fieldsAsConstructor(node);
  if (node.type !== 'function_definition') return [];
  const outer = node.parent?.type === 'decorated_definition' ? node.parent : node;
  const decorators = outer.parts.filter(({ type }) => type === 'decorator').map(({ text }) => text);
  if (decorators.some((text) => text.endsWith('overload'))) return [];
  const hasReceiver = outer.parent?.parent?.type === 'class_definition' && !decorators.includes('@staticmethod');
  const listed = (node.child('parameters')?.parts ?? []).filter(({ type }) => !SEPARATORS.has(type));
  const name = node.child('name')?.text ?? '';
  const isProperty = decorators.some((text) => text.endsWith('property'));
  return [
    {
      name: name === '__init__' ? 'constructor' : name,
      span: node.span,
      manner: isProperty ? 'get' : (node.childOfType('async')?.type ?? ''),
      parameters: listed.slice(hasReceiver ? 1 : 0).map(parameterOf),
      readUses: () =>
        usesIn(
          node,
          listed.map((one) => ({ name: parameterOf(one).name, node: one })),
        ),
    },
  ];
}

function parameterOf(node: SyntaxNode): Parameter {
  const name = (node.child('name') ?? (node.type === 'typed_parameter' ? node.parts[0] : node))?.text ?? '';
  const isRest = name.startsWith('*');
  return {
    form: isRest ? 'rest' : 'plain',
    name,
    type: node.child('type')?.text.replaceAll(/\s/g, '') ?? '',
    isOptional: isRest || node.child('value') !== undefined,
  };
}

/** The annotated fields of a dataclass or a named tuple are the parameters of its constructor. */
function fieldsAsConstructor(node: SyntaxNode): Signature[] {
  const members = node.child('body')?.parts ?? [];
  const fields = members.flatMap((member) => member.childOfType('assignment') ?? []).filter((one) => one.child('type'));
  if (fields.length === 0 || members.some((member) => member.child('name')?.text === '__init__')) return [];
  const parameters = fields.map((field): Parameter => {
    const [name = '', type = ''] = [field.child('left')?.text, field.child('type')?.text];
    return { form: 'plain', name, type, isOptional: field.child('right') !== undefined };
  });
  return [{ name: 'constructor', span: node.span, manner: '', parameters }];
}

function choicesAt(node: SyntaxNode): string[][] {
  const isLiteralType = ['subscript', 'generic_type'].includes(node.type) && node.parts[0]?.text.endsWith('Literal');
  if (!isLiteralType) return [];
  const strings = descendants(node).filter(({ type }) => type === 'string_content');
  return strings.length > 0 ? [strings.map(({ text }) => text)] : [];
}

/** `auto()` gives one more than the last value. In a flag or a `StrEnum` it gives something else, and is left out. */
function enumMembersIn(statement: SyntaxNode): EnumMember[] {
  const node = statement.child('definition') ?? statement;
  const owner = node.textOf('name');
  if (owner.startsWith('_') || !/\b(?:Int)?Enum\)$/.test(node.textOf('superclasses'))) return [];
  const assignments = node.partsOf('body').flatMap((member) => member.childOfType('assignment') ?? []);
  let previous = 0;
  return assignments.flatMap((member) => {
    const written = member.textOf('right');
    previous = written.endsWith('auto()') ? previous + 1 : Number(written || NaN);
    const value = /^(['"])[^'"]*\1$/.test(written) ? written.slice(1, -1) : previous;
    return Number.isNaN(value) ? [] : [{ name: `${owner}.${member.textOf('left')}`, value, line: member.line }];
  });
}
