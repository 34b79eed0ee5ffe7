import { type Assertion, assertion, equality, helperAssertion, type Operator, type Read } from '../kit/assertions.ts';
import { closeTo, comparison, connective } from '../kit/comparison.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { numberIn } from '../kit/ranges.ts';
import { isTooDeep } from '../kit/walk.ts';
import type { Tokens } from '../types.ts';
import { argumentsOf, calleeOf, operatorOf } from './calls.ts';
import { tokensOf } from './tokens.ts';

/** ExUnit's assertions. A last argument that is only a message or a time limit is left out. */
export function assertionsOf(node: SyntaxNode, read: Read): Assertion[] {
  const name = calleeOf(node) ?? '';
  if (!/^(assert|refute|check|verify|expect|ensure)/.test(name)) return [];
  const piped = node.field === 'right' && operatorOf(node.parent) === '|>' ? node.parent?.parts.slice(0, 1) : [];
  const args = [...(piped ?? []), ...argumentsOf(node)];
  const [first, second, third] = args;
  const holds = !name.startsWith('refute');
  if (name === 'assert' || name === 'refute') return truthOf(first, holds, read);
  if (name === 'assert_in_delta') return [closeTo(read(first), read(second), numberIn(read(third)) ?? 0)];
  if (name === 'assert_raise') {
    const code = read(args.at(-1));
    return [
      assertion(code, 'raises', 'partial', read(first)),
      ...(third ? [assertion(code, 'message', 'partial', read(second))] : []),
    ];
  }
  if (['assert_receive', 'assert_received', 'refute_receive', 'refute_received'].includes(name))
    return [matches(['mailbox'], first, holds)];
  return helperAssertion(name.replace(/^refute/, 'assert_not'), args.map(read));
}

/** The assertions made by requiring that an expression be truthy, or with `holds` false, falsy. */
function truthOf(node: SyntaxNode | undefined, holds: boolean, read: Read): Assertion[] {
  if (!node || isTooDeep(node)) return [];
  if (node.type === 'block' && node.parts.length === 1) return truthOf(node.parts[0], holds, read);
  const [operator = '', left, right] = [operatorOf(node), node.child('left'), node.child('right')];
  if (operator === '!' || operator === 'not') return truthOf(node.child('operand'), !holds, read);
  if (['and', '&&', 'or', '||'].includes(operator)) {
    const parts = [left, right].map((part) => truthOf(part, holds, read));
    return connective(/and|&&/.test(operator), holds, parts, read(node));
  }
  if (/^([=!]==?|[<>]=?)$/.test(operator))
    return [comparison([left, right], operator.slice(0, 2) as Operator, holds, read)];
  if (operator === '=') return [matches(read(right), left, holds)];
  if (operator === '=~') return [assertion(read(left), holds ? 'contains' : 'not.contains', 'partial', read(right))];
  if (operator === 'in' || operator === 'not in') {
    const not = holds === (operator === 'in') ? '' : 'not.';
    // `x in [1, 2, 3]` asks less than `x in [1, 2]`. As one token, the longer list cannot pass for a stronger check.
    if (right?.type === 'list') return [assertion(read(left), `${not}among`, 'partial', [read(right).join(' ')])];
    return [assertion(read(right), `${not}contains`, 'partial', read(left))];
  }

  const [name = '', [first, second]] = [calleeOf(node), argumentsOf(node)];
  if (name === 'match?') return [matches(read(second), first, holds)];
  if (name === 'is_nil') return [equality(read(first), ['null'], holds)];
  if (/^is_(atom|binary|boolean|float|function|integer|list|map|number|pid|struct|tuple)$/.test(name))
    return [assertion(read(first), holds ? name : `not.${name}`, 'existence', read(second))];
  const subject = read(node);
  const isPredicate = subject.some((token, at) => token.endsWith('?') && subject[at + 1] === '(');
  return [holds && !isPredicate ? assertion(subject, 'truthy', 'existence') : equality(subject, [String(holds)], true)];
}

/** A pattern with a variable, a map or a tail leaves some of the value open. */
function matches(subject: Tokens, pattern: SyntaxNode | undefined, holds: boolean): Assertion {
  const tokens = tokensOf(pattern);
  const isVariable = (token: string, at: number): boolean =>
    /^(?!(true|false|null)$)[a-z_]/.test(token) && tokens[at + 1] !== ':' && !/^[\^@]$/.test(tokens[at - 1] ?? '');
  const fixed = tokens.filter((token, at) => !isVariable(token, at));
  if (fixed.length === 0 && holds) return assertion(subject, 'truthy', 'existence');
  const isWhole = fixed.length === tokens.length && !tokens.includes('%');
  return isWhole
    ? equality(subject, fixed, holds)
    : assertion(subject, holds ? 'matches' : 'not.matches', 'partial', fixed);
}
