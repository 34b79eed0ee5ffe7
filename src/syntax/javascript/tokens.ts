import type { SyntaxNode } from '../kit/node.ts';
import { isWord, separated } from '../kit/tokens.ts';
import { spell } from '../kit/walk.ts';
import type { Tokens } from '../types.ts';
import { attributeValue, elementPieces } from './jsx.ts';
import { numberToken, stringValue, templateParts, unescape } from './literals.ts';
import { needsParentheses } from './parentheses.ts';
import { dottedName, linksOf, parametersOf, receiverOf } from './shapes.ts';

export type Piece = SyntaxNode | string;

const UNSPELLED = new Set([';', 'MISSING', 'accessibility_modifier']);

const SPELLINGS: Readonly<Record<string, (node: SyntaxNode) => Piece[]>> = {
  string: (node) => [stringToken(node)],
  template_string: template,
  number: (node) => [numberToken(node.text)],
  regex: (node) => [`/${node.child('pattern')?.text}/${[...node.textOf('flags')].toSorted().join('')}`],
  jsx_element: elementPieces,
  array: withoutTrailingComma,
  array_pattern: withoutTrailingComma,
  object: withoutTrailingComma,
  object_pattern: withoutTrailingComma,
  arguments: withoutTrailingComma,
  enum_body: withoutTrailingComma,
  formal_parameters: (node) => ['(', ...separated(node.parts), ')'],
  parameter_property: (node) => ['public', ...written(node)],
  pair: pair,
  pair_pattern: pair,
  new_expression: construction,
  arrow_function: (node) => [...(node.childOfType('async') ? ['async'] : []), ...signature(node), '=>', ...block(node)],
  if_statement: (node) => [
    'if',
    ...header(node, 'condition'),
    ...braced(node.child('consequence')),
    ...fields(node, 'alternative'),
  ],
  else_clause: (node) => (node.parts[0]?.type === 'if_statement' ? written(node) : ['else', ...braced(node.parts[0])]),
  while_statement: (node) => ['while', ...header(node, 'condition'), ...braced(node.child('body'))],
  do_statement: (node) => ['do', ...braced(node.child('body')), 'while', ...header(node, 'condition')],
  switch_statement: (node) => ['switch', ...header(node, 'value'), ...fields(node, 'body')],
  for_statement: loop,
  for_in_statement: loop,
  // Each statement ends in a semicolon, written or not, so that `return\nx` differs from `return x`.
  expression_statement: terminated,
  lexical_declaration: terminated,
  variable_declaration: terminated,
  return_statement: terminated,
  throw_statement: terminated,
  break_statement: terminated,
  continue_statement: terminated,
  field_definition: terminated,
};

export function tokensOf(node: SyntaxNode): Tokens {
  return (node.tokens ??= tokensFrom(piecesOf(node)));
}

export function tokensFrom(pieces: readonly Piece[]): Tokens {
  return spell(pieces, (node) => {
    const inner = node.tokens ?? piecesOf(node);
    return node.parenthesized && needsParentheses(node, node) ? ['(', ...inner, ')'] : inner;
  });
}

/** A node's own tokens and its children, in the one spelling that all its layouts share. */
export function piecesOf(node: SyntaxNode): Piece[] {
  const spelling = node.named ? SPELLINGS[node.type] : undefined;
  if (spelling) return spelling(node);
  if (node.children.length > 0) return written(node);
  return node.start < node.end && node.type !== 'program' ? [node.text] : [];
}

/** A function's parameters, in parentheses. */
export function signature(fn: SyntaxNode): Piece[] {
  return ['(', ...separated(parametersOf(fn)), ')'];
}

/** A function's body, as a block. */
export function block(fn: SyntaxNode): Piece[] {
  const body = fields(fn, 'body');
  return body[0]?.type === 'statement_block' ? body : ['{', 'return', ...body, ';', '}'];
}

function written(node: SyntaxNode): SyntaxNode[] {
  return node.children.filter(({ type }) => !UNSPELLED.has(type));
}

function fields(node: SyntaxNode, field: string): SyntaxNode[] {
  return node.children.filter((child) => child.field === field);
}

function terminated(node: SyntaxNode): Piece[] {
  return [...written(node), ';'];
}

function header(node: SyntaxNode, field: string): Piece[] {
  return ['(', ...fields(node, field), ')'];
}

function braced(statement: SyntaxNode | undefined): Piece[] {
  if (!statement) return ['{', '}'];
  return statement.type === 'statement_block' ? [statement] : ['{', statement, '}'];
}

/** The clauses of a `for` may be empty, so its semicolons count, and a missing start or condition is marked. */
function loop(node: SyntaxNode): Piece[] {
  const clauses = written(node).filter((child) => child.field !== 'body');
  const marked = clauses.flatMap((child) => {
    if (child.field === 'condition') return [';', child, ';'];
    return child.field === 'increment' ? [';', child] : [child];
  });
  return [...marked, ...braced(node.child('body'))];
}

/** `new (load().Cart)()` and `new (load()).Cart()` are the same, and are not `new load().Cart()`. */
function construction(node: SyntaxNode): Piece[] {
  const made = fields(node, 'constructor');
  const hasCall = made.some((expression) => linksOf(expression).some((link) => link.call));
  const args = node.child('arguments');
  return ['new', ...(hasCall ? ['(', ...made, ')'] : made), ...(args ? [args] : ['(', ')'])];
}

function pair(node: SyntaxNode): Piece[] {
  return separated(node.parts, ':');
}

function withoutTrailingComma(node: SyntaxNode): Piece[] {
  const pieces = written(node);
  // In `[a, , ]` the last comma makes a hole.
  return pieces.at(-2)?.type === ',' && pieces.at(-3)?.named ? pieces.toSpliced(-2, 1) : pieces;
}

function stringToken(node: SyntaxNode): string {
  if (node.parent?.type === 'jsx_attribute') return JSON.stringify(attributeValue(node));
  const value = stringValue(node) ?? '';
  const isKey = node.field === 'key' || node.field === 'name';
  const isBare = (isWord(value) && !value.startsWith('#')) || (/^\d/.test(value) && numberToken(value) === value);
  return isKey && isBare ? value : JSON.stringify(value);
}

function template(node: SyntaxNode): Piece[] {
  const read = templateReader(node);
  const pieces = templateParts(node).map((part) => (typeof part === 'string' ? JSON.stringify(read(part)) : part));
  return pieces.length === 1 ? pieces : ['`', ...pieces, '`'];
}

/** A tag sees raw text. Runners ignore the padding of a table and the margin of a snapshot, which formatters change. */
function templateReader(node: SyntaxNode): (raw: string) => string {
  if (node.field === 'arguments') {
    const isTable = /\.(?:each|for)$/.test(dottedName(node.parent?.child('function')));
    return isTable ? (raw) => raw.replaceAll(/\s+/g, '') : (raw) => raw;
  }
  if (!receiverOf(node).endsWith('InlineSnapshot')) return unescape;
  return (raw) => unescape(raw.replaceAll(/^\n[ \t]*/.exec(raw)?.[0] ?? '\n', '\n').trim());
}
