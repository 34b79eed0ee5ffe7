import { CLOSERS, isWord, OPENERS } from './kit/tokens.ts';
import type { Tokens } from './types.ts';

const ENDS_NAME = new Set(['=', ':']);
const OPENS_BODY = new Set(['{', '=>', '->', ':', 'throws']);
const NOT_A_FUNCTION = /^(?:if|elif|for|foreach|while|switch|match|return|in|and|or|not|with|case|class|except)$/;
const STARTS_GO_TYPE = /^(?:chan|func|map|struct|interface)$/;

/** A pair of round brackets. */
interface List {
  readonly start: number;
  readonly end: number;
  /** It is outside all other brackets, and comes before the function's body. */
  readonly isInSignature: boolean;
  /** The places of the tokens between its commas, less those that are inside further brackets. */
  readonly items: readonly (readonly number[])[];
}

/** Where the names of parameters stand among the tokens of a function. */
export function parameterPlaces(tokens: Tokens): Set<number> {
  const namesIn = (list: List): number[] => {
    if (tokens[0] === 'func') return list.isInSignature ? goNames(list, tokens) : [];
    return listsParameters(list, tokens) ? list.items.flatMap((item) => nameIn(item, list, tokens) ?? []) : [];
  };
  return new Set(listsIn(tokens).flatMap(namesIn));
}

export function parameterNames(tokens: Tokens): string[] {
  return [...parameterPlaces(tokens)].flatMap((at) => tokens[at] ?? []);
}

function listsIn(tokens: Tokens): List[] {
  const lists: List[] = [];
  const open: { start: number; items: number[][] }[] = [];
  let isInBody = false;
  for (const [at, token] of tokens.entries()) {
    if (CLOSERS.has(token)) {
      const list = open.pop();
      if (list && token === ')') lists.push({ ...list, end: at, isInSignature: !isInBody && open.length === 0 });
    } else if (token === ',') open.at(-1)?.items.push([]);
    else open.at(-1)?.items.at(-1)?.push(at);
    isInBody ||= token === '{' && open.length === 0;
    if (OPENERS.has(token)) open.push({ start: at, items: [[]] });
  }
  return lists;
}

/** Whether a function's body follows the list. */
function listsParameters({ start, end, isInSignature }: List, tokens: Tokens): boolean {
  const next = tokens[end + 1] ?? '';
  const isOwn = isInSignature && OPENS_BODY.has(next) && !NOT_A_FUNCTION.test(tokens[start - 1] ?? '');
  return isOwn || next === '=>' || next === '->';
}

/** A name stands alone, or before its type or its default, or after its type as in Java. */
function nameIn(item: readonly number[], { isInSignature }: List, tokens: Tokens): number | undefined {
  const cut = item.findIndex((at) => ENDS_NAME.has(tokens[at] ?? ''));
  if (cut >= 0) return cut === 1 ? item[0] : undefined;
  if (!isInSignature && item.length > 1) return undefined;
  // In `Map<String, Rate> rates`, the comma parts a type and ends no parameter.
  const isPartOfType = item.some((at) => tokens[at] === '<') && !item.some((at) => tokens[at] === '>');
  return isPartOfType ? undefined : item.at(-1);
}

/** Go puts each name first. In a list such as `(int, error)` there are only types. */
function goNames({ items }: List, tokens: Tokens): number[] {
  const isNamed = ([first = -1, second = -1]: readonly number[]): boolean => {
    const [word = '', next] = [tokens[first], tokens[second]];
    const goesOnAsType = next === undefined || next === '.' || (next === '[' && tokens[second + 1] !== ']');
    return isWord(word) && !STARTS_GO_TYPE.test(word) && !goesOnAsType;
  };
  return items.some(isNamed) ? items.flatMap(([first]) => first ?? []) : [];
}
