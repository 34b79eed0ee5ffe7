import type { Tree } from '../git/tree.ts';
import { runnerCrashed, WHOLE_TREE } from '../runners/failures.ts';
import type { Listing, Project, UnitResult } from '../runners/types.ts';
import { remember } from '../system/collections.ts';
import { TddError } from '../system/errors.ts';
import type { Cache, Shelf } from './cache.ts';
import type { Lane } from './lane.ts';
import type { Lanes } from './lanes.ts';
import { hasFailure, type Query, type UnitOutcome } from './outcomes.ts';
import { looksLikeTest } from './paths.ts';
import { type Carried, carry, changesBetween, listingHolds, names } from './selection.ts';

/** What the suites of one replay share. */
export interface SuiteContext {
  readonly cache: Cache;
  readonly lanes: Lanes;
  readonly full: boolean;
  readonly timeoutSeconds: number;
  /** Source files whose coverage every run records, so that later trees can be selected by function. */
  readonly watched: Set<string>;
  readonly stats: { ran: number; reused: number };
  projects(tree: Tree): Promise<Project[]>;
}

interface Stored {
  result: UnitResult;
  /** The files, of those that it used, whose coverage was asked for. */
  covered: string[];
}

const NO_TESTS: Listing = { units: [], harness: [], serial: false, trace: WHOLE_TREE };

/** One project's tests, on any tree: reuses the results that hold, and runs the rest. */
export class Suite {
  readonly project: Project;
  private readonly key: string;
  private readonly context: SuiteContext;
  /** A unit never runs in two checkouts at once: it may hold a port, and one result often serves both. */
  private readonly running = new Map<string, Promise<unknown>>();
  /** `OID PATH` of each module that some run loaded without failing. */
  private readonly loadable = new Set<string>();
  private readonly outcomes = new WeakMap<UnitResult, UnitOutcome>();

  constructor(project: Project, key: string, context: SuiteContext) {
    this.project = project;
    this.key = key;
    this.context = context;
  }

  async listing(tree: Tree): Promise<Listing> {
    const listing =
      (await this.knownListing(tree)) ??
      (await this.context.lanes.use(async (lane) => (await this.knownListing(tree)) ?? this.list(lane, tree)));
    if (listing.serial) this.context.lanes.serialise();
    return listing;
  }

  /** The latest listing and results, of whatever tree. */
  latestListing(): Listing | undefined {
    return this.context.cache.shelf<Listing>(this.key).items[0]?.value;
  }

  latestResult(unit: string): UnitResult | undefined {
    return this.shelf(unit).items[0]?.value.result;
  }

  distrust(unit: string): void {
    this.shelf(unit).distrust();
  }

  async results(tree: Tree, units: readonly string[], query: Query): Promise<UnitOutcome[]> {
    const covering = [...(query.covering ?? [])];
    const found = new Map<string, Carried>();
    const ranHere = new Set<string>();
    const due = async (): Promise<string[]> => {
      for (const unit of query.fresh ? [] : units) {
        const carried = found.get(unit) ?? (await this.reuse(unit, tree, covering, query));
        if (carried) found.set(unit, carried);
      }
      if (query.bail && [...ranHere].some((unit) => hasFailure((found.get(unit) as Carried).result))) return [];
      const missing = units.filter((unit) => !found.has(unit));
      return missing.length > 0 ? missing : this.doubtful(tree, found, ranHere.size > 0);
    };

    for (let wanted = await due(); wanted.length > 0; wanted = await due()) {
      const busy = wanted.flatMap((unit) => this.running.get(unit) ?? []);
      if (busy.length === wanted.length) await Promise.allSettled(busy);
      else {
        await this.context.lanes.use(async (lane) => {
          // Other trees have run while this one waited for a lane.
          const free = (await due()).filter((unit) => !this.running.has(unit));
          for (const result of await this.run(lane, tree, free, covering, query)) {
            found.set(result.unit, { result, narrowed: [] });
            ranHere.add(result.unit);
          }
        });
      }
    }
    this.context.stats.reused += found.size - ranHere.size;
    return units
      .flatMap((unit) => found.get(unit)?.result ?? [])
      .map((result) => remember(this.outcomes, result, () => ({ ...result, project: this.project })));
  }

