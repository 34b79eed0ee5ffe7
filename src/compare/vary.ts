import { remember, unique } from '../system/collections.ts';
import type { Domain } from './domain.ts';
import { type Place, placesIn } from './places.ts';
import { seededRandom } from './random.ts';
import {
  type Call,
  type CallStep,
  keyText,
  type ListValue,
  type MapValue,
  type NumberValue,
  type Value,
} from './values.ts';
import { datesNear } from './vary-dates.ts';
import { stringsNear } from './vary-text.ts';

/** A number may be a count of things to allocate, so only the tests' values and a changed limit lead beyond this. */
const LARGEST = 1_000_000;
/** In a call with more values than this, the last few get half of the changes. They are what its last step takes. */
const MANY_PLACES = 64;

/** Up to `count` calls that differ from the recorded ones, and keep to their types. The same ones every time. */
export function vary(recorded: readonly Call[], domain: Domain, count: number): Call[] {
  const known = new Set(recorded.map((call) => JSON.stringify(call)));
  const varied: Call[] = [];
  const offer = (call: Call): void => {
    const text = JSON.stringify(call);
    if (!known.has(text)) varied.push(call);
    known.add(text);
  };

  // First one change at a time. Each role has its turn, so that a long list does not crowd out the flag beside it.
  const random = seededRandom(recorded.length);
  const places = recorded.flatMap(placesIn);
  const firstOfEachRole = [...new Map(places.toReversed().map((place) => [place.role, place])).values()].toReversed();
  const queues = firstOfEachRole.map((place) => ({ place, values: neighbours(place, domain, places) }));
  const longest = Math.max(0, ...queues.map(({ values }) => values.length));
  for (let turn = 0; turn < longest; turn++) {
    for (const { place, values } of queues) {
      const value = values[turn];
      if (value && varied.length < count / 2) offer(place.replace(value));
    }
  }

  // Then up to three changes at once, to any recorded call.
  const placesOf = new Map<Call, Place[]>();
  const valuesByRole = new Map<string, Map<Value, Value[]>>();
  for (let tries = 0; varied.length < count && tries < count * 2; tries++) {
    let call = pick(recorded, random);
    for (let changes = 1 + Math.floor(random() ** 2 * 3); call && changes > 0; changes--) {
      const own = remember(placesOf, call, () => placesIn(call as Call));
      const place = pick(own.length > MANY_PLACES && random() < 0.5 ? own.slice(-4) : own, random) as Place;
      const valuesOf = remember(valuesByRole, place.role, () => new Map<Value, Value[]>());
      const values = remember(valuesOf, place.value, () => neighbours(place, domain, own));
      // The likeliest values are first.
      const value = values[Math.floor(random() ** 1.5 * values.length)];
      if (value) call = place.replace(value);
    }
    if (call) offer(call);
  }
  return varied;
}

/** The values to try in a place. `others` are the places of the same call. */
function neighbours(place: Place, domain: Domain, others: readonly Place[]): Value[] {
  const seen = domain.seen(place.role).slice(0, 20);
  return [...ownNeighbours(place, domain, others.slice(0, 8)), ...seen];
}

function ownNeighbours({ role, value }: Place, domain: Domain, others: readonly Place[]): Value[] {
  switch (value.kind) {
    case 'boolean':
      return [{ ...value, value: !value.value }];
    case 'number':
      if (domain.isClosed(role)) return [];
      return numbersNear(value, role, domain, others).map((number) => ({ ...value, value: number }));
    case 'string': {
      const siblings = others.flatMap((other) => (other.value.kind === 'string' ? [other.value.value] : []));
      const strings = domain.choicesFor(role) ?? stringsNear(value.value, domain.literals, siblings);
      return strings.map((string) => ({ ...value, value: string }));
    }
    case 'list':
      return listsNear(value, role, domain).map((items) => ({ ...value, items }));
    case 'map':
      return mapsNear(value, role, domain).map((entries) => ({ ...value, entries }));
    case 'call':
      if (role !== '' && value.steps[0]?.how === 'get') return otherMembers(value, domain);
      return [...datesNear(value), ...callsNear(value, domain)];
    default:
      return [];
  }
}

function callsNear(call: Call, domain: Domain): Call[] {
  const { steps } = call;
  const near = steps.flatMap((step, index) => {
    if (step.isHistory) return [steps.toSpliced(index, 1), steps.toSpliced(index, 0, step)];
    const others = [...domain.withOneMoreArgument(call, step), ...(domain.literals.walksKeys ? nested(step) : [])];
    return others.map((other) => steps.with(index, other));
  });
  return [...near.map((other) => ({ ...call, steps: other })), ...domain.afterAnotherMethod(call)];
}

