import timers from 'node:timers';
import vm from 'node:vm';
import {
  type Answer,
  type Call,
  idOf,
  type Job,
  type NoAnswer,
  type Reply,
  targetOf,
  type Threw,
} from '../../values.ts';
import { Absent, Attempt, type Work } from './attempt.ts';
import { encodeOutput, fieldsOfError, isObject, Unencodable } from './encode.ts';
import { Isolation, World } from './isolation.ts';

/** A call that enters more regions than this is taken to be endless. */
const MOST_MARKS = 200_000;
/** This stops what marks cannot: a loop in a library, or a regular expression that backtracks. It allows for a busy machine. */
const CALL_MILLISECONDS = 1500;
/** For a promise that none of the call's own timers settles. */
const WAIT_MILLISECONDS = 50;
const JOB_CPU_MILLISECONDS = 2000;
/** A function that has been slow or has tried I/O so many times is not called again. */
const MOST_STOPS = 8;
const MOST_TIMERS = 1000;

const { setImmediate, setTimeout } = timers;

class Stopped extends Error {}
/** The call had little of the CPU, so the machine may have been busy. */
class StoppedByClock extends Stopped {}

/** Makes the calls of a job on the version that is loaded. */
export class Answerer {
  private readonly write: (line: Reply) => void;
  private readonly roots = new Map<string, unknown>();
  private marks = new Set<number>();
  private fuel = Infinity;

  constructor(write: (line: Reply) => void) {
    this.write = write;
  }

  mark(region: number): void {
    if (--this.fuel < 0) throw new Stopped();
    this.marks.add(region);
  }

  /** The regions that were entered since this was last called. */
  takeMarks(): number[] {
    const marks = [...this.marks];
    this.marks = new Set();
    return marks;
  }

  expose(file: string, roots: Record<string, unknown>): void {
    for (const [name, value] of Object.entries(roots)) this.roots.set(idOf({ file, name }), value);
  }

  /** Each module comes with the ways to load it, of which one may work. */
  async answer(json: string, modules: (() => unknown)[][]): Promise<void> {
    const job = JSON.parse(json) as Job;
    const isolation = new Isolation();
    const ignore = (): void => {};
    process.on('unhandledRejection', ignore);
    try {
      for (const ways of modules) await isolation.withoutNetwork(() => loadByAny(ways));
      isolation.dropStackTraces();
      await this.answerAll(job, isolation);
    } finally {
      await new Promise((resolve) => setImmediate(resolve));
      isolation.end();
      process.off('unhandledRejection', ignore);
    }
  }

  private async answerAll(job: Job, isolation: Isolation): Promise<void> {
    const stops = new Map<string, number>();
    const start = process.cpuUsage();
    for (const [index, call] of job.calls.entries()) {
      if (process.cpuUsage(start).user / 1000 > JOB_CPU_MILLISECONDS) return;
      const stopped = stops.get(targetOf(call)) ?? 0;
      if (stopped >= MOST_STOPS) continue;
      this.takeMarks();
      let answer = await this.attempt(call, job, isolation, new World(0));
      const marks = this.takeMarks();
      if (answer.kind !== 'none' && index < job.repeated) {
        const again = await this.attempt(call, job, isolation, new World(1));
        if (again.kind === 'none') answer = again;
        else if (steadyPart(again) !== steadyPart(answer)) answer = { kind: 'none', why: 'unsteady' };
      }
      if (answer.kind === 'none' && ['slow', 'io'].includes(answer.why)) stops.set(targetOf(call), stopped + 1);
      this.write({ index, answer, marks });
    }
  }

