import { interleaved, unique } from '../system/collections.ts';
import { countFor } from './budget.ts';
import type { Domain } from './domain.ts';
import type { NearbyRegion } from './reach.ts';
import type { Target } from './targets.ts';
import type { Trial, Trials } from './trials.ts';
import type { Call } from './values.ts';
import { vary } from './vary.ts';

// A branch inside a branch takes two changes to reach, and so does the edge of a case that few calls fall in.
// So the calls that took a rare way through the changed code are varied in their turn.

const ROUNDS = 3;
/** Code that a smaller share of the calls entered has hardly been tried. */
const RARELY = 0.05;
const SEEDS_FOR = { changedCode: 6, otherCode: 1 };
const MOST_SEEDS = 16;

interface Tools {
  readonly trials: Trials;
  readonly domain: Domain;
  readonly regions: readonly NearbyRegion[];
}

/** Adds further rounds to `tried`, until a target `differs` in the changed code, or nothing is left that was hardly tried. */
export async function goDeeper(
  tried: ReadonlyMap<Target, Trial[]>,
  { trials, domain, regions }: Tools,
  differs: (target: Target, own: readonly Trial[]) => boolean,
): Promise<void> {
  const varied = new Set<Call>();
  const explored = new Set<NearbyRegion>();
  for (let round = 0; round < ROUNDS; round++) {
    const all = [...tried.values()].flat();
    // A disagreement far from the change is likely to be noise, which does not repeat.
    const isNearChange = (trial: Trial): boolean =>
      typeof trial.outcome === 'object' && regions.some((region) => enters(trial, region));
    if ([...tried].some(([target, own]) => own.some(isNearChange) && differs(target, own))) return;

    const visits = new Map(regions.map((region) => [region, all.filter((trial) => enters(trial, region))]));
    const rare = [...visits]
      .filter(([region, { length }]) => !explored.has(region) && length > 0 && length < RARELY * all.length)
      .sort(([a, ofA], [b, ofB]) => Number(b.isChanged) - Number(a.isChanged) || ofA.length - ofB.length);
    for (const [region] of rare) explored.add(region);
    const seeds = unique(rare.flatMap(([region, through]) => seedsFor(region, through)))
      .filter((call) => !varied.has(call))
      .slice(0, MOST_SEEDS);
    const isMissed = [...visits].some(
      ([{ side, isChanged }, { length }]) => side === 'after' && isChanged && length === 0,
    );

    // Each seed is varied by itself. The calls that opened any code at all are varied as one group.
    const groupsOf = (target: Target, own: readonly Trial[]): Call[][] => {
      const comesNear = round === 0 || own.some((trial) => regions.some((region) => enters(trial, region)));
      const opening = isMissed && comesNear ? pioneers(own).filter((call) => !target.recorded.includes(call)) : [];
      const alone = seeds.filter((seed) => own.some(({ call }) => call === seed)).map((seed) => [seed]);
      return [...alone, opening.filter((call) => !varied.has(call))].filter(({ length }) => length > 0);
    };
    const groups = new Map([...tried].map(([target, own]) => [target, groupsOf(target, own)]));
    const allGroups = [...groups.values()].flat();
    if (allGroups.length === 0) return;
    for (const call of allGroups.flat()) varied.add(call);

    const variations = (group: Call[]): Call[] => vary(group, domain, countFor(group, 1 / allGroups.length));
    const more = await trials.round([...groups.keys()], (target) =>
      interleaved(groups.get(target)?.map(variations) ?? []),
    );
    for (const [target, own] of more) tried.get(target)?.push(...own);
  }
}

function enters({ marks }: Trial, { side, mark }: NearbyRegion): boolean {
  return marks[side].includes(mark);
}

function seedsFor({ isChanged }: NearbyRegion, through: readonly Trial[]): Call[] {
  const agreed = through.filter(({ outcome }) => outcome === 'same');
  return agreed.slice(0, isChanged ? SEEDS_FOR.changedCode : SEEDS_FOR.otherCode).map(({ call }) => call);
}

/** The calls that were the first to enter some region of the later version, the latest first. */
function pioneers(trials: readonly Trial[]): Call[] {
  const entered = new Set<number>();
  const first = trials.filter(({ marks, outcome }) => {
    const known = entered.size;
    for (const mark of outcome === 'same' ? marks.after : []) entered.add(mark);
    return entered.size > known;
  });
  return first.map(({ call }) => call).reverse();
}
