import pLimit, { type LimitFunction } from 'p-limit';
import { TddError } from '../system/errors.ts';
import { Lane, type LaneSetup } from './lane.ts';

/** Up to `jobs` lanes. One is made only when all others are busy. */
export class Lanes {
  private readonly setup: LaneSetup;
  private readonly limit: LimitFunction;
  private readonly all: Lane[] = [];
  private readonly idle: Lane[] = [];
  private readonly busy = new Set<Promise<unknown>>();
  private closed = false;

  constructor(setup: LaneSetup, jobs: number) {
    this.setup = setup;
    this.limit = pLimit(jobs);
  }

  get jobs(): number {
    return this.limit.concurrency;
  }

  use<T>(work: (lane: Lane) => Promise<T>): Promise<T> {
    return this.limit(async () => {
      if (this.closed) throw new TddError('The replay was stopped.', 'Run the command again.');
      const lane = this.idle.pop() ?? this.addLane();
      const working = work(lane);
      this.busy.add(working);
      try {
        return await working;
      } finally {
        this.busy.delete(working);
        this.idle.push(lane);
      }
    });
  }

  /** From now on, one thing at a time: a project's tests share something, such as a port or a database. */
  serialise(): void {
    this.limit.concurrency = 1;
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.allSettled(this.busy);
    await Promise.all(this.all.map((lane) => lane.close()));
  }

  private addLane(): Lane {
    const lane = new Lane(this.setup);
    this.all.push(lane);
    return lane;
  }
}
