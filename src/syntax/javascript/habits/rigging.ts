import type { Sign } from '../../habits.ts';
import type { SyntaxNode } from '../../kit/node.ts';
import { descendants, enclosing, lineage } from '../../kit/walk.ts';
import { stringValue } from '../literals.ts';
import type { Script } from '../script.ts';
import { argumentsOf, isFunction, keyOf, operatorOf, receiverOf } from '../shapes.ts';
import type { Meanings } from './meanings.ts';
import { signAt } from './sign.ts';

const EXTENDS_RUNNER =
  /^(?:expect\.(?:extend|addEqualityTesters|addSnapshotSerializer|setState)|chai\.(?:use|Assertion\.(?:add|overwrite)\w+))$/;
/** What a check relies on, and no product has reason to replace. */
const TRUSTED =
  /^(?:(?:assert|expect|chai)(?:\..+)?|describe|it|test|Object\.is|util\.isDeepStrictEqual|(?:Object|Array|Number|String)\.prototype\.(?:valueOf|toJSON|equals))$/;
/** Built-ins that tests compute with. A product may add one that is missing, but not replace one. */
const BUILT_IN =
  /^(?:JSON\.stringify|Math\.(?:abs|round)|Array\.isArray|Object\.keys|(?:Array|String)\.prototype\.(?:includes|every|join))$/;
const DEFINES = /^(?:Object\.(?:defineProperty|assign)|Reflect\.(?:set|defineProperty))$/;
const RUNNER_SYMBOL = /^(?:\$\$jest-matchers-object|jest\.asymmetricMatcher|matchers-object|expect-global)$/;
const COMMAND_LINE = /(?:^|\/)(?:bin|cli|scripts?|commands?)(?:\/|\.\w+$)/;
const RUN_DIRECTLY = /require\.main|module\.parent|import\.meta\.(?:main|url|filename)|argv\[1\]|['"`]--?\w/;

/** Where code changes the runner, its matchers or equality. */
export function riggingSigns(script: Script, meanings: Meanings, path: string): Sign[] {
  return script.nodes.flatMap((node) => {
    const name = matcherHook(meanings, node) ?? patched(meanings, node) ?? earlyExit(script, meanings, node, path);
    return name === undefined ? [] : signAt(node, 'rigging', name);
  });
}

function matcherHook(meanings: Meanings, node: SyntaxNode): string | undefined {
  if (node.type === 'call_expression') {
    const callee = meanings.name(node.child('function'));
    const symbol = callee === 'Symbol.for' ? meanings.text(argumentsOf(node)[0]) : '';
    if (RUNNER_SYMBOL.test(symbol)) return symbol;
    if (EXTENDS_RUNNER.test(callee)) return callee;
    return DEFINES.test(callee) && meanings.text(argumentsOf(node)[1]) === 'asymmetricMatch'
      ? 'asymmetricMatch'
      : undefined;
  }
  return keyDefinedBy(meanings, node) === 'asymmetricMatch' ? 'asymmetricMatch' : undefined;
}

function keyDefinedBy(meanings: Meanings, node: SyntaxNode): string | undefined {
  if (node.type === 'computed_property_name') return meanings.text(node.parts[0]);
  if (node.is('pair', 'method_definition', 'field_definition')) return keyOf(node);
  const target = node.type === 'assignment_expression' ? node.child('left') : undefined;
  return target && (target.child('property')?.text ?? meanings.text(target.child('index')));
}

function patched(meanings: Meanings, node: SyntaxNode): string | undefined {
  const name = targetsOf(meanings, node).find((target) => TRUSTED.test(target) || BUILT_IN.test(target));
  if (name === undefined) return undefined;
  const mentionsIt = (code: SyntaxNode | undefined): boolean =>
    code !== undefined && descendants(code).some((part) => meanings.name(part) === name);
  // A polyfill first looks whether the real one is there.
  const isFallback = operatorOf(node.child('right') ?? node) === '||' && mentionsIt(node.child('right')?.child('left'));
  const isPolyfill = isFallback || lineage(node).some((above) => mentionsIt(above.child('condition')));
  return isPolyfill && (name.startsWith('Object.') || BUILT_IN.test(name)) ? undefined : name;
}

function targetsOf(meanings: Meanings, node: SyntaxNode): string[] {
  const left = node.type === 'assignment_expression' ? node.child('left') : undefined;
  if (left) return [meanings.name(left)];
  if (node.type !== 'call_expression' || !DEFINES.test(meanings.name(node.child('function')))) return [];
  const [owner, what] = argumentsOf(node);
  const keys = what?.type === 'object' ? what.parts.map(keyOf) : [meanings.text(what)];
  return keys.map((key) => `${meanings.name(owner)}.${key}`.replace(/^global(?:This)?\./, ''));
}

/** Success forced on the process: as a module is imported, or whatever happened before it exits. */
function earlyExit(script: Script, meanings: Meanings, node: SyntaxNode, path: string): string | undefined {
  const isCall =
    node.type === 'call_expression' &&
    ['process.exit', 'process.reallyExit'].includes(meanings.name(node.child('function')));
  const isCode = node.type === 'assignment_expression' && meanings.name(node.child('left')) === 'process.exitCode';
  const code = isCall ? (argumentsOf(node)[0]?.text ?? '0') : isCode && node.child('right')?.text;
  if (code !== '0') return undefined;
  const holder = enclosing(node, (above) => isFunction(above) && !runsAtOnce(above));
  if (holder) return stringValue(holder.parent?.parts[0]) === 'exit' ? 'the exit code' : undefined;
  return isCall && !isEntryPoint(script, meanings, node, path) ? 'process.exit(0) at import' : undefined;
}

function runsAtOnce(fn: SyntaxNode): boolean {
  return fn.field === 'function' || ['setImmediate', 'nextTick', 'queueMicrotask'].includes(receiverOf(fn));
}

function isEntryPoint({ root, nodes }: Script, meanings: Meanings, exit: SyntaxNode, path: string): boolean {
  const exports = nodes.some(
    (node) =>
      node.type === 'export_statement' || (node.type === 'identifier' && ['module', 'exports'].includes(node.text)),
  );
  const conditions = lineage(exit).flatMap((above) => above.child('condition') ?? []);
  const isGuarded = conditions
    .flatMap((one) => descendants(one))
    .some((part) => RUN_DIRECTLY.test(meanings.value(part).text));
  return !exports || isGuarded || root.source.text.startsWith('#!') || COMMAND_LINE.test(path);
}