/** Where an argument is a table of tables: the step with each table one level deeper. */
function nested(step: CallStep): CallStep[] {
  const entries = step.args.flatMap((arg) => (arg.kind === 'map' ? arg.entries : []));
  const [key] = entries.find(([, value]) => value.kind === 'map') ?? [];
  if (!key) return [];
  const deeper = (arg: Value): Value => (arg.kind === 'map' ? { ...arg, entries: [[key, arg]] } : arg);
  return [{ ...step, args: step.args.map(deeper) }];
}

/** For a member of an enum that is an object, as Python's are. */
function otherMembers(member: Call, domain: Domain): Call[] {
  const prefix = `${member.name}.`;
  const names = domain.literals.constants.filter((name) => name.startsWith(prefix));
  return names.map((name) => ({ ...member, steps: [{ how: 'get', name: name.slice(prefix.length), args: [] }] }));
}

function numbersNear({ value, type }: NumberValue, role: string, domain: Domain, others: readonly Place[]): number[] {
  const around = (number: number): number[] => [number, number - 1, number + 1];
  const siblings = others.flatMap((other) => (other.value.kind === 'number' ? [other.value.value] : []));
  const literals = domain.literals.numbers;
  const steps = [0, value + 1, value - 1, -value, value * 2, 1];
  const leaps = [value * 10, value * 100, value * 1000, -1, 2, 3, 7, Math.trunc(value / 2), 5, value + 5];
  const fractions = [value + 0.5, value / 3, value + 0.005];
  const near = [
    ...steps,
    ...literals.slice(0, 8).flatMap(around),
    ...siblings.flatMap(around),
    ...leaps,
    ...fractions,
    ...literals.slice(8, 24).flatMap(around),
    ...literals.slice(0, 4).flatMap((literal) => [-literal, literal * 2, value + literal, literal - 0.5]),
  ];
  const allowsFractions = domain.allowsFractions(role);
  const seen = domain.seen(role).flatMap((other) => (other.kind === 'number' ? [Math.abs(other.value)] : []));
  const largest = Math.min(Math.max(LARGEST, Math.abs(value) * 2, ...seen), Number.MAX_SAFE_INTEGER);
  const limits = domain.literals.changedNumbers.slice(0, 8).flatMap(around);
  const fits = (number: number): boolean =>
    (Math.abs(number) <= largest || limits.includes(number)) &&
    (Number.isInteger(number) || (allowsFractions && type !== 'bigint')) &&
    (number >= 0 || type !== 'unsigned');
  return unique(near.filter(fits));
}

function listsNear({ type, items }: ListValue, role: string, domain: Domain): (readonly Value[])[] {
  if (type === 'tuple') return [];
  const cycled = (length: number): Value[] =>
    Array.from({ length }, (_, index) => items[index % items.length] as Value);
  const limits = domain.literals.numbers.filter((number) => Number.isInteger(number) && number > 1 && number <= 100);
  const lengths = items.length === 0 ? [] : [items.length * 2, ...limits.slice(0, 3).flatMap((one) => [one, one + 1])];
  return [
    [],
    items.slice(0, 1),
    items.slice(1),
    items.slice(0, -1),
    items.toReversed(),
    ...lengths.filter((length) => length <= 101).map(cycled),
    ...domain
      .seen(`${role}[]`)
      .slice(0, 6)
      .map((item) => [...items, item]),
  ];
}

function mapsNear(map: MapValue, role: string, domain: Domain): MapValue['entries'][] {
  const { entries } = map;
  const keys = new Set(entries.map(([key]) => keyText(key)));
  const missing = domain
    .seen(role)
    .flatMap((other) => (other.kind === 'map' ? other.entries : []))
    .filter(([key]) => !keys.has(keyText(key)));
  const required = entries.filter(([key]) => !domain.mayLack(role, map, key));
  return [
    required,
    ...entries.flatMap((entry, index) => (required.includes(entry) ? [] : [entries.toSpliced(index, 1)])).slice(0, 10),
    ...missing.slice(0, 10).map((entry) => [...entries, entry]),
    ...(domain.literals.walksKeys ? withOneMore(entries, domain) : []),
  ];
}

/** For a map whose keys are data: the last value once more, under a new key or one that the source names. */
function withOneMore(entries: MapValue['entries'], { literals }: Domain): MapValue['entries'][] {
  const [key, value] = entries.at(-1) ?? [];
  if (key?.kind !== 'string' || !value) return [];
  const named = [...literals.changedStrings.slice(0, 4), ...literals.strings.slice(0, 4)];
  const unused = unique([`${key.value}2`, ...named]).filter((name) => entries.every(([one]) => keyText(one) !== name));
  return unused.map((name) => [...entries, [{ ...key, value: name }, value]]);
}

function pick<T>(items: readonly T[], random: () => number): T | undefined {
  return items[Math.floor(random() * items.length)];
}
