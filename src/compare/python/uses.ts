import type { SyntaxNode } from '../../syntax/kit/node.ts';
import { descendants } from '../../syntax/kit/walk.ts';
import { sampleOfType } from '../declared.ts';
import { BYTES, emptyList, fixed, literalOf, NUMBER, OF_STRINGS, STRING, TRUE } from '../samples.ts';
import { type Action, ANY_KEY, type Path, SELF, type Use } from '../uses.ts';
import type { Value } from '../values.ts';

const ARITHMETIC = new Set(['-', '/', '//', '**']);
const ORDERINGS = new Set(['<', '>', '<=', '>=']);
const [NAN, INFINITY] = [fixed('float("nan")'), fixed('float("inf")')];

/** The classes that `isinstance` may name, beyond those that `sampleOfType` knows. */
const CLASSES = new Map<string, Value>([
  ['list', emptyList('list')],
  ['tuple', emptyList('tuple')],
  ['set', emptyList('set')],
  ['dict', { kind: 'map', type: 'dict', entries: [] }],
  ['bytearray', { kind: 'call', file: '', name: 'bytearray', steps: [{ how: 'call', args: [BYTES] }] }],
]);
const TESTS = new Map<string, Value[]>([
  ['math.isnan', [NAN]],
  ['math.isinf', [INFINITY]],
  ['math.isfinite', [NAN, INFINITY]],
]);

/** What a function does with each name in it. */
export function usesIn(fn: SyntaxNode, parameters: readonly { name: string; node: SyntaxNode }[]): Use[] {
  const at = fn.start;
  const inHeader = parameters.flatMap(({ name, node }): Use[] => {
    if (name.startsWith('**')) return [{ kind: 'named', name: [name.slice(2)], path: [name], at }];
    const sample = valueOf(node.child('value'));
    return sample ? [{ kind: 'like', sample, path: [name], at }] : [];
  });
  const body = fn.child('body');
  const isName = ({ type, field }: SyntaxNode): boolean =>
    type === 'identifier' && field !== 'attribute' && field !== 'name';
  const names = body ? descendants(body).filter(isName) : [];
  return [...inHeader, ...names.flatMap((node) => usesOf(node, pathOf(node)))];
}

function pathOf({ text }: SyntaxNode): Path {
  return text.split('.').map((word) => (word === 'self' ? SELF : word));
}

/** `node` is an expression that has the value of `path`. */
function usesOf(node: SyntaxNode, path: Path): Use[] {
  const { parent, field } = node;
  const use = (action: Action): Use[] => [{ ...action, path, at: node.start }];
  const replaced = (at: number): Use[] => [{ kind: 'replaced', path, at }];
  if (!parent) return [];
  if (field === 'condition' || parent.type === 'not_operator') return use({ kind: 'asked' });
  switch (parent.type) {
    case 'parenthesized_expression':
      return usesOf(parent, path);
    case 'conditional_expression':
      return node === parent.parts[1] ? use({ kind: 'asked' }) : usesOf(parent, path);
    case 'attribute':
      return usesOfAttribute(parent, path);
    case 'subscript':
      return field === 'value' ? usesOf(parent, [...path, keyOf(parent.child('subscript'))]) : use({ kind: 'other' });
    case 'boolean_operator':
      if (field === 'left' && parent.childOfType('and')) return use({ kind: 'asked' });
      return [...likeOneOf(parent.parts).flatMap(use), ...usesOf(parent, path)];
    case 'comparison_operator':
    case 'binary_operator':
      return usesInOperation(parent).flatMap(use);
    case 'argument_list':
    case 'keyword_argument':
      return usesAsArgument(parent.type === 'keyword_argument' ? parent : node).flatMap(use);
    case 'assignment':
      return field === 'left' ? replaced(parent.end) : bind(parent, path, parent.end);
    case 'for_statement': {
      const { end } = parent.child('right') ?? parent;
      return field === 'left' ? replaced(end) : bind(parent, [...path, ANY_KEY], end);
    }
    case 'pattern_list':
    case 'parameters':
    case 'lambda_parameters':
      return replaced(node.end);
    default:
      return use({ kind: 'other' });
  }
}

