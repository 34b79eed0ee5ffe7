import { isDeepStrictEqual } from 'node:util';
import type { Tree } from '../git/tree.ts';
import { manifestOf } from '../runners/manifests.ts';
import { hasFailure, statusesOf } from '../runners/results.ts';
import type { Trace, UnitResult } from '../runners/result-types.ts';
import type { Project } from '../runners/types.ts';
import { changesBetween } from './changes.ts';
import { connectionsSoFar } from './connections.ts';
import { effectOf } from './selection.ts';

const PORT_TAKEN = /EADDRINUSE|AddrInUse|address already in use/i;

/** What decides whether runs in two checkouts may overlap. */
export interface Limits {
  /** How many units may run at once before a second run of one would only slow the others. */
  room(): number;
  /** Tests can reach nothing outside their checkout but the network. */
  readonly areSealed: boolean;
  /** See `Listing.takesTurns`. */
  takesTurns(): boolean;
}

type Work = (units: readonly string[]) => Promise<UnitResult[]>;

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
  private readonly limits: Limits;
  private readonly connections: () => number | undefined;
  private readonly runs = new Set<Run>();
  /** The latest trace of each unit that has run without any connection being made. */
  private readonly offline = new Map<string, Trace>();
  /** Two runs were seen to get in each other's way. */
  private hasCollided = false;
  /** How many checkouts are waiting to run a failed unit by itself. */
  private retrying = 0;

  constructor(project: Project, limits: Limits, connections = connectionsSoFar) {
    this.project = project;
    this.limits = limits;
    this.connections = connections;
  }

  /** The runs that a unit must wait for before it runs on this tree. */
  inTheWayOf(unit: string, tree: Tree): Promise<unknown>[] {
    if (this.oneAtATime) return [...this.runs].map(({ ended }) => ended);
    const own = this.runsOf([unit]);
    const trace = this.offline.get(unit);
    const busy = [...this.runs].reduce((sum, { units }) => sum + units.length, 0);
    const hasRoom = this.limits.areSealed && busy < this.limits.room();
    // A change to a manifest often turns out to be harmless, so that run's result is worth waiting for.
    const cannotServe = (run: Run): boolean =>
      trace !== undefined &&
      changesBetween(run.tree, tree).some(
        (change) => !manifestOf(change.path) && effectOf(change, trace, this.project, run.tree, tree) !== 'none',
      );
    return hasRoom && own.every(cannotServe) ? [] : own.map(({ ended }) => ended);
  }

  /** Does `work` once none of these units is running, or at once where they are known not to meet each other. */
  async whenFree<T>(units: readonly string[], tree: Tree, work: () => Promise<T>): Promise<T> {
    const keepApart = !this.limits.areSealed || !units.every((unit) => this.offline.has(unit));
    const inTheWay = (): Run[] => (this.oneAtATime ? [...this.runs] : keepApart ? this.runsOf(units) : []);
    while (inTheWay().length > 0) await Promise.allSettled(inTheWay().map(({ ended }) => ended));
    return this.occupy(units, tree, work);
  }

  /**
   * Runs units, and has `keep` store their results before anyone who waits goes on. A unit runs again by itself where
   * a run in another checkout may have made it fail. If it then gives another result, one checkout runs at a time.
   */
  async run(
    units: readonly string[],
    tree: Tree,
    work: Work,
    keep: (result: UnitResult) => void,
  ): Promise<UnitResult[]> {
    const doubted: UnitResult[] = [];
    const trusted = await this.occupy(units, tree, async (company) => {
      const before = this.connections();
      const results = await work(units);
      const wasOffline = before !== undefined && before === this.connections();
      doubted.push(...results.filter((result) => this.mayHaveCollided(result, company, wasOffline)));
      const others = results.filter((result) => !doubted.includes(result));
      for (const result of others) {
        // A test that failed may have stopped before it came to use the network.
        if (wasOffline && !hasFailure(result)) this.offline.set(result.unit, result.trace);
        keep(result);
      }
      return others;
    });
    if (doubted.length === 0) return trusted;

    const again = doubted.map(({ unit }) => unit);
    this.retrying++;
    const alone = await this.whenFree(again, tree, async () => {
      const results = await work(again);
      results.forEach(keep);
      return results;
    }).finally(() => this.retrying--);
    this.hasCollided ||= !isDeepStrictEqual(alone.map(statusesOf), doubted.map(statusesOf));
    return [...trusted, ...alone];
  }

  private get oneAtATime(): boolean {
    return this.hasCollided || this.retrying > 0;
  }

  private mayHaveCollided(result: UnitResult, company: Run['company'], wasOffline: boolean): boolean {
    if (!hasFailure(result) || company.size === 0) return false;
    const isKnownOffline = this.limits.areSealed && wasOffline;
    const metRival = company.has(result.unit) || this.limits.takesTurns();
    return (metRival && !isKnownOffline) || PORT_TAKEN.test(JSON.stringify(result.files));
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
