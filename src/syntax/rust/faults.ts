import type { Faults, Filling } from '../faults.ts';
import { COMMON_MUTATIONS, onCondition, onMethod } from '../kit/mutations.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { insertAt } from '../spans.ts';
import type { TextEdit } from '../types.ts';

const INERT =
  /^(attribute_item|inner_attribute_item|use_declaration|macro_definition|token_tree|\w+_type|type_arguments)$/;
const COLLECTION = /^(Vec|VecDeque|LinkedList|HashSet|BTreeSet)$/;

export const faults: Faults = {
  stub(node, { filling }) {
    const body = node.child('body');
    if (node.type !== 'function_item' || !body) return undefined;
    const type = node.child('return_type');
    // For a `Result<()>`, `is_ok()` checks all that there is, so a stub that passes it would prove nothing.
    if (/^[\w:]*Result(<\s*\(\).*)?$/s.test(type?.text ?? '')) return undefined;
    // An early return leaves every parameter in use, and is no unreachable code to the compiler.
    const first = (code: string): TextEdit[] => [insertAt(body.start + 1, ` if true { ${code}; }`)];
    if (!type || valueOf(type, 'junk')) return first(`return ${type ? valueOf(type, filling) : '()'}`);
    // We cannot build a value of the project's own type. So `junk` keeps the real body, and `nothing` exits.
    return filling === 'junk' ? [] : first('std::process::exit(1)');
  },
  mutations: [
    ...COMMON_MUTATIONS,
    onCondition(['if_expression'], ({ type }) => (type.startsWith('let_') ? [] : ['true', 'false'])),
    {
      ...onMethod('field_expression', 'field', ['any', 'all'], ['is_some', 'is_none'], ['starts_with', 'ends_with']),
      when: ({ field }) => field === 'function',
    },
    { name: 'RangeOperator', types: ['..='], into: ['..'], when: ({ parent }) => parent?.type === 'range_expression' },
  ],
  isInert: ({ type }) => INERT.test(type),
};

/** An expression of a type. Undefined where the type is not a standard one. */
function valueOf(type: SyntaxNode, filling: Filling): string | undefined {
  const isJunk = filling === 'junk';
  const name = (type.child('type') ?? type).text.split('::').at(-1) ?? '';
  const first = type.child('type_arguments')?.parts.find((part) => part.type !== 'lifetime');
  const wrap = (before: string, after: string): string | undefined => {
    const inner = first ? valueOf(first, filling) : '()';
    return inner && before + inner + after;
  };
  if (type.type === 'unit_type') return '()';
  if (type.type === 'reference_type') return name === 'str' ? `"${isJunk ? 'tdd junk' : ''}"` : undefined;
  if (type.type === 'tuple_type') {
    const values = type.parts.map((part) => valueOf(part, filling));
    return values.includes(undefined) ? undefined : `(${values.join(', ')},)`;
  }
  if (/^[iu](\d+|size)$/.test(name)) return isJunk ? '113' : '0';
  if (/^f\d+$/.test(name)) return isJunk ? '113.25' : '0.0';
  if (name === 'bool') return String(isJunk);
  if (name === 'char') return isJunk ? "'¤'" : "'\\0'";
  if (name === 'String') return isJunk ? '"tdd junk".into()' : '"".into()';
  if (name === 'Option') return isJunk ? wrap('Some(', ')') : 'None';
  if (name === 'Result') return wrap('Ok(', ')');
  if (COLLECTION.test(name)) return isJunk ? wrap('[', '].into_iter().collect()') : 'Default::default()';
  return undefined;
}
