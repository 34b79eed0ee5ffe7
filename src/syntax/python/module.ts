import type { Node } from 'web-tree-sitter';
import { copyTree } from '../kit/copy.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { plainNumber, speller } from '../kit/spelling.ts';
import { separated } from '../kit/tokens.ts';
import { isString, spellFormatCall, spellString } from './strings.ts';

export interface Module {
  /** The file, less comments, docstrings, type hints and parentheses. */
  readonly root: SyntaxNode;
  /** The words of the type hints that were erased. */
  readonly hinted: ReadonlySet<string>;
}

const DROPPED = new Set(['comment', 'line_continuation', 'pass_statement', 'type_parameter', '->', ';']);
const OPERATIONS = /^(?:\w+_operator|conditional_expression|lambda|await|named_expression|yield)$/;
const TUPLES = /^(?:tuple|expression_list|pattern_list|tuple_pattern)$/;
const CONSTANTS: Record<string, string> = { true: 'true', false: 'false', none: 'null' };
/** Libraries that act on a function's type hints, each with the decorators that ask it to. */
const HINT_READERS: readonly [library: RegExp, decorator: RegExp][] = [
  [/\bsingledispatch/, /^@\w+\.register$/],
  [/\b(?:pydantic|beartype|typeguard)\b/, /^@(?:\w+\.)?(?:validate_call|validate_arguments|beartype|typechecked)\b/],
  [/\b(?:fastapi|litestar|ninja)\b/, /^@(?:\w+\.)?(?:get|post|put|patch|delete|websocket|api_route)\(/],
  [/\btyper\b/, /^@\w+\.(?:command|callback)\(/],
];

export function readModule(parsed: Node, text: string): Module {
  const hinted = new Set<string>();
  const readers = HINT_READERS.flatMap(([library, decorator]) => (library.test(text) ? decorator : []));
  const root = copyTree(parsed, text, (node) => {
    const isSignOfHint = node.type === ':' && /^(?:typed_\w+|assignment)$/.test(node.parent?.type ?? '');
    const isHint = node.field === 'type' || node.field === 'return_type' || isOnlyForTypes(node);
    if (isHint && !isModelField(node) && !isReadByDecorator(node, readers)) {
      for (const word of node.text.match(/\w+/g) ?? []) hinted.add(word);
      return undefined;
    }
    if (isSignOfHint && !isReadByDecorator(node, readers)) return undefined;
    if (DROPPED.has(node.type) && node.parent?.type !== 'generic_type') return undefined;
    if (node.type === 'expression_statement' && node.children.every(saysNothing)) return undefined;
    if (node.type === 'parenthesized_expression' && node.parts.length === 1) return node.parts[0];
    const isCast = ['cast', 'typing.cast', 't.cast'].includes(calleeOf(node)) && argumentsOf(node).length === 2;
    return isCast ? argumentsOf(node)[1] : node;
  });
  return { root, hinted };
}

export const tokensOf = speller((node) => {
  const { type, children } = node;
  if (type in CONSTANTS) return [CONSTANTS[type] ?? ''];
  if (type === 'integer' || type === 'float') return [plainNumber(node.text)];
  const string = isString(node) ? spellString(node) : spellFormatCall(node);
  if (string) return string;
  if (type === 'block') return ['{', ...separated(withImportsSorted(node.parts), ';'), '}'];
  if (type === 'import_from_statement') return spellImport(node);
  if (type === 'with_clause') return separated(node.parts);
  if (TUPLES.test(type)) return ['(', ...separated(node.parts), node.parts.length === 1 ? ',)' : ')'];
  if (node.field === 'superclasses') return spellBases(node);
  if (!OPERATIONS.test(type) && !['attribute', 'call', 'subscript'].includes(type)) return undefined;
  // Parentheses were dropped, so each operand that is itself an operation gets a pair.
  const isOperand = (child: SyntaxNode): boolean =>
    child.named && OPERATIONS.test(child.type) && child.field !== 'subscript';
  return children.length > 0 ? children.flatMap((child) => (isOperand(child) ? ['(', child, ')'] : child)) : undefined;
});

/** Imports that stand together may come in any order. */
function withImportsSorted(statements: readonly SyntaxNode[]): SyntaxNode[] {
  const runs: SyntaxNode[][] = [];
  const isImport = (node: SyntaxNode | undefined): boolean => node?.type.startsWith('import_') ?? false;
  for (const statement of statements) {
    if (isImport(statement) && isImport(runs.at(-1)?.[0])) runs.at(-1)?.push(statement);
    else runs.push([statement]);
  }
  const moduleOf = ({ parts }: SyntaxNode): string => parts[0]?.text ?? '';
  return runs.flatMap((run) => run.sort((a, b) => moduleOf(a).localeCompare(moduleOf(b), 'en')));
}

function spellImport({ parts: [module, ...names] }: SyntaxNode): (SyntaxNode | string)[] {
  return ['from', module ?? '', 'import', ...separated(names.sort((a, b) => a.text.localeCompare(b.text, 'en')))];
}

/** A class's bases, less `object` and `Generic`. Other type arguments stay, since Pydantic validates by them. */
function spellBases({ parts }: SyntaxNode): (SyntaxNode | string)[] {
  const bases = parts.filter(({ text }) => !/^(?:object$|(?:\w+\.)?Generic\[)/.test(text));
  return bases.length > 0 ? ['(', ...separated(bases), ')'] : [];
}

/** The dotted name that a call calls. Empty for anything else. */
export function calleeOf(node: SyntaxNode | undefined): string {
  return node?.type === 'call' ? node.textOf('function') : '';
}

/** The positional arguments of a call. */
export function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  const list = call.child('arguments');
  if (list?.type !== 'argument_list') return list ? [list] : [];
  return list.parts.filter(({ type }) => type !== 'keyword_argument');
}

export function keywordOf(call: SyntaxNode, name: string): SyntaxNode | undefined {
  const isNamed = (part: SyntaxNode): boolean => part.type === 'keyword_argument' && part.child('name')?.text === name;
  return call.child('arguments')?.parts.find(isNamed)?.child('value');
}

/** The function or class that a statement defines, or else the statement. */
export function undecorated(statement: SyntaxNode): SyntaxNode {
  return statement.child('definition') ?? statement;
}

export function decoratorsOf(definition: SyntaxNode): SyntaxNode[] {
  if (definition.field !== 'definition') return [];
  return definition.parent?.parts.filter(({ type }) => type === 'decorator') ?? [];
}

export function statementsOf(definition: SyntaxNode): SyntaxNode[] {
  return definition.partsOf('body');
}

/** The assignment that a statement is. */
export function assignmentIn(statement: SyntaxNode): SyntaxNode | undefined {
  return statement.type === 'expression_statement' ? statement.childOfType('assignment') : undefined;
}

/** The name that a statement defines, or assigns to. */
export function nameOf(statement: SyntaxNode): string | undefined {
  const name = assignmentIn(statement)?.child('left') ?? undecorated(statement).child('name');
  return name?.type === 'identifier' ? name.text : undefined;
}

function saysNothing(node: SyntaxNode): boolean {
  return node.type === 'ellipsis' || (node.type === 'string' && !node.childOfType('interpolation'));
}

function isOnlyForTypes(node: SyntaxNode): boolean {
  if (node.type === 'if_statement') {
    return /^(?:\w+\.)?TYPE_CHECKING$/.test(node.textOf('condition')) && !node.child('alternative');
  }
  if (node.type === 'expression_statement') return /^TYPE_CHECKING\s*=\s*False$/.test(node.text) || isBareHint(node);
  if (node.type === 'decorator')
    return ['@override', '@final', '@typing.override', '@typing.final'].includes(node.text);
  return node.type === 'decorated_definition' && /^@(?:\w+\.)?overload$/.test(node.parts[0]?.text ?? '');
}

/** `name: str`, with no value. In a class that has a base or a decorator, it may declare a field. */
function isBareHint(statement: SyntaxNode): boolean {
  const assignment = assignmentIn(statement);
  if (!assignment || assignment.child('right')) return false;
  const owner = statement.parent?.parent;
  return owner?.type !== 'class_definition' || (!owner.child('superclasses') && owner.field !== 'definition');
}

/** Pydantic validates by a field's annotation, which is then behaviour. */
function isModelField({ parent }: SyntaxNode): boolean {
  const owner = parent?.type === 'assignment' ? parent.parent?.parent?.parent : undefined;
  return /\b(?:BaseModel|BaseSettings|SQLModel)\b/.test(owner?.child('superclasses')?.text ?? '');
}

function isReadByDecorator({ parent }: SyntaxNode, readers: readonly RegExp[]): boolean {
  const owner = parent?.type.startsWith('typed_') ? parent.parent?.parent : parent;
  if (owner?.type !== 'function_definition') return false;
  return decoratorsOf(owner).some(({ text }) => readers.some((reader) => reader.test(text)));
}
