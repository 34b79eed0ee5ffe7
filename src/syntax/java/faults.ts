import type { Faults, Filling } from '../faults.ts';
import { COMMON_MUTATIONS, onCondition, onMethod, swapped } from '../kit/mutations.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { insertAt } from '../spans.ts';
import type { TextEdit } from '../types.ts';

/** For each type: nothing, and junk. */
const VALUES: [type: RegExp, nothing: string, junk: string][] = [
  [/^void$/, '', ''],
  [/^(int|short|byte|Integer|Short|Byte)$/, '0', '113'],
  [/^[lL]ong$/, '0L', '113L'],
  [/^[dD]ouble$/, '0.0', '113.25'],
  [/^[fF]loat$/, '0f', '113.25f'],
  [/^[bB]oolean$/, 'false', 'true'],
  [/^(char|Character)$/, "'\\0'", "'~'"],
  [/^(String|CharSequence|Object)$/, 'null', '"tdd junk"'],
  [/^BigDecimal$/, 'null', 'new java.math.BigDecimal("113.25")'],
  [/^BigInteger$/, 'null', 'new java.math.BigInteger("113")'],
];
const CONTAINERS: Record<string, string | undefined> = {
  Optional: 'java.util.Optional.of',
  List: 'java.util.Collections.singletonList',
  Collection: 'java.util.Collections.singletonList',
  Iterable: 'java.util.Collections.singletonList',
  Set: 'java.util.Collections.singleton',
  Map: 'java.util.Collections.singletonMap',
};

export const faults: Faults = {
  stub(node, { filling }) {
    const [type, body] = [node.child('type'), node.child('body')];
    if (!body || node.type === 'lambda_expression') return undefined;
    const at = body.childOfType('explicit_constructor_invocation')?.end ?? body.start + 1;
    // The compiler does not take code after `if (true)` to be unreachable.
    const first = (code: string): TextEdit[] => [insertAt(at, ` if (true) ${code};`)];
    if (type && valueOf(type, 'junk') !== undefined) return first(`return ${valueOf(type, filling)}`);
    // We cannot build a value of the project's own class. So `junk` keeps the real body, and `nothing` throws.
    return filling === 'junk' ? [] : first('throw new Error()');
  },
  mutations: [
    ...COMMON_MUTATIONS,
    onCondition(['if_statement', 'ternary_expression'], ['(true)', '(false)']),
    { name: 'UpdateOperator', types: ['++', '--'], into: swapped(['++', '--']) },
    onMethod('method_invocation', 'name', ['anyMatch', 'allMatch'], ['startsWith', 'endsWith']),
  ],
  isInert: (one) => one.is('modifiers', 'type_arguments', 'switch_label', 'import_declaration', 'package_declaration'),
};

/** Undefined where no junk of the type can be made, as for a class of the project's own. */
function valueOf(type: SyntaxNode, filling: Filling): string | undefined {
  const name = type.text.replace(/<.*/s, '').split('.').at(-1) ?? '';
  const [, nothing = 'null', junk] = VALUES.find(([pattern]) => pattern.test(name)) ?? [];
  if (filling === 'nothing') return nothing;
  const inner = type.childOfType('type_arguments')?.parts.map((part) => valueOf(part, filling));
  if (type.type === 'array_type') return `new ${type.text.replace('[]', '[1]')}`;
  return CONTAINERS[name] && inner?.every(Boolean) ? `${CONTAINERS[name]}(${inner.join(', ')})` : junk;
}
