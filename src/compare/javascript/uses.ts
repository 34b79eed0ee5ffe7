import type { SyntaxNode } from '../../syntax/kit/node.ts';
import { descendants } from '../../syntax/kit/walk.ts';
import { emptyList, fixed, FRACTION, literalOf, NUMBER, OF_STRINGS, STRING, TRUE } from '../samples.ts';
import { type Action, ANY_KEY, type Path, type Use } from '../uses.ts';
import type { Value } from '../values.ts';

const WRAPPERS = new Set(['parenthesized_expression', 'as_expression', 'satisfies_expression', 'non_null_expression']);
const NAMES = new Set(['identifier', 'this', 'shorthand_property_identifier']);
const EQUALITIES = new Set(['==', '===', '!=', '!==']);
const ARITHMETIC = new Set(['-', '*', '/', '%', '**', '<', '>', '<=', '>=']);
const DATE: Value = { kind: 'call', file: '', name: 'Date', steps: [{ how: 'new', args: [NUMBER] }] };

/** By the word that follows `typeof` or `instanceof`. */
const TYPES = new Map<string, Value>([
  ['string', STRING],
  ['number', NUMBER],
  ['boolean', TRUE],
  ['bigint', { kind: 'number', value: 12, type: 'bigint' }],
  ['undefined', fixed('undefined')],
  ['Array', emptyList('list')],
  ['Set', emptyList('set')],
  ['Date', DATE],
  ['RegExp', fixed('/a/')],
]);
/** By the function that tests for them. */
const TESTS = new Map<string, Value[]>([
  ['Array.isArray', [emptyList('list')]],
  ['Number.isInteger', [NUMBER, FRACTION]],
  ['Number.isNaN', [fixed('NaN')]],
  ['isNaN', [fixed('NaN')]],
  ['Number.isFinite', [fixed('Infinity'), fixed('NaN')]],
  ['isFinite', [fixed('Infinity'), fixed('NaN')]],
]);

/** What a function does with each name in it. */
export function usesIn(fn: SyntaxNode, parameters: readonly { name: string; node: SyntaxNode }[]): Use[] {
  const body = fn.child('body');
  const names = body ? descendants(body).filter(({ type }) => NAMES.has(type)) : [];
  return [
    ...parameters.flatMap(({ name, node }) => bind(node, [name], fn.start)),
    ...names.flatMap((node) => usesOf(node, [node.text])),
  ];
}

/** `node` is an expression that has the value of `path`. */
function usesOf(node: SyntaxNode, path: Path): Use[] {
  const { parent, field } = node;
  const use = (action: Action): Use[] => [{ ...action, path, at: node.start }];
  const replaced = (at: number): Use[] => [{ kind: 'replaced', path, at }];
  if (!parent) return [];
  if (field === 'condition') return use({ kind: 'asked' });
  if (WRAPPERS.has(parent.type)) return usesOf(parent, path);
  switch (parent.type) {
    case 'member_expression':
    case 'subscript_expression':
      return field === 'object' ? usesOfMember(parent, path) : use({ kind: 'other' });
    case 'unary_expression':
      return usesInUnary(parent).flatMap(use);
    case 'binary_expression':
      return usesInBinary(node, parent, path);
    case 'spread_element':
      return parent.parent?.type === 'object' ? usesOf(parent.parent, path) : use({ kind: 'other' });
    case 'arguments':
      if (parent.parent?.child('function')?.text === 'Object.assign') return usesOf(parent.parent, path);
      return usesAsArgument(node, parent).flatMap(use);
    case 'template_substitution':
      return use({ kind: 'like', sample: STRING });
    case 'variable_declarator':
    case 'assignment_expression': {
      const target = parent.parts[0] as SyntaxNode;
      return node === target ? replaced(parent.end) : bind(target, path, parent.end);
    }
    case 'for_in_statement': {
      const [target, list] = [parent.child('left'), parent.child('right')] as [SyntaxNode, SyntaxNode];
      if (node === target) return replaced(list.end);
      return parent.childOfType('of') ? bind(target, [...path, ANY_KEY], list.end) : use({ kind: 'other' });
    }
    default:
      return isParameter(node) ? replaced(node.end) : use({ kind: 'other' });
  }
}

