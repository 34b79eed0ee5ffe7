import type { SyntaxNode } from '../kit/node.ts';
import { descendants, isTooDeep } from '../kit/walk.ts';
import type { Declaration } from '../types.ts';
import { initialValue, isParameter } from './bindings.ts';
import type { Script } from './script.ts';
import { dottedName, isFunction, keyOf, linksOf, operatorOf, parametersOf } from './shapes.ts';
import { tokensOf } from './tokens.ts';

/** Nodes that compute nothing of their own, or only arithmetic on what they hold. */
const INERT =
  /^(?:string|string_fragment|escape_sequence|template_\w+|number|regex\w*|true|false|null|undefined|array|object|pair|property_identifier|computed_property_name|spread_element|arguments|new_expression|await_expression|unary_expression|jsx_\w+|html_character_reference)$/;
const CONSTANT_CALLS =
  /^(?:Object\.(?:freeze|create)|Promise\.resolve|Symbol(?:\.for)?|BigInt|Array\.of|Buffer\.(?:from|alloc)|(?:React\.)?(?:memo|forwardRef|createContext))$/;
const THROWING_CALLS = /^(?:Promise\.reject|not_?(?:yet_?)?implemented|unimplemented|todo)$/i;
const MENTION = /^(?:identifier|array|this|member_expression|\w*property_identifier)$/;
const ERROR_SETUP = /^(?:super|Object\.setPrototypeOf|Error\.captureStackTrace)$/;

export function stubOf(script: Script, fn: SyntaxNode): Declaration['stub'] {
  const parameters = parametersOf(fn);
  const defaults = parameters.flatMap((node) => descendants(node).filter(({ field }) => field === 'right'));
  const body = fn.child('body');
  if (!body || !defaults.every((value) => isConstant(script, value) || isAmbient(value))) return undefined;
  if (body.type !== 'statement_block') return stubReturning(script, body);
  const statements = body.parts.filter((statement) => !onlyMentions(statement));
  const [first] = statements;
  const value = first?.parts[0];
  if (!first) return parameters.some(({ type }) => type === 'parameter_property') ? 'constant' : 'throws';
  const steps =
    keyOf(fn) === 'constructor' ? statements.filter((statement) => !onlyStores(script, statement)) : statements;
  const [last] = steps;
  if (!last) return 'constant';
  if (steps.length > 1) return undefined;
  if (last.type === 'throw_statement') return last.parts.some(hasLogic) ? undefined : 'throws';
  if (first.type === 'return_statement') return value ? stubReturning(script, value) : 'throws';
  return first.type === 'expression_statement' && value && isThrowingCall(value) ? 'throws' : undefined;
}

/** The stubs among the functions that `fn` declares and the methods of the objects that it makes. */
export function innerStubsOf(script: Script, fn: SyntaxNode): NonNullable<Declaration['innerStubs']> {
  return descendants(fn.child('body') ?? fn, ({ parent }) => isFunction(parent)).flatMap((inner) => {
    const member = inner.parent?.type === 'pair' ? inner.parent : inner;
    // After a spread, a method may take the place of one that works.
    const isMethod = member.parent?.type === 'object' && !member.parent.childOfType('spread_element');
    const isNamed = isMethod || inner.type === 'function_declaration';
    return isNamed && isFunction(inner) && stubOf(script, inner)
      ? { name: keyOf(member), tokens: tokensOf(member) }
      : [];
  });
}

/** A default that only points at the surroundings: `console.log`, `process.cwd()`, `() => Date.now()`. */
function isAmbient(value: SyntaxNode): boolean {
  const body = isFunction(value) && parametersOf(value).length === 0 ? value.child('body') : undefined;
  return /^(?:[\w.]+|\w+\.\w+\(\)|new Date\(\))$/.test((body ?? value).text);
}

/** A literal, or a value built only from literals and other constants. */
export function isConstant(script: Script, value: SyntaxNode): boolean {
  let inert = true;
  const visit = (node: SyntaxNode): boolean => {
    const isTagName = node.field === 'name' && node.parent?.type.endsWith('_element');
    if (!node.named || node.field === 'function' || isTagName) return true;
    const hasParts = onlyCombines(node);
    inert &&= hasParts || isConstantLeaf(script, node);
    return !hasParts || !inert;
  };
  if (!visit(value)) descendants(value, visit);
  return inert;
}

/** The node is constant if all its parts are, as an array or a sum is. */
function onlyCombines(node: SyntaxNode): boolean {
  if (node.type === 'call_expression') return CONSTANT_CALLS.test(dottedName(node));
  const compilesCode = node.child('constructor')?.text === 'Function';
  return isArithmetic(node) || (INERT.test(node.type) && !compilesCode);
}

function isConstantLeaf(script: Script, node: SyntaxNode): boolean {
  if (isFunction(node)) return !isTooDeep(node) && stubOf(script, node) !== undefined;
  if (node.type !== 'identifier' && node.type !== 'member_expression') return false;
  const links = linksOf(node);
  const [head] = links;
  if (!head || head.node.type !== 'identifier' || links.some((link) => link.call)) return false;
  const binding = script.bindings.get(head.node);
  const isVariable = binding?.declaration.type === 'variable_declarator' && !initialValue(binding);
  if (isVariable || (binding && isParameter(binding))) return false;
  // `Status.Open` and `Number.NaN` are constants, where `cache.size` and `process.env.PORT` are state.
  return /^[A-Z]/.test(head.name) || (links.length === 1 && binding !== undefined);
}

function isArithmetic(node: SyntaxNode): boolean {
  return node.type === 'binary_expression' && /^(?:[-+*/|]|\*\*|<<)$/.test(operatorOf(node));
}

function stubReturning(script: Script, value: SyntaxNode): Declaration['stub'] {
  if (isThrowingCall(value)) return 'throws';
  return value.type === 'this' || isConstant(script, value) ? 'constant' : undefined;
}

function isThrowingCall(value: SyntaxNode): boolean {
  return value.type === 'call_expression' && THROWING_CALLS.test(dottedName(value)) && !hasLogic(value);
}

function hasLogic(value: SyntaxNode): boolean {
  return descendants(value).some((node) => isFunction(node) || node.type === 'ternary_expression');
}

/** `void name;`, which quiets a linter about an unused parameter. */
function onlyMentions(statement: SyntaxNode): boolean {
  const value = statement.type === 'expression_statement' ? statement.parts[0] : undefined;
  const mentioned = value && operatorOf(value) === 'void' ? value.child('argument') : value;
  return mentioned !== undefined && descendants(mentioned).every(({ named, type }) => !named || MENTION.test(type));
}

/** A constructor's `super(…)`, or `this.name = ` an argument or a constant. */
function onlyStores(script: Script, statement: SyntaxNode): boolean {
  const step = statement.type === 'expression_statement' ? statement.parts[0] : undefined;
  if (step?.type === 'call_expression') {
    const args = step.child('arguments');
    if (!args || !ERROR_SETUP.test(dottedName(step))) return false;
    const hasCall = descendants(args).some(({ type }) => type === 'call_expression');
    return !hasCall && !hasLogic(args);
  }
  const value = step?.type === 'assignment_expression' ? step.child('right') : undefined;
  if (!value || step?.child('left')?.child('object')?.type !== 'this') return false;
  const isClassName = ['new.target.name', 'this.constructor.name'].includes(value.text);
  return value.type === 'identifier' || isClassName || isConstant(script, value);
}
