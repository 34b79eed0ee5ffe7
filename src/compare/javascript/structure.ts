import type { SyntaxNode } from '../../syntax/kit/node.ts';
import { descendants } from '../../syntax/kit/walk.ts';
import type { EnumMember, NamedType, Parameter, Region, Root, Signature, Structure, Wrap } from '../adapter.ts';
import { insideFunctions } from '../regions.ts';
import type { Use } from '../uses.ts';
import { usesIn } from './uses.ts';

const FUNCTIONS = new Set([
  'function_declaration',
  'generator_function_declaration',
  'function_expression',
  'generator_function',
  'arrow_function',
  'method_definition',
]);
const HOLDERS_OF_A_BODY = new Set(['for_statement', 'for_in_statement', 'while_statement', 'do_statement']);
const TYPE_DEFINITIONS = new Set(['type_alias_declaration', 'interface_declaration', 'object_type']);
const SHORT_CIRCUITS = new Set(['&&', '||', '??', '&&=', '||=', '??=']);

export function readStructure(root: SyntaxNode): Structure {
  const nodes = descendants(root);
  const inside = insideFunctions(nodes, isFunction);
  return {
    roots: [...root.parts.flatMap(rootsIn), ...wrappedModuleIn(root)],
    regions: nodes.flatMap((node) => [...(inside.has(node) ? skippableAt(node) : []), ...functionAt(node)]),
    signatures: nodes.filter(isFunction).flatMap(signatureOf),
    choices: nodes.flatMap(choicesAt),
    closedTypes: nodes.flatMap(closedTypeAt),
    namedTypes: nodes.filter(({ type }) => TYPE_DEFINITIONS.has(type)).map(namedTypeOf),
    enumMembers: root.parts.flatMap(enumMembersIn),
    privateNames: nodes
      .filter(({ type, text }) => type === 'accessibility_modifier' && text !== 'public')
      .flatMap(({ parent }) => (parent?.child('name') ?? parent?.child('pattern'))?.text ?? []),
  };
}

/** A root's node is a declaration of a function or a class, or else the expression that gives its value. */
function rootsIn(statement: SyntaxNode): Root[] {
  const { span } = statement;
  const node = statement.child('declaration') ?? statement;
  if (/^(?:generator_function|function|class|abstract_class)_declaration$/.test(node.type)) {
    return [{ name: node.child('name')?.text ?? 'default', span, node }];
  }
  if (node.type === 'lexical_declaration' || node.type === 'variable_declaration') {
    return node.parts.flatMap((declarator) => {
      const [name, value] = [declarator.child('name'), declarator.child('value')];
      const own = node.parts.length === 1 ? span : declarator.span;
      return name?.type === 'identifier' && value ? [{ name: name.text, span: own, node: value }] : [];
    });
  }
  const exported = node.type === 'export_statement' ? node.child('value') : undefined;
  if (exported) return exported.type === 'identifier' ? [] : [{ name: 'default', span, node: exported }];

  const assignment = node.type === 'expression_statement' ? node.childOfType('assignment_expression') : undefined;
  const [target, value] = [assignment?.child('left'), assignment?.child('right')];
  if (!target || !value || value.type === 'identifier') return [];
  if (target.text === 'module.exports') return [{ name: value.child('name')?.text ?? 'default', span, node: value }];
  const isExport = ['exports', 'module.exports'].includes(target.child('object')?.text ?? '');
  const name = target.child('property')?.text;
  return isExport && name ? [{ name, span, node: value }] : [];
}

/** A file whose only statement, less its directives, calls a function that sets `module.exports`. */
function wrappedModuleIn(root: SyntaxNode): Root[] {
  const [node, ...others] = root.parts.filter((one) => !isDirective(one) && one.type !== 'empty_statement');
  const isWrapper = node?.type === 'expression_statement' && !node.childOfType('assignment_expression');
  if (!isWrapper || others.length > 0 || !/\bmodule\.exports\s*=|\btypeof exports\b/.test(node.text)) return [];
  return [{ name: 'default', span: node.span, node, isWholeModule: true }];
}

function isFunction({ type }: SyntaxNode): boolean {
  return FUNCTIONS.has(type);
}

function skippableAt(node: SyntaxNode): Region[] {
  const { span } = node;
  const role = roleOf(node);
  if (role === 'statement') return [{ span, mark: (number) => ({ span, open: `${markCall(number)};` }) }];
  if (role === 'body') return [{ span, mark: (number) => ({ span, open: `{${markCall(number)};`, close: '}' }) }];
  return role === 'operand' ? [{ span, mark: (number) => aroundExpression(node, number) }] : [];
}

function functionAt(node: SyntaxNode): Region[] {
  const { span } = node;
  const body = isFunction(node) ? node.child('body') : undefined;
  if (!body) return [];
  if (body.type !== 'statement_block') return [{ span, mark: (number) => aroundExpression(body, number) }];
  const start = body.parts.find(isDirective)?.end ?? body.start + 1;
  return [{ span, mark: (number) => ({ span: [start, start], open: `;${markCall(number)};` }) }];
}

function aroundExpression({ span }: SyntaxNode, number: number): Wrap {
  return { span, open: `(${markCall(number)},`, close: ')' };
}