/** A parameter of an inner function hides the outer name. */
function isParameter({ parent, field }: SyntaxNode): boolean {
  return field === 'parameter' || field === 'pattern' || parent?.type === 'formal_parameters';
}

function usesOfMember(member: SyntaxNode, path: Path): Use[] {
  const index = valueOf(member.child('index'));
  const key = member.child('property')?.text ?? (index?.kind === 'string' ? index.value : ANY_KEY);
  if (member.field !== 'function') return usesOf(member, [...path, key]);
  const action: Action = OF_STRINGS.test(key) ? { kind: 'like', sample: STRING } : { kind: 'other' };
  const at = member.start;
  return [
    { ...action, path, at },
    { kind: 'other', path: [...path, key], at },
  ];
}

function usesInUnary(unary: SyntaxNode): Action[] {
  const operator = unary.child('operator')?.text;
  if (operator === '!') return [{ kind: 'asked' }];
  const named = operator === 'typeof' ? unary.parent?.parts.map(valueOf).find(Boolean) : undefined;
  return testsFor(named?.kind === 'string' ? named.value : '');
}

function usesInBinary(node: SyntaxNode, binary: SyntaxNode, path: Path): Use[] {
  const use = (action: Action): Use => ({ ...action, path, at: node.start });
  const operator = binary.child('operator')?.text ?? '';
  const other = binary.parts.find((part) => part !== node);
  const literal = valueOf(other);
  const like = literal ? [use({ kind: 'like', sample: literal })] : [];
  const isLeft = node.field === 'left';

  if (operator === '&&' && isLeft) return [use({ kind: 'asked' })];
  if (['&&', '||', '??'].includes(operator)) return [...like, ...usesOf(binary, path)];
  if (operator === 'instanceof' && isLeft) return testsFor(other?.text ?? '').map(use);
  if (ARITHMETIC.has(operator)) return literal ? like : [use({ kind: 'like', sample: NUMBER })];
  if (EQUALITIES.has(operator) && other && ['null', 'undefined'].includes(other.text)) {
    const isLoose = operator.length === 2;
    return (isLoose ? ['null', 'undefined'] : [other.text]).map((text) => use({ kind: 'tested', sample: fixed(text) }));
  }
  return literal ? like : [use({ kind: 'other' })];
}

function usesAsArgument(node: SyntaxNode, list: SyntaxNode): Action[] {
  const callee = list.parent?.child('function') ?? list.parent?.child('constructor');
  if (!callee) return [{ kind: 'other' }];
  const tested = TESTS.get(callee.text);
  if (tested) return tested.map((sample) => ({ kind: 'tested', sample }));
  const name = callee.child('object')?.type === 'this' ? callee.child('property')?.text : callee.text;
  return [{ kind: 'passed', callee: name ?? '', parameter: list.parts.indexOf(node) }];
}

function testsFor(type: string): Action[] {
  const sample = TYPES.get(type);
  return [sample ? { kind: 'tested', sample } : { kind: 'other' }];
}

/** The names and the defaults that a pattern gives to the value of `path` and to its parts. */
function bind(pattern: SyntaxNode, path: Path, at: number): Use[] {
  const inner = pattern.child('pattern') ?? pattern.child('left');
  if (inner) {
    const sample = valueOf(pattern.child('value') ?? pattern.child('right'));
    return [...(sample ? [{ kind: 'like', sample, path, at } as const] : []), ...bind(inner, path, at)];
  }
  if (pattern.type === 'object_pattern') {
    return pattern.parts.flatMap((part) => {
      if (part.type === 'rest_pattern') return [];
      const key = part.child('key') ?? part.child('left') ?? part;
      return bind(part.type === 'pair_pattern' ? (part.child('value') ?? part) : part, [...path, key.text], at);
    });
  }
  const isName = pattern.type.includes('identifier') || pattern.type === 'member_expression';
  return [isName ? { kind: 'named', name: pattern.text.split('.'), path, at } : { kind: 'other', path, at }];
}

function valueOf(node: SyntaxNode | undefined): Value | undefined {
  if (node?.type === 'true' || node?.type === 'false') return TRUE;
  if (node?.type === 'number') return literalOf('number', node.text);
  return node?.type === 'string' ? literalOf('string', node.text.slice(1, -1)) : undefined;
}