  /**
   * A change inside a function can still stop its module from loading, so results are carried over it only once some
   * run has loaded the new version. The quickest unit goes first; if that does not settle it, all go.
   */
  private doubtful(tree: Tree, found: ReadonlyMap<string, Carried>, tried: boolean): string[] {
    const doubted = [...found.values()]
      .filter(({ narrowed }) => narrowed.some((file) => !this.loadable.has(`${tree.entry(file)?.oid} ${file}`)))
      .sort((a, b) => a.result.milliseconds - b.result.milliseconds);
    const unloadable = tried && [...found.values()].some(({ result }) => result.files.some(({ failure }) => failure));
    return doubted.slice(0, unloadable ? undefined : 1).map(({ result }) => result.unit);
  }

  private async reuse(unit: string, tree: Tree, covering: string[], query: Query): Promise<Carried | undefined> {
    for (const shelf of query.bail ? [this.shelf(unit, true), this.shelf(unit)] : [this.shelf(unit)]) {
      const exactFirst = shelf.items.toSorted((a, b) => Number(b.treeId === tree.id) - Number(a.treeId === tree.id));
      for (const item of exactFirst) {
        const { result, covered } = item.value;
        if (covering.some((file) => names(result.trace, file) && !covered.includes(file))) continue;
        const earlier = item.treeId === tree.id ? tree : await this.context.cache.treeOf(item);
        if (!earlier || (this.context.full && changesBetween(earlier, tree).length > 0)) continue;
        // A tree that a probe made in another process may hold a blob that is gone.
        const carried = await carry(result, this.project, earlier, tree).catch(() => undefined);
        if (!carried) continue;
        shelf.promote(item);
        this.noteLoadable(result, earlier);
        return carried;
      }
    }
    return undefined;
  }

  private async run(lane: Lane, tree: Tree, units: string[], covering: string[], query: Query): Promise<UnitResult[]> {
    if (units.length === 0) return [];
    const { watched, timeoutSeconds, stats } = this.context;
    const cover = new Set(query.bail ? [] : [...watched, ...covering].filter((file) => tree.has(file)));
    const request = { units, cover, bail: query.bail ?? false, timeoutSeconds: query.timeoutSeconds ?? timeoutSeconds };
    const work = this.context.projects(tree).then(async (projects) => {
      const results = await lane.run(tree, projects, this.project, request);
      const lost = units.filter((unit) => !results.some((result) => result.unit === unit));
      if (lost.length > 0 && !(query.bail && results.some(hasFailure))) {
        throw runnerCrashed(this.project, `It gave no result for ${lost.join(', ')}.`);
      }
      for (const result of query.fresh ? [] : results) {
        const covered = [...cover].filter((file) => names(result.trace, file));
        this.shelf(result.unit, query.bail).add(tree, { result, covered }, !timedOut(result));
        this.noteLoadable(result, tree);
      }
      stats.ran += results.length;
      return results;
    });
    for (const unit of units) this.running.set(unit, work);
    return work.finally(() => units.forEach((unit) => this.running.delete(unit)));
  }

  private noteLoadable({ files, coverage }: UnitResult, tree: Tree): void {
    if (files.some(({ failure }) => failure)) return;
    for (const file of Object.keys(coverage ?? {})) this.loadable.add(`${tree.entry(file)?.oid} ${file}`);
  }

  private async knownListing(tree: Tree): Promise<Listing | undefined> {
    const shelf = this.context.cache.shelf<Listing>(this.key);
    for (const item of shelf.items) {
      const earlier = await this.context.cache.treeOf(item);
      if (!earlier || (this.context.full && item.treeId !== tree.id)) continue;
      if (!listingHolds(item.value, this.project, earlier, tree)) continue;
      shelf.promote(item);
      return item.value;
    }
    return undefined;
  }

  private async list(lane: Lane, tree: Tree): Promise<Listing> {
    const listing = await lane.list(tree, await this.context.projects(tree), this.project).catch((error: unknown) => {
      // Before its first test, a project's runner often cannot start: its config names a folder that is not there.
      if (error instanceof TddError && !tree.paths(this.project.dir).some(looksLikeTest)) return NO_TESTS;
      throw error;
    });
    this.context.cache.shelf<Listing>(this.key).add(tree, listing);
    return listing;
  }

  /** A run that stopped at its first failure is no whole result, so those are kept apart. */
  private shelf(unit: string, bail = false): Shelf<Stored> {
    return this.context.cache.shelf(this.key, unit, bail ? 'bail' : '');
  }
}

/** A busy machine causes timeouts, so they are not remembered. */
function timedOut({ files }: UnitResult): boolean {
  return files.some((file) => [file, ...file.tests].some(({ failure }) => failure?.kind === 'timeout'));
}
