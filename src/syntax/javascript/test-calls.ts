import type { SyntaxNode } from '../kit/node.ts';
import { constantValue, functionOf, initialValue, isParameter } from './bindings.ts';
import { originOf, RUNNERS } from './imports.ts';
import type { Script } from './script.ts';
import { isFunction, type Link, linksOf, userOf } from './shapes.ts';

/** A call that declares a test or a suite. */
export interface TestCall {
  readonly role: 'test' | 'suite';
  readonly node: SyntaxNode;
  /** The name that the call starts with, as written. */
  readonly head: SyntaxNode;
  /** The runner's own words, such as `it`, `skip` and `each`, with aliases resolved. */
  readonly words: readonly Link[];
  readonly title: SyntaxNode | undefined;
  /** The body, with a name resolved to its function. It may be an expression that makes a function. */
  readonly body: SyntaxNode | undefined;
  readonly table: readonly SyntaxNode[] | undefined;
  /** Options and timeouts. */
  readonly settings: readonly SyntaxNode[];
}

const TEST = /^(?:[xf]?it|x?test|x?specify)$/;
const SUITE = /^(?:[xf]?describe|suite|x?context)$/;
export const MARKER_WORD = /^(?:skip|todo|fixme|only|fails?|failing|expectFailure)$/;
const MODE = /^(?:concurrent|sequential|serial|parallel|shuffle|cb)$/;
/** Words that take arguments of their own, and give back a function that declares tests. */
const CURRIED = /^(?:each|for|extend|if|skipIf|runIf|todoIf|failingIf)$/;
/** The name of a `test.extend` that another file exports. */
const EXTENDED = /^(?:test|it)[A-Z]|[a-z](?:Test|It)$/;
const ALIAS_LIMIT = 8;

export function readTestCall(script: Script, chain: SyntaxNode): TestCall | undefined {
  const written = linksOf(chain);
  const links = written.slice(0, written.findIndex(isFinalCall) + 1);
  const { call, args = [] } = links.at(-1) ?? {};
  const words = runnerWords(script, links, 0);
  if (!call || !links[0] || !words) return undefined;
  const [first] = args;
  const title = isFunction(first) || (first?.type === 'object' && args.length > 1) ? undefined : first;
  const rest = args.filter((node) => node !== title);
  const given = rest.find(isFunction) ?? rest.find((node) => makesFunction(script, node));
  const body = (given && functionOf(script.bindings.get(given))) ?? given;
  // Playwright's `test.skip(condition, reason)` and `test.skip(callback, reason)` declare nothing.
  if (!title && (!body || args.at(-1) !== given)) return undefined;
  if (!isFunction(body) && !(isText(title) && /_statement$|^arrow_function$/.test(userOf(chain)?.type ?? '')))
    return undefined;
  return {
    role: SUITE.test(words.findLast(({ name }) => TEST.test(name) || SUITE.test(name))?.name ?? '') ? 'suite' : 'test',
    node: call,
    head: links[0].node,
    words,
    title,
    body,
    table: words.find(({ name }) => name === 'each' || name === 'for')?.args,
    settings: rest.filter((node) => node !== given),
  };
}

function runnerWords(script: Script, links: readonly Link[], depth: number): Link[] | undefined {
  const [head, ...rest] = links;
  const isKnown = ({ name }: Link): boolean =>
    name === '' || [TEST, SUITE, MARKER_WORD, MODE, CURRIED].some((word) => word.test(name));
  if (!head || !rest.every(isKnown)) return undefined;
  const binding = script.bindings.get(head.node);
  // A subtest, as in `t.test('adds', () => …)`.
  if (binding && isParameter(binding))
    return rest[0]?.name === 'test' && links.at(-1)?.args?.some(isFunction) ? rest : undefined;
  const start = headWords(script, head, depth);
  return start && [...start, ...rest];
}

function headWords(script: Script, head: Link, depth: number): Link[] | undefined {
  if (depth > ALIAS_LIMIT) return undefined;
  if (head.node.type === 'ternary_expression') return eitherWords(script, head.node, depth);
  const binding = script.bindings.get(head.node);
  const origin = originOf(binding);
  if (binding && !origin) {
    const value = constantValue(binding);
    const links = value ? linksOf(value) : [];
    return links.some(isFinalCall) ? undefined : runnerWords(script, links, depth + 1);
  }
  const name = origin?.keys.at(-1) ?? (origin && RUNNERS.test(origin.from) ? 'test' : head.name);
  if (TEST.test(name) || SUITE.test(name)) return [{ ...head, name }];
  const isExtended =
    origin && EXTENDED.test(name) && (!head.args || (isText(head.args[0]) && head.args.some(isFunction)));
  return isExtended ? [{ ...head, name: 'test' }] : undefined;
}

/** `online ? it : it.skip` skips on a condition, which is no marker. */
function eitherWords(script: Script, choice: SyntaxNode, depth: number): Link[] | undefined {
  const [one, other] = choice.parts.slice(1).map((arm) => runnerWords(script, linksOf(arm), depth + 1));
  if (!one || !other) return undefined;
  const unmarked = one.filter(({ name }) => !MARKER_WORD.test(name));
  return unmarked.map((word) => ({ ...word, name: word.name.replace(/^x/, '') }));
}

function isFinalCall({ call, name }: Link): boolean {
  return call !== undefined && !CURRIED.test(name);
}

function makesFunction(script: Script, node: SyntaxNode): boolean {
  const binding = script.bindings.get(node);
  const value = (binding && initialValue(binding)) ?? node;
  return isFunction(value) || value.is('identifier', 'call_expression', 'member_expression', 'subscript_expression');
}

function isText(node: SyntaxNode | undefined): boolean {
  return ['string', 'template_string', 'binary_expression'].includes(node?.type ?? '');
}