/** How a node may be skipped: as a statement of a list, as a body without braces, or as part of an expression. */
function roleOf(node: SyntaxNode): 'statement' | 'body' | 'operand' | undefined {
  const { parent, field } = node;
  if (!parent || !node.named) return undefined;
  const isInCase = (parent.type === 'switch_case' || parent.type === 'switch_default') && field === 'body';
  if (parent.type === 'statement_block' || isInCase) {
    // A function is hoisted, so the place of its declaration may never be reached.
    return isDirective(node) || isFunction(node) ? undefined : 'statement';
  }
  const isBody =
    parent.type === 'else_clause' ||
    (parent.type === 'if_statement' && field === 'consequence') ||
    (HOLDERS_OF_A_BODY.has(parent.type) && field === 'body');
  if (isBody) return node.type === 'statement_block' ? undefined : 'body';
  if (parent.type === 'ternary_expression') return field === 'condition' ? undefined : 'operand';
  return field === 'right' && SHORT_CIRCUITS.has(parent.child('operator')?.text ?? '') ? 'operand' : undefined;
}

function markCall(number: number): string {
  return `__tdd().mark(${number})`;
}

function isDirective(node: SyntaxNode): boolean {
  return node.type === 'expression_statement' && node.parts[0]?.type === 'string';
}

/** A function that is the value of a root has no name here, and takes that of the root. */
function signatureOf(node: SyntaxNode): Signature[] {
  const { parent } = node;
  const isValue = node.field === 'value' || node.field === 'right';
  const holder = parent?.child('name') ?? parent?.child('key') ?? parent?.child('property') ?? parent?.child('left');
  const named = isValue ? (holder?.child('property') ?? holder) : node.child('name');
  if (!isValue && !named) return [];
  const name = !named || holder?.text === 'module.exports' ? '' : named.text;
  const listed = node.child('parameters')?.parts ?? [node.child('parameter')].filter((one) => one !== undefined);
  const manner = node.children.filter(({ type }) => ['async', '*', 'get', 'set'].includes(type));
  const parameters = listed.map(parameterOf).filter((parameter) => parameter.name !== 'this');
  const readUses = (): Use[] =>
    usesIn(
      node,
      listed.map((one) => ({ name: parameterOf(one).name, node: one })),
    );
  return [{ name, span: node.span, manner: manner.map(({ type }) => type).join(' '), parameters, readUses }];
}

function parameterOf(node: SyntaxNode): Parameter {
  const pattern = node.child('pattern') ?? node.child('left') ?? node;
  const isPattern = pattern.type === 'object_pattern' || pattern.type === 'array_pattern';
  const form = isPattern ? 'pattern' : pattern.type === 'rest_pattern' ? 'rest' : 'plain';
  const hasDefault = node.type === 'assignment_pattern' || node.child('value') !== undefined;
  return {
    form,
    name: pattern.text.replaceAll(/\s/g, ''),
    type: spellType(node.child('type')?.parts[0]),
    isOptional: hasDefault || node.type === 'optional_parameter',
  };
}

function spellType(type: SyntaxNode | undefined): string {
  return type?.text.replaceAll(/\s/g, '') ?? '';
}

function namedTypeOf(node: SyntaxNode): NamedType {
  const name = node.child('name')?.text ?? spellType(node);
  if (node.type === 'type_alias_declaration')
    return { name, meaning: spellType(node.child('value')), fields: new Map() };
  const members = (node.child('body') ?? node).parts.filter(({ type }) => type.endsWith('_signature'));
  const fields = members.map((one) => [one.child('name')?.text ?? '', typeOfMember(one)] as const);
  return { name, fields: new Map(fields) };
}

function typeOfMember(member: SyntaxNode): string {
  return member.type === 'property_signature' ? spellType(member.child('type')?.parts[0]) : 'Function';
}

function closedTypeAt(node: SyntaxNode): string[] {
  const name = node.child('name')?.text ?? '';
  if (node.type === 'enum_declaration') return [name];
  if (node.type === 'type_alias_declaration') return isClosed(node.child('value')) ? [name] : [];
  return node.type === 'type_annotation' && isClosed(node.parts[0]) ? [spellType(node.parts[0])] : [];
}

/** `'food' | 'toys'`, `keyof typeof RATES` or `(typeof KINDS)[number]`. */
function isClosed(type: SyntaxNode | undefined): boolean {
  if (type?.type === 'union_type') return type.parts.every(isClosed);
  return ['literal_type', 'index_type_query'].includes(type?.type ?? '') || (type?.text.startsWith('(typeof') ?? false);
}

/** A member with no value of its own has one more than the member before it. */
function enumMembersIn(statement: SyntaxNode): EnumMember[] {
  const node = statement.child('declaration');
  if (node?.type !== 'enum_declaration') return [];
  let previous = -1;
  return (node.child('body')?.parts ?? []).flatMap((member) => {
    const written = member.child('value');
    previous = written ? Number(written.text) : previous + 1;
    const value = written?.type === 'string' ? written.text.slice(1, -1) : previous;
    const name = `${node.child('name')?.text}.${(member.child('name') ?? member).text}`;
    return Number.isNaN(value) ? [] : [{ name, value, line: member.source.lineAt(member.start) }];
  });
}

function choicesAt(node: SyntaxNode): string[][] {
  const isUnion = node.type === 'union_type' && node.parent?.type !== 'union_type';
  if (!isUnion && node.type !== 'enum_body') return [];
  const members = descendants(node, ({ type }) => type === 'object_type' || type === 'generic_type');
  if (members.some(({ type, text }) => type === 'predefined_type' && text === 'string')) return [];
  const strings = members.filter(({ type, named }) => type === 'string' && named).map(({ text }) => text.slice(1, -1));
  return strings.length > 0 ? [strings] : [];
}
