import { groupBy, remember } from '../../system/collections.ts';
import type { DialectItem } from '../kit/dialect.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { type ConstantRules, isConstant, stubOf } from '../kit/stubs.ts';
import { isTooDeep } from '../kit/walk.ts';
import { argumentsOf, attributeIn, calleeOf, headOf, keyOf, operatorOf, statementsOf } from './calls.ts';

/** Attributes that speak only to readers and checkers. */
const INERT =
  /^((module|type)?doc|spec|typep?|opaque|(macro)?callback|optional_callbacks|impl|behaviour|deprecated|dialyzer)$/;

/** A call such as `Map.new()`. */
const NEW_AND_EMPTY = /^[A-Z][\w.]*\.new\(\)$/;

const CONSTANT: ConstantRules = {
  forbidden: /^(access_call|anonymous_function|&)$/,
  allowedIf: {
    call: ({ text }) => NEW_AND_EMPTY.test(text),
    identifier: ({ text, parent }) =>
      text === '__MODULE__' || operatorOf(parent) === '@' || NEW_AND_EMPTY.test(parent?.parent?.text ?? ''),
  },
};

const definitions = new WeakMap<SyntaxNode, Map<string | undefined, SyntaxNode[]>>();

export function itemOf(node: SyntaxNode): DialectItem | undefined {
  const [callee = '', [first, second]] = [calleeOf(node), argumentsOf(node)];
  const [head, attribute] = [headOf(node), attributeIn(node)];
  if (head) return functionOf(node, head.name);
  if (attribute) {
    const name = calleeOf(attribute) ?? '';
    if (INERT.test(name)) return { name: '', kind: 'type' };
    return constantOf(name, isSole(node) && argumentsOf(attribute).every((value) => isConstant(value, CONSTANT)));
  }
  if (node.type === 'pair') return constantOf(keyOf(node), isConstant(node, CONSTANT));
  if (node.type === 'atom') return constantOf(node.text.slice(1), true);
  if (!first || isTooDeep(node)) return undefined;

  const header = node.children.filter(({ field }) => field !== 'do');
  if (['defmodule', 'defimpl', 'defprotocol'].includes(callee)) {
    const members = statementsOf(node);
    const hasCode = members.map(itemOf).some((item) => item?.kind !== 'type' && !item?.binds);
    const name = [first, ...(second?.parts ?? []).flatMap((pair) => pair.child('value') ?? [])].map(({ text }) => text);
    return { name: name.join('.'), kind: hasCode ? 'class' : 'type', members, header };
  }
  if (['defstruct', 'defexception'].includes(callee) && first.is('list', 'keywords')) {
    const members = first.parts.flatMap((part) => (part.type === 'keywords' ? part.parts : part));
    return { name: '', kind: 'wiring', members, header: header.slice(0, 1) };
  }
  if (!['alias', 'import', 'require', 'use'].includes(callee)) return undefined;
  const wiring: DialectItem = { name: '', kind: 'wiring', from: first.text, isPlain: true };
  // `use` runs a macro, so it does more than bind names.
  if (callee === 'use') return wiring;
  return { ...wiring, binds: callee === 'alias' ? aliasesOf(first, second) : ['*'] };
}

function functionOf(node: SyntaxNode, name: string): DialectItem {
  const [callee = '', body] = [calleeOf(node), node.child('do')];
  const item = { name, isPrivate: callee.endsWith('p'), body };
  // A bare head declares a protocol's function, or gives default arguments.
  if (!body && ['def', 'defp'].includes(callee) && !node.text.includes('\\\\')) return { ...item, kind: 'type' };
  const stub = stubOf(statementsOf(node), {
    throws: (statement) => ['raise', 'throw', 'exit'].includes(calleeOf(statement) ?? ''),
    returnsConstant: (value) => isConstant(value, CONSTANT),
  });
  // One clause among others changes what a function does, whatever it returns.
  const isPlain = isSole(node) && node.parts.filter(({ type }) => type === 'block').length === 1;
  return { ...item, kind: 'function', stub: isPlain ? stub : undefined };
}

function constantOf(name: string, isStub: boolean): DialectItem {
  return { name, kind: 'constant', stub: isStub ? 'constant' : undefined };
}

/** No other statement of its module defines the same function or attribute. */
function isSole(node: SyntaxNode): boolean {
  const keyFor = (one: SyntaxNode): string | undefined => {
    const head = headOf(one);
    return head ? `${head.name}/${head.parameters.length}` : calleeOf(attributeIn(one));
  };
  const scope = node.parent ?? node;
  return remember(definitions, scope, () => groupBy(scope.parts, keyFor)).get(keyFor(node))?.length === 1;
}

function aliasesOf(modules: SyntaxNode, options: SyntaxNode | undefined): string[] {
  const renamed = options?.parts.find((pair) => keyOf(pair) === 'as')?.child('value');
  const named = renamed ? [renamed] : (modules.childOfType('tuple')?.parts ?? [modules]);
  return named.map(({ text }) => text.split('.').at(-1) ?? '');
}
