import { remember } from '../../system/collections.ts';
import { contextReader } from '../kit/context.ts';
import { namePattern } from '../kit/names.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { type Mark, markedBy } from '../kit/test-cases.ts';
import { descendants, lineage } from '../kit/walk.ts';
import type { TestCase, Tokens } from '../types.ts';
import { isParameter } from './bindings.ts';
import type { CheckReader } from './checks.ts';
import { originOf } from './imports.ts';
import { markersOf, markerStatements } from './markers.ts';
import { type Script, testBinding } from './script.ts';
import { LOOP, type Surroundings, surroundings } from './setting.ts';
import { isFunction, parametersOf, receiverOf } from './shapes.ts';
import { readTestCall, type TestCall } from './test-calls.ts';
import { type CallTitle, titleOf } from './titles.ts';
import { block, signature, tokensFrom, tokensOf } from './tokens.ts';

const STRONGEST_FIRST = ['skip', 'expected-failure', 'focus'] as const;

type Label = CallTitle & { readonly markers: Mark[] };

export function readTests(script: Script, checks: CheckReader): TestCase[] {
  const calls = new Map(
    script.chains.flatMap((chain) => readTestCall(script, chain) ?? []).map((call) => [call.node, call]),
  );
  const around = surroundings(script, calls);
  const contextOf = contextReader({ tokensOf, declarationOf: (node) => declarationOf(script, around, node) });
  const labels = new Map<TestCall, Label>();
  const labelOf = (call: TestCall): Label =>
    remember(labels, call, () => ({ ...titleOf(script, call), markers: markersOf(script, call) }));

  const tests = [...calls.values()].filter(({ role }) => role === 'test');
  return tests.map((test) => {
    const above = lineage(test.node).toReversed();
    const nest = above.flatMap((node) => calls.get(node) ?? []);

    const titles = nest.map(labelOf);
    const markers = titles.flatMap((title) => title.markers);
    const setting = around.settingOf(test);
    const { body, node } = test;
    return {
      name: titles.map((title) => title.text),
      pattern: patternOf(script, test, titles, above, calls),
      line: node.line,
      span: node.span,
      body: bodyTokens(script, test),
      context: contextOf(body ? [test.head, body] : [test.head], setting),
      checks: body ? checks.ofTest(body, setting) : [],
      marker: body ? STRONGEST_FIRST.find((kind) => markers.some(({ marker }) => marker === kind)) : 'skip',
      unmark: body ? markedBy(markers).unmark : [],
    };
  });
}

function patternOf(
  script: Script,
  test: TestCall,
  titles: readonly Label[],
  above: readonly SyntaxNode[],
  calls: ReadonlyMap<SyntaxNode, TestCall>,
): string | undefined {
  const isCallback = (fn: SyntaxNode): boolean => isFunction(fn) && !(fn.parent?.parent && calls.has(fn.parent.parent));
  // A helper may be called from any suite, so only the titles inside it are known.
  const helper = above.findLastIndex((node) => isCallback(node) && !isIteration(node));
  const known = above.slice(helper + 1).filter((node) => calls.has(node)).length;
  const inner = lendsContext(script, test);
  const repeats = above.some((node) => LOOP.test(node.type) || isCallback(node));
  if (!inner && !repeats && titles.every((title) => title.fixed)) return undefined;
  return namePattern(
    titles.slice(-known).map((title) => title.pattern),
    { outer: helper >= 0, inner },
  );
}

/** The callback of `forEach` or `map`, which declares its tests where it stands. */
function isIteration(fn: SyntaxNode): boolean {
  return ['forEach', 'map', 'flatMap', 'each'].includes(receiverOf(fn));
}

/** A helper that is handed the `t` of a test may add subtests to it. */
function lendsContext(script: Script, { body }: TestCall): boolean {
  const [context] = body && isFunction(body) ? parametersOf(body) : [];
  const uses = (context?.text === 't' && script.bindings.get(context)?.references) || [];
  return uses.some(({ parent }) => parent?.type === 'arguments');
}

function bodyTokens(script: Script, test: TestCall): Tokens {
  const { body } = test;
  if (!body || !isFunction(body)) return body ? tokensOf(body) : [];
  const markers = markerStatements(script, test);
  const statements = markers[0]?.parent?.children.filter((statement) => !markers.includes(statement));
  // A `t` that only `t.skip()` uses may go with that marker, so it does not count. `done` always counts.
  const isUsed = (name: SyntaxNode): boolean => {
    const binding = script.bindings.get(name);
    return (
      binding?.name === name && (name.text === 'done' || binding.references.some((use) => !markers[0]?.holds(use)))
    );
  };
  const usesParameters = parametersOf(body).some((parameter) => descendants(parameter).some(isUsed));
  return tokensFrom([...(usesParameters ? signature(body) : ['(', ')']), ...(statements ?? block(body))]);
}

function declarationOf(script: Script, around: Surroundings, node: SyntaxNode): SyntaxNode | undefined {
  const binding = node.type === 'identifier' ? testBinding(script, node) : undefined;
  if (!binding || isParameter(binding) || originOf(binding) || around.declaresTests(binding.declaration))
    return undefined;
  return binding.declaration;
}
