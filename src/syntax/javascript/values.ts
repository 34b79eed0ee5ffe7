import { groupBy, remember } from '../../system/collections.ts';
import type { SyntaxNode } from '../kit/node.ts';
import type { Binding } from '../kit/scopes.ts';
import { isWord } from '../kit/tokens.ts';
import { spell } from '../kit/walk.ts';
import type { Tokens } from '../types.ts';
import { initialValue, keysTo } from './bindings.ts';
import { originOf } from './imports.ts';
import { needsParentheses } from './parentheses.ts';
import { type Script, testBinding } from './script.ts';
import { isVariables, withoutAwait } from './shapes.ts';
import { piecesOf, tokensOf } from './tokens.ts';

/** An expression. If it is inside a helper, `given` holds the arguments of that call. */
export interface Value {
  readonly node: SyntaxNode;
  readonly given: Given;
  /** What follows it, such as the property that was destructured from it. */
  readonly suffix?: Tokens;
}

export type Given = ReadonlyMap<Binding, Value>;

/** Past these sizes, in tokens, a name is left as it is. Constants built from constants can grow without bound. */
const CONSTANT_LIMIT = 300;
const TOTAL_LIMIT = 1000;
const HOP_LIMIT = 16;

const twins = new WeakMap<SyntaxNode, Map<string, SyntaxNode[]>>();

/** An expression's tokens, without `await`, and with constants and parameters replaced by their values. */
export function valueTokens(script: Script, value: Value): Tokens {
  let steps = 0;
  return spell([value], (item, written) => {
    const isWithinLimits = written < TOTAL_LIMIT && steps++ < 4 * TOTAL_LIMIT;
    const { node, given, suffix = [] } = isWithinLimits ? resolve(script, item) : item;
    const inner = piecesOf(node).map((piece) => (typeof piece === 'string' ? piece : { node: piece, given }));
    const isWrapped = item !== value && node.children.length > 0 && needsParentheses(node, item.node);
    return isWrapped ? ['(', ...inner, ')', ...suffix] : [...inner, ...suffix];
  });
}

/** Follows a name to the expression that gave it its value. */
export function resolve(script: Script, start: Value): Value {
  let value = start;
  for (let hops = 0; hops < HOP_LIMIT; hops++) {
    const node = withoutAwait(value.node);
    const binding = node.type === 'identifier' && node.field !== 'function' ? testBinding(script, node) : undefined;
    const next =
      binding && binding.name !== node ? (value.given.get(binding) ?? constantOf(binding, value.given)) : undefined;
    if (!next) return node === value.node ? value : { ...value, node };
    value = { ...next, suffix: [...(next.suffix ?? []), ...(value.suffix ?? [])] };
  }
  return value;
}

export function accessTokens(keys: readonly string[]): Tokens {
  return keys.flatMap((key) => (isWord(key) ? ['.', key] : ['[', /^\d+$/.test(key) ? key : JSON.stringify(key), ']']));
}

function constantOf(binding: Binding, given: Given): Value | undefined {
  const node = initialValue(binding);
  const keys = node && keysTo(binding);
  if (!node || !keys || originOf(binding) || tokensOf(node).length > CONSTANT_LIMIT) return undefined;
  return { node, given, suffix: [...twinMark(binding, node), ...accessTokens(keys)] };
}

/** Two variables may both be set to `new Cart()`. The later ones get a number, so that their checks stay apart. */
function twinMark({ scope }: Binding, value: SyntaxNode): Tokens {
  if (value.children.length === 0 || value.type === 'string') return [];
  const key = (node: SyntaxNode): string => tokensOf(node).join(' ');
  const valuesIn = (list: SyntaxNode): SyntaxNode[] => list.parts.flatMap((one) => one.child('value') ?? []);
  const alike = remember(twins, scope, () => groupBy(scope.parts.filter(isVariables).flatMap(valuesIn), key));
  const place = alike.get(key(value))?.indexOf(value) ?? 0;
  return place > 0 ? [`#${place + 1}`] : [];
}
