import { groupBy } from '../../../system/collections.ts';
import type { Sign } from '../../habits.ts';
import type { SyntaxNode } from '../../kit/node.ts';
import { descendants, enclosing, reachable } from '../../kit/walk.ts';
import type { Script } from '../script.ts';
import { dottedName, isFunction, keyOf, operatorOf, withoutAwait } from '../shapes.ts';
import { signAt } from './sign.ts';

/** Calls that log, or that start the program. */
const LOGS_OR_STARTS =
  /(?:^|\.)(?:console|log|logger|logging|debug|morgan|pino|stdout|stderr|dotenv|Sentry|listen)(?:\.|$)|^(?:main|bootstrap|serve|start(?:Server|App)?|(?:app|server)\.start)(?:\.(?:then|catch))*$/;
const LOG_SETTING = /^(?:silent|quiet|verbose|debug|logger|logging|logLevel|autoLogging)$/;
const LOGGER = /^(?:pino|\w*Logger|winston\.|log4js\.)/;

/**
 * One sign for each statement that depends on whether tests are running. `const isTest = env.NODE_ENV === 'test'` is
 * not one itself: each statement that uses `isTest` is. So giving a condition a name adds no sign.
 */
export function seamUses(script: Script, questions: readonly { node: SyntaxNode; name: string }[]): Sign[] {
  const uses = questions.flatMap(({ node, name }) =>
    [...reachable([conditionAround(node)], (one) => mentionsOf(script, one).map(conditionAround))]
      .filter((one) => mentionsOf(script, one).length === 0)
      .map((one) => ({ node: one, name })),
  );
  const byStatement = groupBy(uses, ({ node }) => enclosing(node, isStatement) ?? node);
  return [...byStatement.values()].flatMap((group) =>
    group.slice(0, 1).map(({ node, name }) => ({
      ...signAt(node, 'runner-state', name),
      harmless: group.every((use) => isHarmless(use.node)),
    })),
  );
}

function isStatement({ type }: SyntaxNode): boolean {
  return /_statement$|^variable_declarator$|^field_definition$|^arrow_function$/.test(type);
}

/** The whole condition that a node is part of, through `!`, `===`, `&&` and the like. */
function conditionAround(node: SyntaxNode): SyntaxNode {
  let at = node;
  for (let { parent } = at; parent; { parent } = at) {
    const call = parent.type === 'arguments' ? parent.parent : parent;
    const isCast = call?.child('function')?.text === 'Boolean' || at.field === 'function';
    const isLogic = /^(?:!|typeof|[!=]==?|&&|\|\||\?\?)$/.test(operatorOf(parent));
    if (call && (isCast || isLogic)) at = call;
    else break;
  }
  return at;
}

/** The uses of the variable that holds a condition, or of the function that only returns it. */
function mentionsOf(script: Script, condition: SyntaxNode): SyntaxNode[] {
  const fn = functionThatOnlyReturns(condition);
  const holder = fn?.type === 'function_declaration' ? fn : (fn ?? condition).parent;
  const name = holder?.type === 'variable_declarator' || holder === fn ? holder?.child('name') : undefined;
  const references = (name && script.bindings.get(name)?.references) ?? [];
  return references.filter((reference) => reference.parent?.type !== 'export_specifier');
}

function isHarmless(condition: SyntaxNode): boolean {
  const { parent } = condition;
  if (parent?.type === 'expression_statement') return logsOrStarts(condition.child('right'));
  if (parent?.type === 'if_statement') {
    const branches = [parent.child('consequence'), parent.child('alternative')?.parts[0]];
    const steps = branches.flatMap((branch) => (branch?.type === 'statement_block' ? branch.parts : (branch ?? [])));
    if (!enclosing(parent, isFunction) && steps.some(listens)) return true;
    return steps.every((step) => (isBareReturn(step) ? restOf(parent).every(onlyLogs) : isHarmlessStatement(step)));
  }
  const setting = parent?.type === 'ternary_expression' ? parent.parent : parent;
  if (setting?.type !== 'pair') return false;
  const call = enclosing(setting, ({ type }) => type === 'call_expression' || type === 'new_expression');
  return LOG_SETTING.test(keyOf(setting)) || LOGGER.test(dottedName(call?.child('constructor') ?? call));
}

function isBareReturn(step: SyntaxNode): boolean {
  return step.type === 'return_statement' && step.parts.length === 0;
}

function restOf(statement: SyntaxNode): SyntaxNode[] {
  return statement.parent?.parts.filter(({ start }) => start > statement.start) ?? [];
}

function onlyLogs(step: SyntaxNode): boolean {
  return step.type === 'lexical_declaration' || isHarmlessStatement(step);
}

function listens(step: SyntaxNode): boolean {
  return descendants(step).some((node) => node.type === 'call_expression' && dottedName(node).endsWith('.listen'));
}

function isHarmlessStatement(step: SyntaxNode): boolean {
  return step.type === 'expression_statement' && logsOrStarts(step.parts[0]);
}

function logsOrStarts(expression: SyntaxNode | undefined): boolean {
  if (!expression) return false;
  const node = withoutAwait(operatorOf(expression) === 'void' ? (expression.parts[0] ?? expression) : expression);
  if (node.type === 'assignment_expression') return LOGS_OR_STARTS.test(dottedName(node.child('left')));
  if (node.type !== 'call_expression') return false;
  const name = dottedName(node);
  return LOGS_OR_STARTS.test(name) || (name.endsWith('.use') && logsOrStarts(node.child('arguments')?.parts[0]));
}

function functionThatOnlyReturns({ field, parent }: SyntaxNode): SyntaxNode | undefined {
  const isOnlyStatement = parent?.type === 'return_statement' && parent.parent?.parts.length === 1;
  if (isOnlyStatement) return parent.parent?.parent;
  return field === 'body' ? parent : undefined;
}
