import { CALLS, countFor } from './budget.ts';
import { goDeeper } from './deeper.ts';
import type { Domain } from './domain.ts';
import type { NearbyRegion } from './reach.ts';
import { sizeOf, smallerCalls } from './shrink.ts';
import type { Signatures } from './signatures.ts';
import { steadyAmong } from './steadiness.ts';
import type { Target } from './targets.ts';
import type { Trial, Trials } from './trials.ts';
import type { Call, NoAnswer } from './values.ts';
import { vary } from './vary.ts';
import type { Disagreement } from './wording.ts';

/** A target whose tests come nearest to the change gets so many times the calls of another. */
const WEIGHT_OF_NEAREST = 8;
const SHRINKING_ROUNDS = 3;
const SHRINKING_CALLS = 400;

export interface Search {
  readonly trials: Trials;
  readonly domain: Domain;
  readonly signatures: Signatures;
  readonly regions: readonly NearbyRegion[];
}

export type Obstacle = NoAnswer['why'] | 'signature' | 'contract' | 'crash' | 'guess' | 'double';

/** What came of the calls to one target. `answered` are those to which both versions gave an answer that counts. */
export type Result =
  | { readonly kind: 'agreed'; readonly answered: readonly Trial[] }
  | Differs
  | { readonly kind: 'blocked'; readonly obstacle: Obstacle };

interface Differs {
  readonly kind: 'differs';
  readonly answered: readonly Trial[];
  readonly found: Disagreement;
}

export async function searchForDifferences(targets: readonly Target[], search: Search): Promise<Map<Target, Result>> {
  const total = targets.reduce((sum, target) => sum + weightOf(target), 0);
  const trials = await search.trials.round(targets, (target) => {
    const count = countFor(target.recorded, weightOf(target) / total);
    const widened = target.widened.slice(0, count / 4);
    const seeds = [...target.recorded, ...widened];
    return [...seeds, ...vary(halfFrom(target.nearest, seeds), search.domain, count - widened.length)];
  });
  await goDeeper(trials, search, (target, own) => resultOf(target, own, search).kind === 'differs');
  const results = new Map([...trials].map(([target, own]) => [target, resultOf(target, own, search)]));
  // Guesses that agree say little beside one that does not.
  if ([...results.values()].some((result) => result.kind === 'blocked' && result.obstacle === 'guess')) {
    for (const target of targets) if (target.isGuessed) results.set(target, blocked('guess'));
  }
  await confirmAndShrink(results, search);
  return results;
}

function weightOf({ distance, recorded, nearest }: Target): number {
  return recorded.length === 0 ? 0 : (nearest.length > 0 ? WEIGHT_OF_NEAREST : 1) / (1 + distance);
}

/** The calls, after as many repeats of the `favoured` as make those half of the list. */
function halfFrom(favoured: readonly Call[], calls: readonly Call[]): Call[] {
  const missing = favoured.length === 0 ? 0 : Math.max(0, calls.length - 2 * favoured.length);
  return [...Array.from({ length: missing }, (_, at) => favoured[at % favoured.length] as Call), ...calls];
}

function blocked(obstacle: Obstacle): Result {
  return { kind: 'blocked', obstacle };
}

function resultOf(target: Target, trials: readonly Trial[], { signatures }: Search): Result {
  const [first] = trials;
  const met = (obstacle: Obstacle): boolean => trials.some(({ outcome }) => outcome === obstacle);
  if (!first) return blocked('signature');
  const found = smallestDisagreement(steadyAmong(trials));
  if (!found && met('unsteady')) return blocked('unsteady');
  if (trials.some(({ call, isAwaitedByOne }) => isAwaitedByOne && signatures.changesAsync(call))) {
    return blocked('signature');
  }

  const answered = trials.filter(({ outcome }) => outcome === 'same' || typeof outcome === 'object');
  if (!found) {
    if (met('io')) return blocked('io');
    if (met('double')) return blocked('double');
    return answered.length > 0 ? { kind: 'agreed', answered } : blocked(first.outcome as Obstacle);
  }
  if (target.isGuessed) return blocked('guess');
  if (target.changedWithCaller) return blocked('contract');
  // The earlier version fails the tests' own calls, since those were rewritten for parameters with a new meaning.
  const failsTests = trials.slice(0, target.recorded.length).some(({ outcome }) => outcome !== 'same');
  if (failsTests && signatures.mayHaveNewMeaning(found.call)) return blocked('signature');
  return { kind: 'differs', answered, found };
}

/** A difference counts once a new run has shown the very same answers. That run also tries smaller inputs. */
async function confirmAndShrink(results: Map<Target, Result>, { trials, domain }: Search): Promise<void> {
  let open = new Map([...results].filter((entry): entry is [Target, Differs] => entry[1].kind === 'differs'));
  for (let round = 0; round < SHRINKING_ROUNDS && open.size > 0; round++) {
    const count = Math.min(SHRINKING_CALLS, CALLS / open.size);
    const tried = await trials.round([...open.keys()], (target) => {
      const { call } = (open.get(target) as Differs).found;
      const smaller = smallerCalls(call, domain, count);
      return round === 0 || smaller.length > 0 ? [call, ...smaller] : [];
    });
    const shrunk = new Map<Target, Differs>();
    for (const [target, known] of open) {
      const own = tried.get(target) ?? [];
      const repeats = own.length === 0 || JSON.stringify(own[0]?.outcome) === JSON.stringify(known.found);
      const steady = steadyAmong(own);
      const isSteady = repeats && steady[0] === own[0];
      const result = { ...known, found: smallestDisagreement(steady) ?? known.found };
      results.set(target, isSteady ? result : blocked(own[0]?.outcome === 'slow' ? 'slow' : 'unsteady'));
      if (isSteady && sizeOf(result.found.call) < sizeOf(known.found.call)) shrunk.set(target, result);
    }
    open = shrunk;
  }
}

function smallestDisagreement(trials: readonly Trial[]): Disagreement | undefined {
  const found = trials.flatMap(({ outcome }) => (typeof outcome === 'object' ? [outcome] : []));
  // Where the later version disagrees with itself, its other answers need not repeat.
  const unsteady = found.filter(({ after }) => after.kind === 'none');
  return (unsteady.length > 0 ? unsteady : found)
    .map((one) => ({ one, size: sizeOf(one.call) }))
    .sort((a, b) => a.size - b.size)[0]?.one;
}
