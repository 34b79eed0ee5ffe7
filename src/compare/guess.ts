import type { Tokens } from '../syntax/types.ts';
import { unique } from '../system/collections.ts';
import type { Parameter, Signature } from './adapter.ts';
import { sampleOfType } from './declared.ts';
import { listOf, NUMBER, OF_STRINGS, STRING } from './samples.ts';
import type { Value } from './values.ts';

const ARITHMETIC = new Set(['-', '*', '/', '//', '%', '**', '<', '>', '<=', '>=']);
const OF_LISTS = /^(?:map|filter|reduce|forEach|some|every|find\w*|push|join|sort|toSorted|flatMap|append|extend)$/;
const OF_BOTH = /^(?:length|includes|indexOf|slice|at|concat|count|index)$/;
const DEEPEST = 2;

/** Arguments for a function that no test calls. */
export interface Guess {
  /** A few lists of arguments, of the kinds that the parameters may have. */
  readonly argumentLists: readonly (readonly Value[])[];
  /** Declared types say that the function takes these. */
  readonly isSure: boolean;
}

/** Goes by the types of the parameters, or else by what `code`, the function in both versions, does with them. */
export function guessArguments({ parameters }: Signature, code: Tokens): Guess {
  const plain = parameters.filter(({ form }) => form !== 'rest');
  const candidates = plain.map((parameter) => valuesFor(parameter, code));
  const turns = Math.max(1, ...candidates.map((values) => values.length));
  const argumentLists = Array.from({ length: turns }, (_, turn) =>
    candidates.map((values) => values[turn % values.length] as Value),
  );
  return { argumentLists, isSure: plain.every(({ type }) => sampleOfType(type) !== undefined) };
}

function valuesFor({ form, name, type }: Parameter, code: Tokens): Value[] {
  const declared = sampleOfType(type);
  if (declared) return [declared];
  if (form === 'plain') return valuesUsedAs([name], code);
  const fields = unique(name.match(/(?<=[{,])[\w$]+/g) ?? []);
  return objectsWith('object', fields, (field) => valuesUsedAs([field], code));
}

/** `path` is an expression, such as `user . role`. */
function valuesUsedAs(path: Tokens, code: Tokens, depth = 0): Value[] {
  const uses = code.flatMap((_, at) => {
    const isUse = code[at - 1] !== '.' && path.every((token, offset) => code[at + offset] === token);
    return isUse ? [{ previous: code[at - 1] ?? '', next: code.slice(at + path.length, at + path.length + 2) }] : [];
  });
  const after = (...signs: string[]): string[] =>
    unique(uses.flatMap(({ next: [sign = '', word = ''] }) => (signs.includes(sign) ? [word] : [])));
  const members = after('.', '?.');
  const keys = after('[').filter((word) => word.startsWith('"'));
  const lists = [listOf(NUMBER), listOf(STRING)];

  if (members.some((member) => OF_STRINGS.test(member))) return [STRING];
  if (members.some((member) => OF_LISTS.test(member))) return lists;
  if (members.some((member) => OF_BOTH.test(member))) return [STRING, ...lists];
  if (depth < DEEPEST && members.length > 0) {
    return objectsWith('object', members, (member) => valuesUsedAs([...path, '.', member], code, depth + 1));
  }
  if (depth < DEEPEST && keys.length > 0) {
    const names = keys.map((key) => key.slice(1, -1));
    return objectsWith('dict', names, (name) => valuesUsedAs([...path, '[', `"${name}"`, ']'], code, depth + 1));
  }
  if (uses.some(({ previous, next }) => ARITHMETIC.has(previous) || ARITHMETIC.has(next[0] ?? ''))) return [NUMBER];
  if (after('==', '===', '!=', '!==').some((word) => word.startsWith('"'))) return [STRING];
  if (uses.some(({ previous }) => previous === 'of' || previous === 'in')) return lists;
  return [NUMBER, STRING, listOf(NUMBER)];
}

function objectsWith(type: string, fields: readonly string[], valuesOf: (field: string) => Value[]): Value[] {
  return [0, 1].map((turn) => ({
    kind: 'map',
    type,
    entries: fields.map((field) => {
      const values = valuesOf(field);
      return [{ kind: 'string', value: field }, values[turn % values.length] as Value];
    }),
  }));
}
