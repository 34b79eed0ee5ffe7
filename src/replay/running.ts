import type { Tree } from '../git/tree.ts';
import { hasFailure } from '../runners/results.ts';
import type { Project, Trace, UnitResult } from '../runners/types.ts';
import { changesBetween } from './changes.ts';
import { connectionsSoFar } from './connections.ts';
import { effectOf } from './selection.ts';

const PORT_TAKEN = /EADDRINUSE|AddrInUse|address already in use/i;

interface Run {
  readonly units: readonly string[];
  readonly tree: Tree;
  readonly ended: Promise<unknown>;
  /** One of its units ran in another checkout at the same time. */
  hadCompany: boolean;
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
  private readonly collided = new Set<string>();

  /** `roomFor` says how many units may run at once before a second run of one would only slow the others. */
  constructor(project: Project, roomFor: () => number, connections = connectionsSoFar) {
    this.project = project;
    this.roomFor = roomFor;
    this.connections = connections;
  }

  /** The runs that a unit must wait for before it runs on this tree. */
  inTheWayOf(unit: string, tree: Tree): Promise<unknown>[] {
    const own = this.runsOf([unit]);
    const trace = this.collided.has(unit) ? undefined : this.offline.get(unit);
    const hasRoom = [...this.runs].reduce((sum, { units }) => sum + units.length, 0) < this.roomFor();
    const cannotServe = (run: Run): boolean =>
      trace !== undefined &&
      changesBetween(run.tree, tree).some((change) => effectOf(change, trace, this.project, run.tree, tree) !== 'none');
    return hasRoom && own.every(cannotServe) ? [] : own.map(({ ended }) => ended);
  }

  /** Does `work` once none of these units is running at all. */
  async whenFree<T>(units: readonly string[], tree: Tree, work: () => Promise<T>): Promise<T> {
    while (this.runsOf(units).length > 0) await Promise.allSettled(this.runsOf(units).map(({ ended }) => ended));
    return this.occupy(units, tree, work);
  }

  /**
   * Runs units, and has `keep` store their results before anyone who waits goes on. A failure that another run of the
   * same unit may have caused is left out, and that unit runs alone from then on.
   */
  run(
    units: readonly string[],
    tree: Tree,
    work: () => Promise<UnitResult[]>,
    keep: (result: UnitResult) => void,
  ): Promise<UnitResult[]> {
    return this.occupy(units, tree, async (hadCompany) => {
      const before = this.connections();
      const results = await work();
      const wasOffline = before !== undefined && before === this.connections();
      return results.filter((result) => {
        const mayHaveCollided = hasFailure(result) && (!wasOffline || PORT_TAKEN.test(JSON.stringify(result.files)));
        if (hadCompany() && mayHaveCollided) {
          this.collided.add(result.unit);
          return false;
        }
        // A test that failed may have stopped before it came to use the network.
        if (wasOffline && !hasFailure(result)) this.offline.set(result.unit, result.trace);
        keep(result);
        return true;
      });
    });
  }

  private occupy<T>(units: readonly string[], tree: Tree, work: (hadCompany: () => boolean) => Promise<T>): Promise<T> {
    const company = this.runsOf(units);
    for (const other of company) other.hadCompany = true;
    const ended: Promise<T> = work(() => run.hadCompany).finally(() => this.runs.delete(run));
    const run: Run = { units, tree, ended, hadCompany: company.length > 0 };
    this.runs.add(run);
    return ended;
  }

  private runsOf(units: readonly string[]): Run[] {
    return [...this.runs].filter((run) => units.some((unit) => run.units.includes(unit)));
  }
}
