import type { Place } from './places.ts';
import type { Call, Value } from './values.ts';

type Day = readonly [year: number, month: number, day: number];

/** Where months, years and weeks end. 2024 is a leap year, and its last days lie in the first week of 2025. */
const EDGES: readonly Day[] = [
  [2024, 1, 31],
  [2024, 2, 29],
  [2024, 12, 31],
  [2025, 1, 1],
  [2023, 2, 28],
  [2023, 1, 1],
  [2024, 3, 31],
];
const ISO_DAY = /^\d{4}-\d\d-\d\d/;
const BUILT_FROM_A_DAY = /^(?:datetime\.date(?:time)?|time\.Date)$/;
const DAY_IN_MILLISECONDS = 86_400_000;

/** A date, or a number that one is built from. */
export function isPartOfDate({ role, value }: Place): boolean {
  const [maker = ''] = role.split('.(');
  return value.kind === 'string' ? ISO_DAY.test(value.value) : maker === 'Date' || BUILT_FROM_A_DAY.test(maker);
}

/** A text that starts with a date, on other days. Nothing for any other text. */
export function dateTextsNear(text: string): string[] {
  const written = (day: Day): string => day.map((part) => String(part).padStart(2, '0')).join('-');
  return ISO_DAY.test(text) ? EDGES.map((day) => text.replace(ISO_DAY, written(day))) : [];
}

/** A date of the language's own, at the same time on other days. Nothing for any other value. */
export function datesNear(call: Call): Call[] {
  const [step, ...rest] = call.steps;
  const [first] = step?.args ?? [];
  if (call.file !== '' || !step || first?.kind !== 'number') return [];
  const withNumbers = (numbers: readonly number[]): Call => {
    const args: Value[] = [...numbers.map((value) => ({ ...first, value })), ...step.args.slice(numbers.length)];
    return { ...call, steps: [{ ...step, args }, ...rest] };
  };
  if (BUILT_FROM_A_DAY.test(call.name)) return EDGES.map(withNumbers);
  const timeOfDay = first.value % DAY_IN_MILLISECONDS;
  const onDay = ([year, month, day]: Day): Call => withNumbers([Date.UTC(year, month - 1, day) + timeOfDay]);
  return call.name === 'Date' ? EDGES.map(onDay) : [];
}
