import type { Parameter } from './adapter.ts';
import type { Expectation } from './expectations.ts';
import { keywordAt, withKeyword } from './places.ts';
import { converted, fixed, typeOf } from './samples.ts';
import { ANY_KEY, type Path } from './uses.ts';
import { keyText, type CallStep, type Value } from './values.ts';

// Variation keeps to the types and the options that tests use. This adds those that only the source names.

/** The step once for each value that is expected of an argument and that has another type, or that the step leaves out. */
export function widened(step: CallStep, parameters: readonly Parameter[], expectation: Expectation): CallStep[] {
  const { parameter, keys, fillers } = expectation;
  if (parameter.form === 'rest') {
    const [keyword, ...deeper] = keys;
    const isNewKeyword = parameter.name.startsWith('**') && keyword && !step.keywords?.includes(keyword);
    return isNewKeyword && deeper.length === 0 ? fillers.map((value) => withKeyword(step, keyword, value)) : [];
  }

  const at = step.args.findIndex((_, index) => (keywordAt(step, index) ?? parameters[index]?.name) === parameter.name);
  const given = step.args[at];
  if (given) return valuesAt(given, keys, expectation).map((value) => ({ ...step, args: step.args.with(at, value) }));

  // A step has `keywords` only in a language that passes arguments by name.
  const empty: Value = { kind: 'map', type: step.keywords ? 'dict' : 'object', entries: [] };
  const values = keys.length === 0 ? fillers : valuesAt(empty, keys, expectation);
  if (step.keywords) return values.map((value) => withKeyword(step, parameter.name, value));
  const skipped = parameters.slice(step.args.length, parameters.indexOf(parameter));
  if (!skipped.every(({ isOptional }) => isOptional)) return [];
  return values.map((value) => ({ ...step, args: [...step.args, ...skipped.map(() => fixed('undefined')), value] }));
}

/** Copies of `given`, each with an expected value at the end of `keys`. */
function valuesAt(given: Value, [key, ...deeper]: Path, expectation: Expectation): Value[] {
  if (key === undefined) {
    const others = expectation.types.filter((sample) => typeOf(sample) !== typeOf(given));
    return others.map((sample) => converted(given, sample));
  }
  if (given.kind === 'list') {
    const [first] = given.items;
    const items = first && key === ANY_KEY ? valuesAt(first, deeper, expectation) : [];
    return items.map((item) => ({ ...given, items: given.items.with(0, item) }));
  }
  // A map with a name stands for a mock or a struct.
  if (given.kind !== 'map' || given.name !== undefined || given.type === 'map') return [];

  const at = given.entries.findIndex(([name]) => key === ANY_KEY || keyText(name) === key);
  const entry = given.entries[at];
  if (entry) {
    const values = valuesAt(entry[1], deeper, expectation);
    return values.map((value) => ({ ...given, entries: given.entries.with(at, [entry[0], value]) }));
  }
  const fillers = deeper.length === 0 ? expectation.fillers : [];
  return fillers.map((value) => ({ ...given, entries: [...given.entries, [{ kind: 'string', value: key }, value]] }));
}
