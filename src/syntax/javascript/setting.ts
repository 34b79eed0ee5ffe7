import { remember, unique } from '../../system/collections.ts';
import type { SyntaxNode } from '../kit/node.ts';
import type { Binding } from '../kit/scopes.ts';
import { descendants, lineage, reachable } from '../kit/walk.ts';
import { isMarkerOption, markerStatements } from './markers.ts';
import { isInlineTest, type Script } from './script.ts';
import { argumentsOf, dottedName, isFunction, isVariables, parametersOf } from './shapes.ts';
import type { TestCall } from './test-calls.ts';

/** Reads what surrounds the tests of a file. */
export interface Surroundings {
  /** The node holds a test or a suite, or calls a helper that does. */
  declaresTests(node: SyntaxNode): boolean;
  /** The tables, options, hooks and statements that bear on a test, outermost first. */
  settingOf(test: TestCall): SyntaxNode[];
}

/** A call that changes what other code does, even if its result is never named again. */
const MOCKING =
  /^(?:vi|jest|sinon|sandbox|mock|td)\.(?:spyOn|stub\w*|replace\w*|method|module|useFakeTimers|mocked\.mock\w+)\b|^(?:nock|spyOn)\b/;
export const LOOP = /^(?:for|for_in|while|do)_statement$/;
const DECLARATION = /_declaration$|^(?:import_statement|import_alias|internal_module|hash_bang_line)$/;

export function surroundings(script: Script, calls: ReadonlyMap<SyntaxNode, TestCall>): Surroundings {
  const usesOf = (node: SyntaxNode): SyntaxNode[] => helperBinding(script, node)?.references ?? [];
  const bearers = reachable(calls.keys(), (node) => [...(node.parent ? [node.parent] : []), ...usesOf(node)]);
  const markers = new Set([...calls.values()].flatMap((call) => markerStatements(script, call)));
  const shared = new Map<SyntaxNode, SyntaxNode[]>();

  /** What `node` adds to the setting of the tests inside it. */
  function addedBy(node: SyntaxNode): SyntaxNode[] {
    const call = calls.get(node);
    if (call) return [...(call.table ?? []), ...call.settings.flatMap(withoutMarkers)];
    if (node.type === 'statement_block' || !node.parent) {
      return node.parts.filter((statement) => !bearers.has(statement) && !markers.has(statement)).flatMap(effectsOf);
    }
    if (isFunction(node)) return parametersOf(node);
    // The list that a loop or a `forEach` goes through, and the arguments of a helper.
    if (node.type === 'call_expression')
      return [...node.parts.slice(0, 1), ...argumentsOf(node)].filter((part) => !bearers.has(part));
    return LOOP.test(node.type) ? node.parts.filter((part) => !bearers.has(part)) : [];
  }

  return {
    declaresTests: (node) => bearers.has(node),
    settingOf(test) {
      const places = reachable([test.node], (place) => lineage(place).flatMap(usesOf));
      const around = unique([...places].flatMap((place) => lineage(place).toReversed()));
      const inline = isInlineTest(script, test.node);
      return around
        .filter((node) => !inline || isInlineTest(script, node))
        .flatMap((node) => remember(shared, node, () => addedBy(node)));
    },
  };
}

/** The name under which a function is declared. */
export function helperBinding(script: Script, fn: SyntaxNode): Binding | undefined {
  if (!isFunction(fn)) return undefined;
  const name = (fn.parent?.type === 'variable_declarator' ? fn.parent : fn).child('name');
  return name && script.bindings.get(name);
}

/** A declaration counts only for the tests that name it, unless it sets up a mock. */
function effectsOf(statement: SyntaxNode): SyntaxNode[] {
  if (isVariables(statement)) return statement.parts.filter(setsUpMock);
  return DECLARATION.test(statement.type) || statement.type === 'export_statement' ? [] : [statement];
}

function setsUpMock(declarator: SyntaxNode): boolean {
  const value = declarator.child('value');
  if (!value || isFunction(value)) return false;
  const evaluated = descendants(value, (node) => isFunction(node) || node.field === 'function');
  return evaluated.some((node) => node.is('call_expression') && MOCKING.test(dottedName(node)));
}

function withoutMarkers(setting: SyntaxNode): SyntaxNode[] {
  return setting.type === 'object' ? setting.parts.filter((option) => !isMarkerOption(option)) : [setting];
}