  private async attempt(call: Call, { moved }: Job, isolation: Isolation, world: World): Promise<Answer> {
    const none = (why: NoAnswer['why']): Answer => ({ kind: 'none', why });
    const attempt = new Attempt((id) => {
      if (!this.roots.has(moved[id] ?? id)) throw new Absent();
      return this.roots.get(moved[id] ?? id);
    });
    const bounded = <T>(run: () => T): T => isolation.within(world, () => withTimeLimit(run));
    this.fuel = MOST_MARKS;
    let answer: Answer;
    try {
      answer = await finish(attempt.run(call), world, bounded);
    } catch (error) {
      if (error instanceof Absent) answer = none('absent');
      else if (error instanceof StoppedByClock) answer = { kind: 'none', why: 'slow', isByClock: true };
      else if (error instanceof Stopped) answer = none('slow');
      else if (error instanceof Unencodable) answer = none('opaque');
      else if (!attempt.hasBegun) answer = none('setup');
      else
        answer = {
          kind: 'threw',
          ...describeError(error),
          isDeliberate: isolation.isDeliberate(error),
          receiver: attempt.receiverAfterError,
          asked: attempt.doubles.asked(),
        };
    }
    // The source may have caught the error that stopped it.
    const ranOut = this.fuel < 0;
    this.fuel = Infinity;
    if (world.didIo) return none('io');
    if (attempt.doubles.hasFailed) return none('setup');
    return ranOut ? none('slow') : answer;
  }
}

/** An error may note the time at which it was made. */
function steadyPart(answer: Answer): string {
  return JSON.stringify({ ...answer, fields: undefined });
}

async function loadByAny(ways: (() => unknown)[]): Promise<void> {
  for (const load of ways) {
    try {
      await load();
      return;
    } catch {
      // If no way works, calls to the module are answered as absent.
    }
  }
}

type Bounded = <T>(run: () => T) => T;

async function finish<T>(work: Work<T>, world: World, bounded: Bounded): Promise<T> {
  let next = bounded(() => work.next());
  while (!next.done) {
    const outcome = await settle(next.value, world, bounded);
    next = bounded(() => (outcome.status === 'fulfilled' ? work.next(outcome.value) : work.throw(outcome.reason)));
  }
  return next.value;
}

/** Runs the world's timers until the promise settles. With none left, it waits a little for anything else. */
async function settle(
  promise: Promise<unknown>,
  world: World,
  bounded: Bounded,
): Promise<PromiseSettledResult<unknown>> {
  const settled = Promise.allSettled([promise]).then(([outcome]) => outcome);
  const within = (wait: (resolve: () => void) => unknown): Promise<PromiseSettledResult<unknown> | void> =>
    Promise.race([settled, new Promise<void>(wait)]);
  for (let turn = 0; turn < MOST_TIMERS; turn++) {
    const outcome = await within((resolve) => setImmediate(() => resolve()));
    if (outcome) return outcome;
    const timer = world.nextTimer();
    if (!timer) break;
    bounded(timer);
  }
  const outcome = await within((resolve) => setTimeout(() => resolve(), WAIT_MILLISECONDS));
  if (!outcome) throw new StoppedByClock();
  return outcome;
}

const context = vm.createContext();
const script = new vm.Script('run()');

function withTimeLimit<T>(run: () => T): T {
  context['run'] = run;
  const start = process.cpuUsage();
  try {
    return script.runInContext(context, { timeout: CALL_MILLISECONDS, displayErrors: false }) as T;
  } catch (error) {
    const { code, message } = Object(error) as { code?: unknown; message?: unknown };
    if (message === 'Maximum call stack size exceeded') throw new Stopped();
    if (code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    const hadTheCpu = process.cpuUsage(start).user / 1000 > CALL_MILLISECONDS / 2;
    throw hadTheCpu ? new Stopped() : new StoppedByClock();
  }
}

function describeError(error: unknown): Pick<Threw, 'type' | 'message' | 'fields'> {
  if (!isObject(error)) return { type: '', message: String(error) };
  const { name, message } = error as { name?: unknown; message?: unknown };
  if (typeof message === 'string') return { type: String(name ?? ''), message, fields: fieldsOfError(error) };
  try {
    return { type: '', message: JSON.stringify(encodeOutput(error)) };
  } catch {
    return { type: '', message: '' };
  }
}
