import { localIn } from '../kit/checks.ts';
import { type DialectItem, outliner } from '../kit/dialect.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { type ConstantRules, isConstant, stubOf } from '../kit/stubs.ts';
import type { Language } from '../types.ts';
import { assertionsOf } from './assertions.ts';
import { testsIn } from './test-cases.ts';
import { argumentsOf, calleeOf, statementsOf, textOf, tokensOf } from './tokens.ts';

const VISIBILITY = /^(private|protected|public|module_function|private_(constant|class_method))$/;

const CONSTANT: ConstantRules = {
  forbidden:
    /^(binary|self|super|yield|\w+_variable|interpolation|subshell|element_reference|conditional|if|unless|case|\w+_modifier|(operator_)?assignment)$/,
  allowedIf: { identifier: ({ field, text }) => field === 'method' && text === 'freeze' },
};

export const language: Language = {
  name: 'ruby',
  grammars: { '.rb': 'ruby' },
  outline: outliner({
    types: {
      block: 'do_block',
      body_statement: 'block',
      block_body: 'block',
      return: 'return_statement',
      next: 'return_statement',
    },
    tokensOf,
    calleeOf,
    assertionsOf,
    testsIn,
    itemOf,
    isGuarded,
    localOf: (statement) => (statement.type === 'assignment' ? localIn(statement, 'left', 'right') : undefined),
  }),
};

function isGuarded({ type, named, field, parent }: SyntaxNode): boolean {
  const isBranch = named && ['then', 'else', 'elsif', 'when', 'in_clause'].includes(type);
  const hasModifier = ['if_modifier', 'unless_modifier', 'rescue_modifier'].includes(parent?.type ?? '');
  if (isBranch || (hasModifier && field === 'body')) return true;
  // A failed expectation is an exception, which a wide `rescue` beside it would catch.
  return type !== 'rescue' && /\bException\b|Expectation/.test(parent?.childOfType('rescue')?.text ?? '');
}

function itemOf(node: SyntaxNode): DialectItem | undefined {
  const name = node.child('name')?.text.replaceAll('::', '.') ?? '';
  if (node.is('class', 'module', 'singleton_class')) return { name, kind: 'class', members: statementsOf(node) };
  if (node.is('method', 'singleton_method')) {
    const stub = stubOf(statementsOf(node), {
      throws: (statement) => ['raise', 'fail'].includes(calleeOf(statement) ?? ''),
      returnsConstant: (value) => isConstant(value, CONSTANT),
      stores: name === 'initialize' ? stores : undefined,
    });
    return { name, kind: 'function', stub, body: node.child('body') };
  }
  const [left, right] = [node.child('left'), node.child('right')];
  if (node.type === 'assignment' && left?.type === 'constant' && right) {
    const isShape = /^(Struct\.new|Data\.define|Class\.new)\b/.test(right.text) && !right.child('block');
    return { name: left.text, kind: 'constant', stub: isShape || isConstant(right, CONSTANT) ? 'constant' : undefined };
  }

  const [callee = '', [first]] = [calleeOf(node), argumentsOf(node)];
  if (first?.type.endsWith('method')) return itemOf(first);
  if (['require', 'require_relative', 'autoload'].includes(callee))
    return { name: '', kind: 'wiring', from: textOf(argumentsOf(node).at(-1)) };
  if (VISIBILITY.test(callee) || node.text === 'extend self') return { name: '', kind: 'wiring' };
  return callee.startsWith('attr_') ? { name: textOf(first), kind: 'constant', stub: 'constant' } : undefined;
}

function stores(statement: SyntaxNode): boolean {
  const value = statement.child('right');
  const setsField = statement.type === 'assignment' && statement.child('left')?.type === 'instance_variable';
  return setsField && value !== undefined && (value.type === 'identifier' || isConstant(value, CONSTANT));
}
