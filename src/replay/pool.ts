import { setTimeout } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Tree } from '../git/tree.ts';
import { remember } from '../system/collections.ts';
import { TddError } from '../system/errors.ts';
import { needSameSetUp } from './set-up.ts';
import { Worker } from './worker.ts';
import type { WorkplaceSetup } from './workplace.ts';

/** How many of those who wait may be served out of turn, to spare a build or a runner's start. */
const LOOK_AHEAD = 32;
/** A probe often asks for its next tree just after the last. A worker waits so long for that, before it is set up anew. */
const PATIENCE_MILLISECONDS = 40;

interface Loan {
  worker: Worker;
  end(): void;
}

interface Request {
  tree: Tree | undefined;
  lend(loan: Loan): void;
  refuse(error: unknown): void;
}

/** Keeps one worker for a tree, and has the work on that tree take turns in it. */
interface Hold {
  users: number;
  queue: LimitFunction;
  loan?: Loan | undefined;
}

/** Up to `jobs` worker checkouts. One is made only when all others are busy. */
export class WorkerPool {
  private readonly setup: WorkplaceSetup;
  private readonly loans: LimitFunction;
  /** How many workers may work at once. After `serialise` that is one, although more may still be on loan. */
  private readonly turns: LimitFunction;
  private readonly all: Worker[] = [];
  private idle: Worker[] = [];
  private readonly waiting: Request[] = [];
  private readonly lentFor = new Map<Worker, Tree | undefined>();
  private readonly busy = new Set<Promise<unknown>>();
  private readonly holds = new Map<string, Hold>();
  /** Whether any tree has had a build. Unknown until one is laid. */
  private builds: boolean | undefined;
  private closed = false;

  constructor(setup: WorkplaceSetup, jobs: number) {
    this.setup = setup;
    this.loans = pLimit(jobs);
    this.turns = pLimit(jobs);
  }

  get jobs(): number {
    return this.loans.concurrency;
  }

  /** Work that names its tree goes to the worker that holds that tree, if there is one. */
  async use<T>(work: (worker: Worker) => Promise<T>, tree?: Tree): Promise<T> {
    const hold = tree && this.builds !== false && this.holds.get(tree.id);
    if (!hold) {
      const { worker, end } = await this.borrow(tree);
      return this.takeTurn(worker, work).finally(end);
    }
    const inHeldWorker = async (): Promise<T> => {
      hold.loan ??= await this.borrow(tree);
      return this.takeTurn(hold.loan.worker, work).finally(() => this.builds || endLoan(hold));
    };
    return this.hold(tree, () => hold.queue(inHeldWorker));
  }

  /** Where trees need a build, keeps one worker for all that `work` does on `tree`, so that it is built once. */
  async hold<T>(tree: Tree, work: () => Promise<T>): Promise<T> {
    const hold = remember(this.holds, tree.id, () => ({ users: 0, queue: pLimit(1) }));
    hold.users++;
    try {
      return await work();
    } finally {
      if (--hold.users === 0) {
        this.holds.delete(tree.id);
        endLoan(hold);
      }
    }
  }

  /** From now on, one thing at a time: a project's tests share something, such as a port or a database. */
  serialise(): void {
    this.loans.concurrency = 1;
    this.turns.concurrency = 1;
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.allSettled(this.busy);
    await Promise.all(this.all.map((worker) => worker.place.close()));
  }

  private borrow(tree: Tree | undefined): Promise<Loan> {
    return new Promise((lend, refuse) => {
      this.waiting.push({ tree, lend, refuse });
      void this.loans(() => this.lendOne());
    });
  }

  /** Lends a worker to one of those who wait, and resolves when it is back. */
  private async lendOne(): Promise<void> {
    if (this.idle.length > 0 && this.firstServed() < 0) await setTimeout(PATIENCE_MILLISECONDS);
    const [{ tree, lend, refuse }] = this.waiting.splice(this.nextInLine(), 1) as [Request];
    try {
      this.refuseIfClosed();
      const worker = this.idle.findLast((one) => this.serves(one, tree)) ?? this.idle.at(-1) ?? this.addWorker();
      this.idle = this.idle.filter((other) => other !== worker);
      this.lentFor.set(worker, tree);
      await new Promise<void>((end) => lend({ worker, end }));
      this.lentFor.delete(worker);
      this.idle.push(worker);
    } catch (error) {
      refuse(error);
    }
  }

  /** A tree that an idle worker serves goes first. One that a busy worker will serve is left for that one. */
  private nextInLine(): number {
    const served = this.firstServed();
    if (served >= 0) return served;
    const unserved = this.nextTrees().findIndex((tree) => !this.all.some((worker) => this.serves(worker, tree)));
    return Math.max(unserved, 0);
  }

  private firstServed(): number {
    return this.nextTrees().findIndex((tree) => this.idle.some((worker) => this.serves(worker, tree)));
  }

  private nextTrees(): (Tree | undefined)[] {
    return this.waiting.slice(0, LOOK_AHEAD).map(({ tree }) => tree);
  }

  /** Whether a worker can take a tree as it is: with its packages, its warm runners and its last build. */
  private serves(worker: Worker, tree: Tree | undefined): boolean {
    if (tree === undefined) return true;
    const lentFor = this.lentFor.get(worker);
    const { builds, checkout } = worker.place;
    if (!needSameSetUp(lentFor ?? checkout.tree, tree)) return false;
    return !this.builds || builds.serves(tree, this.setup.outputUse.ofSuite(), lentFor);
  }

  private takeTurn<T>(worker: Worker, work: (worker: Worker) => Promise<T>): Promise<T> {
    return this.turns(async () => {
      this.refuseIfClosed();
      const working = work(worker);
      this.busy.add(working);
      try {
        return await working;
      } finally {
        this.busy.delete(working);
        this.builds ||= worker.place.hasBuilt;
      }
    });
  }

  private refuseIfClosed(): void {
    if (this.closed) throw new TddError('The replay was stopped.', 'Run the command again.');
  }

  private addWorker(): Worker {
    const worker = new Worker(this.setup);
    this.all.push(worker);
    return worker;
  }
}

function endLoan(hold: Hold): void {
  hold.loan?.end();
  hold.loan = undefined;
}
