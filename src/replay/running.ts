import type { Tree } from '../git/tree.ts';
import { hasFailure } from '../runners/results.ts';
import type { Trace, UnitResult } from '../runners/result-types.ts';
import type { Project } from '../runners/types.ts';
import { changesBetween } from './changes.ts';
import { connectionsSoFar } from './connections.ts';
import { effectOf } from './selection.ts';

const PORT_TAKEN = /EADDRINUSE|AddrInUse|address already in use/i;

interface Run {
  readonly units: readonly string[];
  readonly tree: Tree;
  readonly ended: Promise<unknown>;
  /** The units that other checkouts ran at the same time. */
  readonly company: Set<string>;
}

/**
 * The runs of one project that are under way. A unit waits for its own run in another checkout, since the two may want
 * the same port or database, and one result often serves both. It need not wait once it has been seen to use no network.
 */
export class Running {
  private readonly project: Project;
  private readonly roomFor: () => number;
  private readonly connections: () => number | undefined;
  private readonly runs = new Set<Run>();
  /** The latest trace of each unit that has run without any connection being made. */
  private readonly offline = new Map<string, Trace>();
  private hasCollided = false;

  /** `roomFor` says how many units may run at once before a second run of one would only slow the others. */
  constructor(project: Project, roomFor: () => number, connections = connectionsSoFar) {
    this.project = project;
    this.roomFor = roomFor;
    this.connections = connections;
  }

  /** The runs that a unit must wait for before it runs on this tree. */
  inTheWayOf(unit: string, tree: Tree): Promise<unknown>[] {
    if (this.hasCollided) return [...this.runs].map(({ ended }) => ended);
    const own = this.runsOf([unit]);
    const trace = this.offline.get(unit);
    const hasRoom = [...this.runs].reduce((sum, { units }) => sum + units.length, 0) < this.roomFor();
    const cannotServe = (run: Run): boolean =>
      trace !== undefined &&
      changesBetween(run.tree, tree).some((change) => effectOf(change, trace, this.project, run.tree, tree) !== 'none');
    return hasRoom && own.every(cannotServe) ? [] : own.map(({ ended }) => ended);
  }

  /** Does `work` once none of these units is running, or at once where they are known not to meet each other. */
  async whenFree<T>(units: readonly string[], tree: Tree, work: () => Promise<T>): Promise<T> {
    const keepApart = this.hasCollided || this.roomFor() === 0 || !units.every((unit) => this.offline.has(unit));
    while (keepApart && this.runsOf(units).length > 0)
      await Promise.allSettled(this.runsOf(units).map(({ ended }) => ended));
    return this.occupy(units, tree, work);
  }

  /**
   * Runs units, and has `keep` store their results before anyone who waits goes on. A failure that a run in another
   * checkout may have caused is left out, and from then on one checkout runs at a time.
   */
  run(
    units: readonly string[],
    tree: Tree,
    work: () => Promise<UnitResult[]>,
    keep: (result: UnitResult) => void,
  ): Promise<UnitResult[]> {
    return this.occupy(units, tree, async (company) => {
      const before = this.connections();
      const results = await work();
      const wasOffline = before !== undefined && before === this.connections();
      return results.filter((result) => {
        const metItself = company.has(result.unit) && !wasOffline;
        const lostItsPort = (): boolean => company.size > 0 && PORT_TAKEN.test(JSON.stringify(result.files));
        if (hasFailure(result) && (metItself || lostItsPort())) {
          this.hasCollided = true;
          return false;
        }
        // A test that failed may have stopped before it came to use the network.
        if (wasOffline && !hasFailure(result)) this.offline.set(result.unit, result.trace);
        keep(result);
        return true;
      });
    });
  }

  private occupy<T>(units: readonly string[], tree: Tree, work: (company: Run['company']) => Promise<T>): Promise<T> {
    const company = new Set([...this.runs].flatMap((other) => other.units));
    for (const other of this.runs) for (const unit of units) other.company.add(unit);
    const ended: Promise<T> = work(company).finally(() => this.runs.delete(run));
    const run: Run = { units, tree, ended, company };
    this.runs.add(run);
    return ended;
  }

  private runsOf(units: readonly string[]): Run[] {
    return [...this.runs].filter((run) => units.some((unit) => run.units.includes(unit)));
  }
}
