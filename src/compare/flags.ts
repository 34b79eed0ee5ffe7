import type { Tokens } from '../syntax/types.ts';
import { unique } from '../system/collections.ts';
import type { Parameter } from './adapter.ts';
import { keywordAt } from './places.ts';
import { keyText, type MapValue, type Step, type Value } from './values.ts';

// Tests often leave an option out, and then no variation of their calls would turn it on.

const ON: Value = { kind: 'boolean', value: true };
const BEFORE_CONDITION = /^(?:if|elif|!|not|&&|and)$/;
const AFTER_CONDITION = /^(?:\)|:|\?|&&|and|else)$/;

/** The step with one more option turned on, for each option that `code` only asks to be true or false. */
export function withFlags(step: Step, parameters: readonly Parameter[], code: Tokens): Step[] {
  return parameters.flatMap(({ name, isOptional, form, type }, place) => {
    if (form !== 'plain') return [];
    const at = step.args.findIndex((_, index) => (keywordAt(step, index) ?? parameters[index]?.name) === name);
    const given = step.args[at];
    const fields = flagsIn(code, name);
    if (given?.kind === 'map' && given.type === 'object') {
      const unset = fields.filter((field) => given.entries.every(([key]) => keyText(key) !== field));
      return unset.map((field) => ({ ...step, args: step.args.with(at, withField(given, field)) }));
    }
    if (given || !isOptional) return [];
    const isFlag = /^(?:bool(?:ean)?|)$/.test(type) && isOnlyAsked(code, [name]);
    const values = isFlag
      ? [ON]
      : fields.map((field) => withField({ kind: 'map', type: 'object', entries: [] }, field));
    return values.flatMap((value) => withArgument(step, name, place, value));
  });
}

/** A step has `keywords` only in a language that passes arguments by name. */
function withArgument(step: Step, name: string, place: number, value: Value): Step[] {
  const args = [...step.args, value];
  if (step.keywords) return value === ON ? [{ ...step, args, keywords: [...step.keywords, name] }] : [];
  return place === step.args.length ? [{ ...step, args }] : [];
}

function withField(map: MapValue, field: string): MapValue {
  return { ...map, entries: [...map.entries, [{ kind: 'string', value: field }, ON]] };
}

function flagsIn(code: Tokens, owner: string): string[] {
  const fields = code.flatMap((token, at) =>
    token === owner && code[at + 1]?.endsWith('.') ? (code[at + 2] ?? []) : [],
  );
  return unique(fields).filter((field) => isOnlyAsked(code, [owner, '.', field]));
}

/** Whether the code has this expression as a condition, and does nothing else with it but declare it. */
function isOnlyAsked(code: Tokens, expression: Tokens): boolean {
  const starts = [...code.keys()].filter((at) =>
    expression.every((token, index) => code[at + index]?.replace('?.', '.') === token),
  );
  const isCondition = (at: number): boolean => {
    const [previous = '', next = ''] = [
      code[at - 1] === '(' ? code[at - 2] : code[at - 1],
      code[at + expression.length],
    ];
    return next === '?' || (BEFORE_CONDITION.test(previous) && AFTER_CONDITION.test(next));
  };
  const uses = starts.filter((at) => code[at + expression.length] !== '=');
  return uses.length > 0 && uses.every(isCondition);
}
