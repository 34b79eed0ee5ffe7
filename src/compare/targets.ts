import { reachable } from '../syntax/kit/walk.ts';
import { groupBy, remember, unique } from '../system/collections.ts';
import { type Change, type Definition, definitionsIn, names } from './change.ts';
import type { NearbyRegion } from './reach.ts';
import { someOfEachKind } from './seeds.ts';
import { sizeOf } from './shrink.ts';
import type { Signatures } from './signatures.ts';
import { declarationsOf, shortName, type SourceFile } from './source.ts';
import type { Invented } from './uncalled.ts';
import { type Call, idOf, type Recorded, targetOf } from './values.ts';

const MOST_TARGETS = 30;
const MOST_RECORDED = 160;
const MOST_WIDENED = 120;
/** The distance of a function that was seen to enter the change, by a way that no name shows. */
const INDIRECT = 3;

/** A function or method that is called on both versions. */
export interface Target {
  readonly name: string;
  /** Its own declaration, or else that of its class or factory. */
  readonly definition: Definition;
  readonly distance: number;
  /** Those of the tests' calls that both versions can take, the smallest first. */
  readonly recorded: readonly Call[];
  /** Those of them that came nearest to the change. Empty where those of other targets came nearer. */
  readonly nearest: readonly Call[];
  /** The same with types and options that only the source names. */
  readonly widened: readonly Call[];
  /** No test calls it, and code that does call it changed too: the two may have agreed on something new. */
  readonly changedWithCaller: boolean;
  /** Its arguments are guesses, so a difference may be on an input that it never gets. */
  readonly isGuessed: boolean;
}

interface Known {
  readonly change: Change;
  /** Every file of the later version whose calls were recorded. */
  readonly sources: readonly SourceFile[];
  readonly signatures: Signatures;
  readonly regions: readonly NearbyRegion[];
}

/** The functions that tests called and that may behave differently, the nearest to the change first. */
export function targetsOf(
  all: readonly (Recorded | Invented)[],
  { change, sources, signatures, regions }: Known,
): Target[] {
  const isNearest = nearestOf(all, regions);
  const groups = groupBy(all, ({ call }) => idOf({ file: call.file, name: targetOf(call) }));
  const edited = new Map<Definition['declaration'], boolean>();
  const targets = [...groups.values()].flatMap((group): Target[] => {
    const { call } = group[0] as Recorded;
    const definition =
      definitionOf(call, change) ?? (group.some(entersChange) ? ownDefinition(call, sources) : undefined);
    if (!definition || definition.source.privateNames.includes(call.steps.at(-1)?.name ?? '')) return [];
    const areCallersEdited = remember(edited, definition.declaration, () => hasEditedCaller(definition, change));
    const fitting = group
      .map((one) => ({ ...one, call: signatures.withoutNewArguments(one.call) }))
      .filter((one) => signatures.fits(one.call, areCallersEdited));
    const seeds = sample(fitting);
    const withDefaults = seeds.flatMap((one) => signatures.withDefault(one.call).map((call) => ({ ...one, call })));
    const calls = seeds.map((one) => one.call);
    return [
      {
        name: targetOf(call),
        definition,
        distance: change.distances.get(definition.declaration) ?? INDIRECT,
        recorded: sample([...withDefaults, ...seeds]).map((one) => one.call),
        nearest: seeds.filter(isNearest).map((one) => one.call),
        widened: distinct(signatures.widen(calls, areCallersEdited)).slice(0, MOST_WIDENED),
        isGuessed: group.some((one) => 'isSure' in one && !one.isSure),
        changedWithCaller: !group.some(({ isDirect }) => isDirect) && areCallersEdited,
      },
    ];
  });
  const byDistance = targets.sort((a, b) => a.distance - b.distance || a.name.localeCompare(b.name, 'en'));
  const kept = unique([...byDistance.filter(({ nearest }) => nearest.length > 0), ...byDistance]).slice(
    0,
    MOST_TARGETS,
  );
  return byDistance.filter((target) => kept.includes(target));
}

function entersChange({ marks = [] }: Recorded): boolean {
  return marks.length > 0;
}

/** Picks the calls that entered a changed statement. Where none did, it picks those that entered a changed function. */
function nearestOf(all: readonly Recorded[], regions: readonly NearbyRegion[]): (one: Recorded) => boolean {
  const changed = new Set(regions.flatMap(({ side, isChanged, mark }) => (side === 'after' && isChanged ? mark : [])));
  const entersStatement = ({ marks = [] }: Recorded): boolean => marks.some((mark) => changed.has(mark));
  return all.some(entersStatement) ? entersStatement : entersChange;
}

/** Distinct calls of every kind, in an order that does not depend on which test ran first. */
function sample(calls: readonly Recorded[]): Recorded[] {
  const bySize = [...groupBy(calls, ({ call }) => JSON.stringify(call))]
    .map(([text, same]) => {
      const first = same[0] as Recorded;
      return { ...first, text, size: sizeOf(first.call), marks: same.flatMap(({ marks }) => marks ?? []) };
    })
    .sort((a, b) => a.size - b.size || (a.text < b.text ? -1 : 1));
  return someOfEachKind(bySize, MOST_RECORDED);
}

function distinct(calls: readonly Call[]): Call[] {
  return [...new Map(calls.map((call) => [JSON.stringify(call), call])).values()];
}

function definitionOf(call: Call, { after, edited, distances }: Change): Definition | undefined {
  const source = after.find(({ file }) => file === call.file);
  const root = source?.roots.find(({ name }) => name === call.name);
  if (!source || !root) return undefined;
  const affected = declarationsOf(source, root).filter((declaration) => distances.has(declaration));
  const member = call.steps.at(-1)?.name;
  const own = affected.find(({ name }) => shortName(name) === member);
  // The method may be inherited, or belong to an object that the root gave.
  const elsewhere = edited.find(({ declaration: { name } }) => name.includes('.') && shortName(name) === member);
  if (!own && elsewhere) return elsewhere;
  const declaration = own ?? affected[0];
  return declaration && { source, declaration };
}

function ownDefinition({ file, name }: Call, sources: readonly SourceFile[]): Definition | undefined {
  const source = sources.find((one) => one.file === file);
  const root = source?.roots.find((one) => one.name === name);
  const [declaration] = source && root ? declarationsOf(source, root) : [];
  return source && declaration && { source, declaration };
}

/** All that uses a definition, at any remove, and the definition itself. */
export function withUsers(definition: Definition, change: Change): Definition[] {
  const all = definitionsIn(change.after).filter(({ declaration }) => change.distances.has(declaration));
  return [...reachable([definition], (used) => all.filter((user) => names(user, used)))];
}

function hasEditedCaller(definition: Definition, change: Change): boolean {
  const isEditedCaller = ({ declaration }: Definition): boolean =>
    declaration !== definition.declaration && declaration.kind !== 'wiring' && change.distances.get(declaration) === 0;
  return withUsers(definition, change).some(isEditedCaller);
}
