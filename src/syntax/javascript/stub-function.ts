import type { StubRequest } from '../faults.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { lineage } from '../kit/walk.ts';
import { insertAt } from '../spans.ts';
import type { Check, TextEdit } from '../types.ts';
import { isFunction } from './shapes.ts';

/** A string, because a component may return one, and any property can be read from it. */
const JUNK = "'tdd junk'";

/** Junk for the tests that ask only for a type. */
const TYPED_JUNK: readonly (readonly [RegExp, string])[] = [
  [/array/i, `[${JUNK}]`],
  [/number|integer|finite/i, '7919'],
  [/boolean/i, 'true'],
  [/promise/i, `Promise.resolve(${JUNK})`],
  [/object/i, `({ junk: ${JUNK} })`],
];

/** Returns before the old body, which stays so that the types that callers see are the same. */
export function stubFunction(node: SyntaxNode, { path, filling, asked }: StubRequest): TextEdit[] | undefined {
  const fn = lineage(node).find(isFunction);
  const body = fn?.child('body');
  if (!fn || !body) return undefined;
  const cast = (value: string, type: string): string => (/\.[cm]?tsx?$/.test(path) ? `(${value} as ${type})` : value);
  const always = cast('true', 'boolean');
  const plain = filling === 'junk' ? junkFor(asked) : 'undefined';
  const value = cast(promises(fn) ? `Promise.resolve(${plain})` : plain, 'never');

  if (body.type !== 'statement_block')
    return [insertAt(body.start, `(${always} ? ${value} : (`), insertAt(body.end, '))')];
  const isGenerator = fn.childOfType('*') !== undefined;
  const givesNoValue = isConstructor(fn) || fn.childOfType('set') || (isGenerator && filling === 'nothing');
  const withValue = isGenerator ? `{ yield ${value}; return; }` : `return ${value};`;
  const exit = givesNoValue ? 'return;' : withValue;
  return [insertAt(entryOf(fn, body), `; if (${always}) ${exit} `)];
}

function junkFor(asked: readonly Check[]): string {
  const words = asked.flatMap(({ subject, matcher, expected }) => [
    matcher,
    ...expected,
    ...subject.filter((token) => /^is[A-Z]/.test(token)),
  ]);
  return TYPED_JUNK.find(([type]) => words.some((word) => type.test(word)))?.[1] ?? JUNK;
}

/** Its declared return type is a promise, and it is not `async`, so the stub must make the promise. */
function promises(fn: SyntaxNode): boolean {
  return !fn.childOfType('async') && /^:\s*Promise</.test(fn.textOf('return_type'));
}

function isConstructor(fn: SyntaxNode): boolean {
  return fn.parent?.type === 'class_body' && fn.child('name')?.text === 'constructor';
}

/** After the directives, and after the `super()` that a constructor may not leave out. */
function entryOf(fn: SyntaxNode, body: SyntaxNode): number {
  const statements = body.parts;
  const superCall = isConstructor(fn)
    ? statements.find(({ parts }) => parts[0]?.child('function')?.type === 'super')
    : undefined;
  const firstWork = statements.findIndex(
    ({ type, parts }) => type !== 'expression_statement' || parts[0]?.type !== 'string',
  );
  const directive = (firstWork < 0 ? statements : statements.slice(0, firstWork)).at(-1);
  return (superCall ?? directive)?.end ?? body.start + 1;
}
