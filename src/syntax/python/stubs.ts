import type { SyntaxNode } from '../kit/node.ts';
import { type ConstantRules, isConstant } from '../kit/stubs.ts';
import { descendants } from '../kit/walk.ts';
import type { Declaration } from '../types.ts';
import { assignmentIn, calleeOf, decoratorsOf, statementsOf } from './module.ts';

const CONSTANT_CALLS =
  /^(?:[\w.]*\.)?(?:[A-Z]\w*|list|dict|set|frozenset|tuple|object|auto|field|namedtuple|compile|getLogger|timedelta)$/;
const CONSTANT_NAME = /^(?:_?[A-Z]\w*|list|dict|set|__name__)$/;
/** Any other decorator is code that runs. */
const PLAIN_DECORATOR =
  /^@(?:[\w.]+\.)?(?:\w*property|(?:static|class|abstract)method|setter|dataclass|define|frozen|unique)\b/;

export const CONSTANT: ConstantRules = {
  allowed:
    /^(?:string\w*|concatenated_string|escape_\w+|integer|float|true|false|none|ellipsis|list|tuple|set|dictionary|pair|expression_list|(?:unary|binary)_operator|argument_list|keyword_argument|attribute)$/,
  allowedIf: {
    call: (node) => CONSTANT_CALLS.test(calleeOf(node)),
    identifier: ({ text }) => CONSTANT_NAME.test(text),
  },
  isLabel: ({ named, field = '' }) => !named || ['function', 'attribute', 'name'].includes(field),
};

export function stubOf(fn: SyntaxNode): Declaration['stub'] {
  const parameters = fn.partsOf('parameters');
  if (!hasPlainDecorators(fn) || !parameters.every((one) => isConstant(one.child('value'), CONSTANT))) return undefined;
  const statements = statementsOf(fn).filter(({ type }) => type !== 'delete_statement');
  const [first] = statements;
  if (!first) return 'throws';
  const steps = fn.child('name')?.text === '__init__' ? statements.filter((one) => !onlyStores(one)) : statements;
  const [last] = steps;
  if (!last) return 'constant';
  if (steps.length > 1) return undefined;
  if (last.type === 'raise_statement') return descendants(last).some(isLogic) ? undefined : 'throws';
  if (first.type !== 'return_statement') return undefined;
  const [value] = first.parts;
  if (!value) return 'throws';
  return value.text === 'self' || isConstant(value, CONSTANT) ? 'constant' : undefined;
}

export function hasPlainDecorators(definition: SyntaxNode): boolean {
  return decoratorsOf(definition).every(({ text }) => PLAIN_DECORATOR.test(text));
}

function isLogic({ type }: SyntaxNode): boolean {
  return /^(?:conditional_expression|lambda|\w+_comprehension)$/.test(type);
}

/** A constructor's `super().__init__(…)`, or `self.name = ` an argument or a constant. */
function onlyStores(statement: SyntaxNode): boolean {
  if (calleeOf(statement.parts[0]) === 'super().__init__') return !descendants(statement).some(isLogic);
  const assignment = assignmentIn(statement);
  const value = assignment?.child('right');
  const setsField = assignment?.child('left')?.textOf('object') === 'self';
  return setsField && (value?.type === 'identifier' || isConstant(value, CONSTANT));
}
