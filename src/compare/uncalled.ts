import { contains } from '../syntax/spans.ts';
import type { Signature } from './adapter.ts';
import { type Change, type Definition, definitionsIn } from './change.ts';
import { guessArguments } from './guess.ts';
import { placesIn } from './places.ts';
import { ownerOf, shortName } from './source.ts';
import { type Call, type Recorded, type CallStep, targetOf } from './values.ts';

const MOST_FUNCTIONS = 8;
const MOST_OBJECTS = 20;
/** Far from the change, a guess is more likely to miss it than to try it. */
const FARTHEST = 2;

/** A call that no test made. Unless it is sure, the function may never be given such arguments. */
export interface Invented extends Recorded {
  readonly isSure: boolean;
}

/** Calls to the changed functions that no test calls, in the files that tests load. */
export function inventCalls(recorded: readonly Recorded[], change: Change, loaded: readonly string[]): Invented[] {
  const called = new Set(recorded.map(({ call }) => targetOf(call)));
  const distanceOf = ({ declaration }: Definition): number => change.distances.get(declaration) ?? Infinity;
  const near = definitionsIn(change.after)
    .filter((definition) => distanceOf(definition) <= FARTHEST)
    .sort((a, b) => distanceOf(a) - distanceOf(b));
  // A deleted method may have been an override, which leaves the inherited one in its place.
  const deletedMethods = change.outdated.filter(
    ({ declaration: { name } }) => name.includes('.') && !near.some(({ declaration }) => declaration.name === name),
  );
  const objects = recorded.flatMap(({ call }) => objectsIn(call));
  return [...deletedMethods, ...near]
    .filter((one) => isPublicFunction(one) && !called.has(one.declaration.name) && loaded.includes(one.source.file))
    .map((definition) => callsTo(definition, change, objects))
    .filter((calls) => calls.length > 0)
    .slice(0, MOST_FUNCTIONS)
    .flat();
}

function isPublicFunction({ source, declaration: { kind, name, exported } }: Definition): boolean {
  const own = shortName(name);
  return kind === 'function' && exported && !own.startsWith('_') && !source.privateNames.includes(own);
}

function callsTo({ source, declaration }: Definition, change: Change, objects: readonly Call[]): Invented[] {
  const { name, span, tokens } = declaration;
  const signature = source.signatures.find((one) => contains(span, one.span));
  if (!signature || signature.name === 'constructor' || signature.manner === 'set') return [];
  const earlier = change.outdated.find((one) => one.declaration.name === name)?.declaration.tokens ?? [];
  const { argumentLists, isSure } = guessArguments(signature, [...tokens, ...earlier]);
  const subjects: Call[] = name.includes('.')
    ? objects.filter((object) => object.name === ownerOf(name)).slice(0, MOST_OBJECTS)
    : [{ kind: 'call', file: source.file, name, steps: [] }];
  return subjects.flatMap((subject) =>
    argumentLists.map((args) => {
      const call = { ...subject, steps: [...subject.steps, { ...actionFor(name, signature), args }] };
      return { call, isDirect: false, isSure };
    }),
  );
}

function actionFor(name: string, { manner }: Signature): Omit<CallStep, 'args'> {
  if (!name.includes('.')) return { how: 'call' };
  return { how: manner === 'get' ? 'get' : 'method', name: shortName(name) };
}

/** The objects that a call builds with a constructor, each as it is after the methods that were called on it. */
function objectsIn(call: Call): Call[] {
  return placesIn(call).flatMap(({ value }) => {
    if (value.kind !== 'call') return [];
    const [first, ...rest] = value.steps;
    if (first?.how !== 'new' || rest.slice(0, -1).some((step) => !step.isHistory)) return [];
    return [{ ...value, steps: [first, ...rest.map((step) => ({ ...step, isHistory: true }))] }];
  });
}
