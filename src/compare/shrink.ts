import { evenlySpread } from '../system/collections.ts';
import type { Domain } from './domain.ts';
import { type Place, placesIn, withoutKeyword } from './places.ts';
import type { Call, Value } from './values.ts';
import { isPartOfDate } from './vary-dates.ts';

/** So many sizes of a number, a string or a list are tried in one round. */
const STEPS = 48;
/** So many of a call's values are made smaller in one round. */
const PLACES = 60;

/** How hard a call is to read. */
export function sizeOf(call: Call): number {
  return placesIn(call).reduce((sum, { value }) => sum + ownSize(value), 0);
}

function ownSize(value: Value): number {
  if (value.kind === 'string') return 1 + value.value.length;
  if (value.kind === 'call') return 1 + 5 * value.steps.length;
  if (value.kind !== 'number') return 1;
  const oddness = (value.value < 0 ? 8 : 0) + (Number.isInteger(value.value) ? 0 : 4);
  return 1 + oddness + Math.log10(1 + Math.abs(value.value));
}

/** Calls of the same types that are smaller than `call`, the smallest first. */
export function smallerCalls(call: Call, domain: Domain, count: number): Call[] {
  // A smaller date is no easier to read.
  const places = placesIn(call).filter((place) => !isPartOfDate(place));
  const candidates = evenlySpread(places, PLACES).flatMap((place) => smallerValues(place, domain).map(place.replace));
  const distinct = new Map(candidates.map((candidate) => [JSON.stringify(candidate), candidate]));
  const size = sizeOf(call);
  const smaller = [...distinct.values()]
    .map((candidate) => ({ candidate, size: sizeOf(candidate) }))
    .filter((one) => one.size < size)
    .sort((a, b) => a.size - b.size)
    .map(({ candidate }) => candidate);
  return evenlySpread(smaller, count);
}

function smallerValues({ role, value }: Place, domain: Domain): Value[] {
  switch (value.kind) {
    case 'number': {
      if (domain.isClosed(role)) return [];
      const shares = Array.from({ length: STEPS }, (_, step) => Math.trunc((value.value * step) / STEPS));
      const literals = domain.literals.numbers.filter(Number.isInteger).flatMap((one) => [one, one + 1]);
      const numbers = [0, 1, 2, Math.abs(value.value), Math.trunc(value.value), ...shares, ...literals];
      return numbers.map((number) => ({ ...value, value: number }));
    }
    case 'string': {
      const strings = domain.choicesFor(role) ?? shorter([...value.value]).map((letters) => letters.join(''));
      return strings.map((string) => ({ ...value, value: string }));
    }
    case 'list':
      return value.type === 'tuple' ? [] : shorter(value.items).map((items) => ({ ...value, items }));
    case 'map': {
      const required = value.entries.filter(([key]) => !domain.mayLack(role, value, key));
      return shorter(value.entries)
        .filter((entries) => required.every((entry) => entries.includes(entry)))
        .map((entries) => ({ ...value, entries }));
    }
    case 'call': {
      const history = value.steps.filter((step) => step.isHistory);
      const withLessHistory = shorter(history).map((kept) =>
        value.steps.filter((step) => !step.isHistory || kept.includes(step)),
      );
      const withLessKeywords = value.steps.flatMap((step, at) =>
        (step.keywords ?? []).map((keyword) => value.steps.with(at, withoutKeyword(step, keyword))),
      );
      return [...withLessHistory, ...withLessKeywords].map((steps) => ({ ...value, steps }));
    }
    default:
      return [];
  }
}

/** Each stretch of the items, and the items without that stretch. A long list is cut at fewer points. */
function shorter<T>(items: readonly T[]): T[][] {
  const stride = Math.ceil(items.length / (STEPS / 3));
  const found: T[][] = [];
  for (let start = 0; start < items.length; start += stride) {
    for (let end = start + stride; end < items.length + stride; end += stride) {
      found.push(items.slice(start, end), items.toSpliced(start, end - start));
    }
  }
  return found;
}
