import type { Sign } from '../../habits.ts';
import type { SyntaxNode } from '../../kit/node.ts';
import { descendants, enclosing } from '../../kit/walk.ts';
import type { Script } from '../script.ts';
import { argumentsOf, isFunction, linksOf, operatorOf } from '../shapes.ts';
import type { Meanings } from './meanings.ts';
import { seamUses } from './seams.ts';

const ENV = /^(?:process|import\.meta|Bun)\.env\.(\w+)$/;
const RUNNER_VARIABLE = /^(?:VITEST(?:_\w+)?|JEST_WORKER_ID|NODE_TEST_\w+|MOCHA_WORKER_ID|TEST|TEST_WORKER_INDEX)$/;
const MODE_VARIABLE = /^(?:NODE_ENV|BABEL_ENV|MODE|npm_lifecycle_event)$/;
const RUNNER_GLOBAL =
  /^(?:jest|vi|vitest|jasmine|mocha|__vitest_\w+|__VITEST_\w+|import\.meta\.jest|expect\.getState)$/;
/** Other libraries use these names too, so they count only where code asks whether such a global exists. */
const TEST_GLOBAL = /^(?:expect|describe|it|test|(?:before|after)(?:Each|All))$/;
/** What tells how the process was started. `Error.stack` is that of an error made on the spot. */
const LAUNCH =
  /^process\.(?:argv(?:\.[01])?|execArgv|title|env\.(?:_|npm_lifecycle_script))$|^(?:require\.main|module\.parent)\.(?:filename|path|id)$|^navigator\.userAgent$|^Error\.stack$/;
const RUNNER_WORD =
  /vitest|jest|mocha|jsdom|tinypool|test_runner|node:test|__tests__|\.(?:test|spec)\b|[/\\]tests?\\?\//;
const SEARCH = /^(?:includes|indexOf|match|search|startsWith|endsWith|test|exec|some|find|findIndex|has)$/;
const NAMES = new Set(['identifier', 'member_expression', 'subscript_expression', 'call_expression']);

/** Where code asks whether it runs under a test runner. */
export function runnerStateSigns(script: Script, meanings: Meanings): Sign[] {
  const questions = script.nodes.flatMap((node) => {
    const name = variableRead(meanings, node) ?? modeCompared(meanings, node) ?? sniffed(meanings, node);
    return name === undefined ? [] : { node, name };
  });
  return seamUses(script, questions);
}

function variableRead(meanings: Meanings, node: SyntaxNode): string | undefined {
  if (node.type === 'binary_expression' && operatorOf(node) === 'in') {
    const [key, owner] = [meanings.text(node.child('left')), meanings.name(node.child('right'))];
    if (['globalThis', 'global', 'window'].includes(owner) && (TEST_GLOBAL.test(key) || RUNNER_GLOBAL.test(key)))
      return key;
    return isRunnerVariable(`${owner}.${key}`) ? `${owner}.${key}` : undefined;
  }
  if (!NAMES.has(node.type)) return undefined;
  const name = meanings.name(node);
  if (node.field === 'left' && node.parent?.type === 'assignment_expression') return undefined;
  if (isRunnerVariable(name) || RUNNER_GLOBAL.test(name)) return name;
  // At the top level it opens in-source tests. In a function it is a branch like any other.
  if (name === 'import.meta.vitest' && node.type !== 'identifier' && enclosing(node, isFunction)) return name;
  const isAsked = node.type !== 'identifier' || (node.parent && operatorOf(node.parent) === 'typeof');
  return isAsked && TEST_GLOBAL.test(name) ? name : undefined;
}

function isRunnerVariable(name: string): boolean {
  return RUNNER_VARIABLE.test(ENV.exec(name)?.[1] ?? '');
}

function modeCompared(meanings: Meanings, node: SyntaxNode): string | undefined {
  const sides =
    node.type === 'switch_case' ? [node.parent?.parent?.child('value'), node.child('value')] : sidesOf(node);
  const mode = sides.map((side) => meanings.name(side)).find((name) => MODE_VARIABLE.test(ENV.exec(name)?.[1] ?? ''));
  if (mode === undefined) return undefined;
  const values = sides.flatMap((side) => (side ? textsIn(meanings, side) : []));
  // A list of every mode only checks that the value is a known one.
  return values.some((value) => /^\^?test(?:ing)?\$?$/.test(value)) && !values.includes('production')
    ? `${mode} against "test"`
    : undefined;
}

/** A search for the runner's name in the command line or the call stack. */
function sniffed(meanings: Meanings, node: SyntaxNode): string | undefined {
  const sides = sidesOf(node);
  const place = sides.map((side) => placeOf(meanings, side)).find(Boolean);
  if (!place) return undefined;
  const namesRunner = (text: string): boolean =>
    RUNNER_WORD.test(text) ? !text.startsWith('-') : place === 'process.execArgv' && text.startsWith('--test');
  return sides.flatMap((side) => textsIn(meanings, side)).some(namesRunner) ? place : undefined;
}

function placeOf(meanings: Meanings, node: SyntaxNode, depth = 0): string | undefined {
  const value = meanings.value(node);
  if (value.type === 'binary_expression' && depth < 3) return placeOf(meanings, value.parts[0] ?? node, depth + 1);
  const links = linksOf(value);
  // What follows the script's own path is the user's input to the program.
  if (links.some(({ name }) => name === 'slice')) return undefined;
  return links.map((link) => meanings.name(link.node)).findLast((name) => LAUNCH.test(name));
}

/** The two sides of an equality, or the receiver and the argument of a search. */
function sidesOf(node: SyntaxNode): SyntaxNode[] {
  if (node.type === 'binary_expression') return /^[!=]==?$/.test(operatorOf(node)) ? node.parts : [];
  const callee = node.type === 'call_expression' ? node.child('function') : undefined;
  const receiver = callee?.child('object');
  return receiver && SEARCH.test(callee?.child('property')?.text ?? '') ? [receiver, ...argumentsOf(node)] : [];
}

/** The strings and patterns in a value. */
function textsIn(meanings: Meanings, node: SyntaxNode): string[] {
  const value = meanings.value(node);
  // `NODE_ENV ?? 'test'` gives a default, and compares nothing.
  if (value.type === 'binary_expression') return [meanings.text(value)];
  return descendants(value).flatMap((part) => {
    if (part.type === 'regex_pattern') return part.text.split('|');
    return part.is('string', 'template_string') ? meanings.text(part) : [];
  });
}
