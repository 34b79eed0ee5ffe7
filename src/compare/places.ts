import { type Call, idOf, type Job, keyText, type CallStep, type Value } from './values.ts';

/** A value inside a call. */
export interface Place {
  /** The same for every value that plays this part, in any call: `Cart.add(0).price`. */
  readonly role: string;
  readonly value: Value;
  /** The whole call, with another value here. */
  replace(value: Value): Call;
}

/** Every value in a call, the call itself first. */
export function placesIn(call: Call): Place[] {
  const found: Place[] = [];
  const visit = (place: Place): void => {
    found.push(place);
    partsOf(place).forEach(visit);
  };
  visit({ role: '', value: call, replace: (value) => value as Call });
  return found;
}

function partsOf({ role, value, replace }: Place): Place[] {
  if (value.kind === 'list') {
    return value.items.map((item, index) => ({
      role: value.type === 'tuple' ? `${role}[${index}]` : `${role}[]`,
      value: item,
      replace: (other) => replace({ ...value, items: value.items.with(index, other) }),
    }));
  }
  if (value.kind === 'map') {
    return value.entries.map(([key, item], index) => ({
      role: `${role}.${keyText(key)}`,
      value: item,
      replace: (other) => replace({ ...value, entries: value.entries.with(index, [key, other]) }),
    }));
  }
  if (value.kind === 'function') {
    const { responses = [] } = value;
    return responses.map((response, index) => ({
      role: `${role}() ${response.how}`,
      value: response.value,
      replace: (other) => replace({ ...value, responses: responses.with(index, { ...response, value: other }) }),
    }));
  }
  if (value.kind !== 'call') return [];
  return value.steps.flatMap((step, at) =>
    step.args.map((arg, index) => ({
      role: roleOf(value, step, index),
      value: arg,
      replace: (other: Value) =>
        replace({ ...value, steps: value.steps.with(at, { ...step, args: step.args.with(index, other) }) }),
    })),
  );
}

export function roleOf(call: Call, step: CallStep, index: number): string {
  return `${call.name}.${step.name ?? ''}(${keywordAt(step, index) ?? index})`;
}

/** The name by which an argument was passed, if any. */
export function keywordAt({ args, keywords = [] }: CallStep, index: number): string | undefined {
  return keywords[index - (args.length - keywords.length)];
}

export function withKeyword(step: CallStep, keyword: string, value: Value): CallStep {
  return { ...step, args: [...step.args, value], keywords: [...(step.keywords ?? []), keyword] };
}

export function withoutKeyword(step: CallStep, keyword: string): CallStep {
  const args = step.args.filter((_, index) => keywordAt(step, index) !== keyword);
  return { ...step, args, keywords: step.keywords?.filter((other) => other !== keyword) ?? [] };
}

/** The files that a version must load to answer a job. */
export function filesOf({ calls, moved }: Job): string[] {
  const ids = new Set(calls.flatMap(placesIn).flatMap(({ value }) => (value.kind === 'call' ? [idOf(value)] : [])));
  const files = [...ids].map((id) => moved[id] ?? id).map((id) => id.slice(0, id.lastIndexOf('#')));
  return [...new Set(files)].filter((file) => file !== '');
}
