import type { Faults } from '../faults.ts';
import { COMMON_MUTATIONS, onCondition, onOperator } from '../kit/mutations.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { lineage } from '../kit/walk.ts';
import { insertAt } from '../spans.ts';
import { isFunction, namesIn } from './file.ts';

export const faults: Faults = {
  stub(node, { filling, asked }) {
    const fn = lineage(node).find(isFunction);
    const body = fn?.child('body');
    if (!fn || !body) return undefined;
    const types = resultsOf(fn);
    // Junk includes an error, unless the test also checks that a value exists: an error would hide how weak that is.
    const fails = types.length === 1 || asked.every(({ matcher }) => matcher === 'noError');
    const values = types.map((type) => {
      if (filling === 'nothing') return zero(type);
      if (type.text !== 'error') return junk(type);
      return fails ? JUNK_ERROR : 'nil';
    });
    return [insertAt(body.start + 1, ` if true { return ${values.join(', ')} };`)];
  },

  mutations: [
    ...COMMON_MUTATIONS,
    { name: 'UpdateOperator', types: ['inc_statement'], into: ({ text }) => [text.replace(/\+\+$/, '--')] },
    { name: 'UpdateOperator', types: ['dec_statement'], into: ({ text }) => [text.replace(/--$/, '++')] },
    onOperator('UnaryOperator', 'unary_expression', { '-': ['+'] }),
    // The condition stays, or the names in it might go unused.
    onCondition(['if_statement'], ({ text }) => [`true || (${text})`, `false && (${text})`]),
  ],

  isInert: ({ type }) => type === 'import_declaration' || type === 'type_declaration',
};

/** An error that needs no import: the one that a write to a nil map panics with. */
const JUNK_ERROR =
  'func() (err error) { defer func() { err = recover().(error) }(); var m map[int]int; m[0] = 0; return }()';

function resultsOf(fn: SyntaxNode): SyntaxNode[] {
  const result = fn.child('result');
  if (result?.type !== 'parameter_list') return result ? [result] : [];
  return result.parts.flatMap((one) =>
    Array.from({ length: namesIn(one).length || 1 }, () => one.child('type') ?? one),
  );
}

function zero({ text }: SyntaxNode): string {
  return `*new(${text})`;
}

function junk(type: SyntaxNode): string {
  const { text } = type;
  const [key, element] = [type.child('key'), type.child('element') ?? type.child('value')];
  if (/^(?:u?int\d*|float\d+|byte|rune|time\.Duration)$/.test(text)) return '113';
  if (['string', 'any', 'interface{}'].includes(text)) return '"tdd junk"';
  if (text === 'bool') return 'true';
  if (type.type === 'pointer_type') return `new(${text.slice(1)})`;
  if (type.type === 'slice_type' && element) return `${text}{${junk(element)}}`;
  return key && element ? `${text}{${junk(key)}: ${junk(element)}}` : zero(type);
}
