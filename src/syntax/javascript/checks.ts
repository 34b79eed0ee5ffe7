import { remember } from '../../system/collections.ts';
import type { SyntaxNode } from '../kit/node.ts';
import type { Binding } from '../kit/scopes.ts';
import { descendants, reachable } from '../kit/walk.ts';
import type { Check } from '../types.ts';
import { findAssertions } from './assertions.ts';
import { functionOf, initialValue, keysTo, namesIn } from './bindings.ts';
import { isConditional, isFloating } from './conditions.ts';
import { type Script, testBinding } from './script.ts';
import { helperBinding } from './setting.ts';
import { argumentsOf, dottedName, isFunction, keyOf, parametersOf } from './shapes.ts';
import { grade } from './strength.ts';
import { accessTokens, type Given, type Value } from './values.ts';

export interface CheckReader {
  /** Every check in the file, as it is written. */
  all(): Check[];
  /** The checks that a test makes, with those of the hooks in its setting and of the helpers that either calls. */
  ofTest(body: SyntaxNode, setting: readonly SyntaxNode[]): Check[];
}

const HOOK = /(?:^|\.)(?:(?:before|after)(?:Each|All)?|setup|teardown)$/;
const NOTHING_GIVEN: Given = new Map();
/** Helpers that call helpers can multiply without bound. */
const CALL_LIMIT = 500;

export function checkReader(script: Script): CheckReader {
  const assertions = findAssertions(script);
  const asserting = reachable(assertions.keys(), (node) => [node.parent ?? node, ...usesOf(script, node)]);
  const graded = new Map<SyntaxNode, Check[]>();
  const steps = new Map<SyntaxNode, SyntaxNode[]>();
  const hooks = new Map<SyntaxNode, Check[]>();

  function checksAt(node: SyntaxNode, given: Given, conditional: boolean): Check[] {
    const read = (): Check[] =>
      (assertions.get(node) ?? []).map((assertion) => ({
        line: node.line,
        span: node.span,
        ...grade(script, assertion, given),
        conditional: assertion.awaits !== undefined && isFloating(node),
      }));
    const checks = given.size > 0 ? read() : remember(graded, node, read);
    return conditional ? checks.map((check) => ({ ...check, conditional })) : checks;
  }

  function run(code: SyntaxNode): Check[] {
    let calls = 0;
    const follow = (fn: SyntaxNode, given: Given, conditional: boolean, callers: readonly SyntaxNode[]): Check[] =>
      // A function that has a name runs where it is used, and not where it is declared.
      remember(steps, fn, () =>
        descendants(fn, (node) => !asserting.has(node) || helperBinding(script, node) !== undefined),
      ).flatMap((node) => {
        if (assertions.has(node)) return checksAt(node, given, conditional || isConditional(node, fn));
        const use = helperUse(script, node);
        if (!use || callers.includes(use.fn) || calls++ > CALL_LIMIT) return [];
        const mayNotRun = conditional || isConditional(node, fn);
        return follow(use.fn, bindArguments(script, use, given), mayNotRun, [...callers, use.fn]);
      });
    return follow(code, NOTHING_GIVEN, false, [code]);
  }

  const isHook = (statement: SyntaxNode): boolean =>
    statement.type === 'expression_statement' && HOOK.test(dottedName(statement.parts[0]));
  return {
    all: () =>
      [...assertions.keys()].flatMap((node) => checksAt(node, NOTHING_GIVEN, isConditional(node, script.root))),
    ofTest: (body, setting) => [
      ...run(body),
      ...setting
        .filter((node) => asserting.has(node))
        .flatMap((node) => remember(hooks, node, () => (isHook(node) ? run(node) : []))),
    ],
  };
}

interface HelperUse {
  readonly fn: SyntaxNode;
  readonly args: readonly SyntaxNode[];
}

/** The names that stand for a function, or for an object that may hold some. */
function usesOf(script: Script, node: SyntaxNode): SyntaxNode[] {
  const name =
    node.type === 'object' && node.parent?.type === 'variable_declarator' ? node.parent.child('name') : undefined;
  return (name ? script.bindings.get(name) : helperBinding(script, node))?.references ?? [];
}

/** The function of this file that a name calls or passes on. */
function helperUse(script: Script, name: SyntaxNode): HelperUse | undefined {
  const binding = name.type === 'identifier' ? testBinding(script, name) : undefined;
  if (!binding) return undefined;
  const method = name.field === 'object' ? methodOf(binding, name.parent?.child('property')?.text) : undefined;
  const fn = method ?? functionOf(binding);
  const callee = method ? name.parent : name;
  return fn && { fn, args: callee?.field === 'function' && callee.parent ? argumentsOf(callee.parent) : [] };
}

function methodOf(binding: Binding, key: string | undefined): SyntaxNode | undefined {
  const member = initialValue(binding)?.parts.find((part) => keyOf(part) === key);
  return [member, member?.child('value')].find(isFunction);
}

function bindArguments(script: Script, { fn, args }: HelperUse, outer: Given): Given {
  const given = new Map<Binding, Value>(outer);
  for (const [index, parameter] of parametersOf(fn).entries()) {
    const hasDefault = parameter.type === 'assignment_pattern';
    const pattern = hasDefault ? parameter.child('left') : parameter;
    const node = args[index] ?? (hasDefault ? parameter.child('right') : undefined);
    if (!node || !pattern?.parent || node.type === 'spread_element') continue;
    for (const name of namesIn(pattern)) {
      const binding = script.bindings.get(name);
      const keys = binding && keysTo({ ...binding, declaration: pattern.parent });
      if (binding && keys) given.set(binding, { ...propertyOf(node, keys), given: outer });
    }
  }
  return given;
}

/** What `{ total }` takes from an argument, which is often written out as `{ total: 5 }`. */
function propertyOf(argument: SyntaxNode, keys: readonly string[]): Omit<Value, 'given'> {
  const written =
    argument.type === 'object' ? argument.parts.find((part) => keyOf(part) === keys[0])?.child('value') : undefined;
  return written ? propertyOf(written, keys.slice(1)) : { node: argument, suffix: accessTokens(keys) };
}