/** An argument's attributes are not followed, since only its class can set them. */
function usesOfAttribute(attribute: SyntaxNode, path: Path): Use[] {
  const name = attribute.child('attribute')?.text ?? '';
  if (path.join() === SELF) return usesOf(attribute, [...path, name]);
  const call = attribute.field === 'function' ? attribute.parent : undefined;
  const at = attribute.start;
  if (call && ['get', 'pop'].includes(name)) {
    const [key, ...fallback] = call.child('arguments')?.parts ?? [];
    const inner = [...path, keyOf(key)];
    // `None` is also what `get` gives for a missing key, so a test for it does not show that the key may hold it.
    const isAboutMissing = (use: Use): boolean => use.kind === 'tested' && use.sample.kind === 'fixed';
    const uses = usesOf(call, inner).filter((use) => !isAboutMissing(use));
    return [...likeOneOf(fallback).map((action) => ({ ...action, path: inner, at })), ...uses];
  }
  return [OF_STRINGS.test(name) ? { kind: 'like', sample: STRING, path, at } : { kind: 'other', path, at }];
}

function usesInOperation({ parts, children }: SyntaxNode): Action[] {
  if (parts.some(({ type }) => type === 'none')) return [{ kind: 'tested', sample: fixed('None') }];
  const operators = children.filter(({ named }) => !named).map(({ text }) => text);
  const isNumeric = operators.some((operator) => ARITHMETIC.has(operator) || ORDERINGS.has(operator));
  // The other side of `in`, `%` and `*` may well have another type.
  const literals = isNumeric || operators.some((one) => ['==', '!=', 'is', 'is not', '+'].includes(one));
  const like = literals ? likeOneOf(parts) : [];
  if (like.length > 0) return like;
  return [isNumeric ? { kind: 'like', sample: NUMBER } : { kind: 'other' }];
}

function usesAsArgument(argument: SyntaxNode): Action[] {
  const siblings = argument.parent?.parts ?? [];
  const callee = argument.parent?.parent?.child('function')?.text ?? '';
  const tested = (samples: readonly Value[]): Action[] => samples.map((sample) => ({ kind: 'tested', sample }));
  if (callee === 'isinstance') {
    const classes =
      argument === siblings[0] && siblings[1] ? descendants(siblings[1], ({ field }) => field === 'attribute') : [];
    const samples = classes.flatMap(({ text }) => CLASSES.get(text) ?? sampleOfType(text) ?? []);
    return [...tested(samples), { kind: 'other' }];
  }
  const samples = TESTS.get(callee);
  if (samples) return tested(samples);
  const keyword = argument.type === 'keyword_argument' ? argument.child('name')?.text : undefined;
  const name = callee.replace(/^(?:self|cls)\./, '');
  return [{ kind: 'passed', callee: name, parameter: keyword ?? siblings.indexOf(argument) }];
}

/** `statement` gives the value of `path` to what is on its left. */
function bind(statement: SyntaxNode, path: Path, at: number): Use[] {
  const target = statement.child('left');
  const isName = target?.type === 'identifier' || target?.child('object')?.text === 'self';
  return [target && isName ? { kind: 'named', name: pathOf(target), path, at } : { kind: 'other', path, at }];
}

function likeOneOf(nodes: readonly SyntaxNode[]): Action[] {
  return nodes.flatMap((node) => valueOf(node) ?? []).map((sample) => ({ kind: 'like', sample }));
}

function keyOf(node: SyntaxNode | undefined): string {
  const key = valueOf(node);
  return key?.kind === 'string' ? key.value : ANY_KEY;
}

/** A string with a prefix, such as `b` or `f`, has no plain value. */
function valueOf(node: SyntaxNode | undefined): Value | undefined {
  if (node?.type === 'true' || node?.type === 'false') return TRUE;
  if (node?.type === 'integer' || node?.type === 'float') return literalOf('number', node.text);
  const isPlainString = node?.type === 'string' && node.parts[0]?.text.length === 1;
  return isPlainString ? literalOf('string', node.text.slice(1, -1)) : undefined;
}
