import type { SyntaxNode } from '../kit/node.ts';
import type { Mark } from '../kit/test-cases.ts';
import { isParameter } from './bindings.ts';
import { stringValue } from './literals.ts';
import type { Script } from './script.ts';
import { isFunction, keyOf, type Link, linksOf } from './shapes.ts';
import { MARKER_WORD, type TestCall } from './test-calls.ts';

/** The markers on one test or suite: in its words, its options and its first statement. */
export function markersOf(script: Script, call: TestCall): Mark[] {
  const options = call.settings.flatMap((setting) => (setting.type === 'object' ? setting.parts : []));
  return [...call.words.flatMap(wordMarker), ...options.flatMap(optionMarker), ...statementMarkers(script, call)];
}

export function isMarkerOption(option: SyntaxNode): boolean {
  return MARKER_WORD.test(keyOf(option));
}

/** The statements that open a body only to skip it: `t.skip()`, with the `return` that may follow. */
export function markerStatements(script: Script, { body }: TestCall): SyntaxNode[] {
  const [first, second] = (isFunction(body) && body?.childOfType('statement_block')?.parts) || [];
  if (!first || !skipWordIn(script, first)) return [];
  return second?.type === 'return_statement' && second.parts.length === 0 ? [first, second] : [first];
}

function statementMarkers(script: Script, call: TestCall): Mark[] {
  const statements = markerStatements(script, call);
  const marker = kindOf((statements[0] && skipWordIn(script, statements[0])) ?? '');
  return statements.map(({ span }) => ({ marker, span, text: ';' }));
}

function skipWordIn(script: Script, statement: SyntaxNode): string | undefined {
  const call = statement.is('expression_statement', 'return_statement') ? statement.parts[0] : undefined;
  const links = call?.type === 'call_expression' ? linksOf(call) : [];
  const [head, last] = [links[0], links.at(-1)];
  if (!head || !last || links.length > 2) return undefined;
  const binding = script.bindings.get(head.node);
  // Playwright's `test.fail()` is a marker, where the `t.fail()` of AVA and tape is a check.
  const words = head.name === 'test' ? /^(?:skip|fixme|fail)$/ : /^(?:skip|todo)$/;
  const isContext = head.name === 'this' || head.name === 'test' || (binding !== undefined && isParameter(binding));
  const [reason] = last.args ?? [];
  const isUnconditional = !reason || isAlways(reason);
  return isContext && words.test(last.name) && isUnconditional ? last.name : undefined;
}

function wordMarker({ name, node }: Link): Mark[] {
  const dot = node.child('property') && node.children[1];
  if (MARKER_WORD.test(name) && dot) return [{ marker: kindOf(name), span: [dot.start, node.end], text: '' }];
  if (!/^(?:x|fit$|fdescribe$)/.test(name)) return [];
  const span = (node.child('property') ?? node).span;
  return [{ marker: name.startsWith('x') ? 'skip' : 'focus', span, text: name.slice(1) }];
}

function optionMarker(option: SyntaxNode): Mark[] {
  const value = option.child('value');
  if (!value || !isMarkerOption(option) || !isAlways(value)) return [];
  return [{ marker: kindOf(keyOf(option)), span: value.span, text: 'false' }];
}

/** `true`, or a reason. */
function isAlways(value: SyntaxNode): boolean {
  return value.type === 'true' || Boolean(stringValue(value));
}

function kindOf(word: string): Mark['marker'] {
  if (word === 'only') return 'focus';
  return /fail/i.test(word) ? 'expected-failure' : 'skip';
}
