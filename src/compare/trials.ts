import { remember } from '../system/collections.ts';
import { agreementOf, type Relevance } from './agreement.ts';
import type { Replies } from './runs.ts';
import type { Target } from './targets.ts';
import type { Answer, Call, Job, NoAnswer, Reply } from './values.ts';
import type { Disagreement } from './wording.ts';

/** So many of a target's calls are made twice, to see that it agrees with itself. */
const REPEATED = 40;

export type Ask = (job: Omit<Job, 'moved'>) => Promise<[before: Replies, after: Replies]>;

/** One call, put to both versions. */
export interface Trial {
  readonly call: Call;
  /** The regions that it entered in each version. */
  readonly marks: { readonly before: readonly number[]; readonly after: readonly number[] };
  readonly outcome: 'same' | Disagreement | NoAnswer['why'] | 'crash' | 'double';
  /** One version gave a promise, and the other a plain value. */
  readonly isAwaitedByOne: boolean;
}

/** Puts calls to both versions, a round at a time. */
export class Trials {
  private readonly ask: Ask;
  private readonly relevance: Relevance;
  /** For each target: the errors that each version has thrown so far. */
  private readonly refusals = new Map<Target, Record<'before' | 'after', Set<string>>>();
  /** The targets whose earlier version has disagreed with itself. */
  private readonly wasUnsteady = new Set<Target>();

  constructor(ask: Ask, relevance: Relevance) {
    this.ask = ask;
    this.relevance = relevance;
  }

  /** Targets take turns, so that a run which uses up its time has served them all. */
  async round(
    targets: readonly Target[],
    callsFor: (target: Target) => readonly Call[],
  ): Promise<Map<Target, Trial[]>> {
    const queue = targets
      .flatMap((target) => callsFor(target).map((call, turn) => ({ target, call, turn })))
      .sort((a, b) => a.turn - b.turn);
    const trials = new Map(targets.map((target): [Target, Trial[]] => [target, []]));
    if (queue.length === 0) return trials;
    const repeated = queue.filter(({ turn }) => turn < REPEATED).length;
    const [before, after] = await this.ask({ calls: queue.map(({ call }) => call), repeated });
    queue.forEach(({ target }, index) => {
      this.refusalsOf(target).before.add(refusalIn(before[index]?.answer));
      this.refusalsOf(target).after.add(refusalIn(after[index]?.answer));
      if (isUnsteady(before[index])) this.wasUnsteady.add(target);
    });
    queue.forEach(({ target, call }, index) => {
      const outcome = this.outcomeOf(target, call, before[index], after[index]);
      const marks = { before: before[index]?.marks ?? [], after: after[index]?.marks ?? [] };
      trials.get(target)?.push({ call, outcome, marks, isAwaitedByOne: isAwaitedByOne(before[index], after[index]) });
    });
    return trials;
  }

  private outcomeOf(target: Target, call: Call, earlier?: Reply, later?: Reply): Trial['outcome'] {
    if (earlier?.answer.kind === 'gave' && later && isUnsteady(later) && !this.wasUnsteady.has(target)) {
      return { call, before: earlier.answer, after: later.answer, in: 'outcome' };
    }
    const obstacles = [earlier, later].flatMap((reply) => (reply?.answer.kind === 'none' ? [reply.answer.why] : []));
    if (obstacles[0]) return obstacles.find((why) => why === 'unsteady' || why === 'io') ?? obstacles[0];
    if (!earlier || !later) return 'slow';
    const [before, after] = [earlier.answer, later.answer];
    const agreement = agreementOf(call, before, after, this.relevance);
    if (agreement.kind === 'void') return 'crash';
    if (agreement.kind === 'double') return 'double';
    if (agreement.kind === 'same' || this.areReorderedGuards(target, before, after)) return 'same';
    return { call, before, after, in: agreement.in };
  }

  /** An input with two faults may be refused for either. Both versions must give both reasons, on some input. */
  private areReorderedGuards(target: Target, before: Answer, after: Answer): boolean {
    const [earlier, later] = [refusalIn(before), refusalIn(after)];
    const known = this.refusalsOf(target);
    const areTwoReasons = earlier !== '' && later !== '' && earlier !== later;
    return areTwoReasons && known.after.has(earlier) && known.before.has(later);
  }

  private refusalsOf(target: Target): Record<'before' | 'after', Set<string>> {
    return remember(this.refusals, target, () => ({ before: new Set<string>(), after: new Set<string>() }));
  }
}

function isUnsteady(reply: Reply | undefined): boolean {
  return reply?.answer.kind === 'none' && reply.answer.why === 'unsteady';
}

function isAwaitedByOne(earlier?: Reply, later?: Reply): boolean {
  const [before, after] = [earlier?.answer, later?.answer];
  return before?.kind === 'gave' && after?.kind === 'gave' && before.isAwaited !== after.isAwaited;
}

/** A deliberate error, without the numbers in its message. Empty for any other answer. */
function refusalIn(answer: Answer | undefined): string {
  if (answer?.kind !== 'threw' || !answer.isDeliberate) return '';
  return `${answer.type}: ${answer.message.replaceAll(/-?\d+/g, '')}`;
}
