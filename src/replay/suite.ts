import type { Tree } from '../git/tree.ts';
import { runnerCrashed } from '../runners/failures.ts';
import { hasFailure } from '../runners/results.ts';
import type { TestName, Trace, UnitResult } from '../runners/result-types.ts';
import type { Listing, RunRequest, ScreenRequest } from '../runners/session-types.ts';
import type { Project } from '../runners/types.ts';
import { remember } from '../system/collections.ts';
import { digest } from '../system/digest.ts';
import { behindBuild, type BuiltListing } from './built.ts';
import type { CacheEntry } from './cache.ts';
import type { SuiteContext } from './context.ts';
import { mayBeTheMachine } from './outages.ts';
import { listTests } from './listing.ts';
import { KnownResults } from './known-results.ts';
import { type Query, type UnitOutcome } from './outcomes.ts';
import { Running } from './running.ts';
import type { Carried } from './selection.ts';
import { Sharing } from './sharing.ts';
import { withStableNames } from './stable-names.ts';
import type { Worker } from './worker.ts';
import type { Job } from './workplace.ts';

/** With fewer units than this to run, starting a runner in another checkout costs more than it saves. */
const UNITS_PER_WORKER = 12;

/** One project's tests, on any tree: reuses the results that hold, and runs the rest. */
export class Suite {
  readonly project: Project;
  readonly key: string;
  private readonly context: SuiteContext;
  private readonly running: Running;
  private readonly known: KnownResults;
  private readonly sharing: Sharing;
  private readonly listings = new WeakMap<Tree, Promise<BuiltListing>>();
  private readonly outcomes = new WeakMap<UnitResult, UnitOutcome>();

  /** That of the last tree whose results were asked for. */
  private latest: Listing | undefined;

  constructor(project: Project, key: string, context: SuiteContext) {
    this.project = project;
    this.key = key;
    this.context = context;
    this.known = new KnownResults(project, key, context);
    this.sharing = new Sharing(this.known);
    this.running = new Running(project, {
      areSealed: context.checkoutsAreSealed,
      room: () => (this.latest?.oneCore ? Infinity : context.workers.jobs),
      takesTurns: () => this.latest?.takesTurns ?? false,
    });
  }

  listing(tree: Tree): Promise<BuiltListing> {
    return remember(this.listings, tree, () => listTests(this.context, this.key, this.project, tree));
  }

  /** The stored listings, of any tree, the latest first. */
  pastListings(): BuiltListing[] {
    return this.context.cache.entry<BuiltListing>(this.key).items.map(({ value }) => value);
  }

  /** What each stored run of a unit depended on, the latest first, and the tree that it ran on. */
  pastRuns(unit: string): { trace: Trace; tree: () => Promise<Tree | undefined> }[] {
    const built = this.pastListings()[0]?.built ?? {};
    return this.known.of(unit).items.map((item) => ({
      trace: behindBuild(item.value.result.trace, built),
      tree: () => this.context.cache.treeOf(item),
    }));
  }

  distrust(unit: string): void {
    this.known.of(unit).distrust();
    this.wholeRuns().distrust();
  }

  async results(tree: Tree, units: readonly string[], query: Query): Promise<UnitOutcome[]> {
    const listing = await this.listing(tree);
    this.latest = listing;
    const needsOwnRun = query.whole && listing.sharesProcess && listing.units.length > 1 && units.length > 0;
    const results = needsOwnRun
      ? (await this.runTogether(tree, listing, query)).filter(({ unit }) => units.includes(unit))
      : await this.runApart(tree, listing, units, query);
    if (query.whole && listing.hasUntested) results.push(...(await this.buildUntested(tree, results, query)));
    return results.map((result) =>
      remember(this.outcomes, result, () => ({
        ...result,
        trace: behindBuild(result.trace, listing.built),
        project: this.project,
      })),
    );
  }

  /** The project's own run. Any unit may have affected any other, so its results hold for this tree alone. */
  private async runTogether(tree: Tree, listing: Listing, query: Query): Promise<UnitResult[]> {
    const { workers, stats, timeoutSeconds } = this.context;
    const entry = this.wholeRuns();
    const known = (): UnitResult[] | undefined => {
      const item = query.fresh ? undefined : entry.items.find(({ treeId }) => treeId === tree.id);
      if (item) stats.reused += item.value.length;
      return item?.value;
    };
    const units = listing.units.map(({ id }) => id);
    const request = {
      units,
      cover: new Set<string>(),
      bail: false,
      whole: true,
      timeoutSeconds: query.timeoutSeconds ?? timeoutSeconds,
    };
    const runIn = async (worker: Worker): Promise<UnitResult[]> => {
      const results = await this.runIn(worker, tree, request);
      if (!query.fresh) entry.add(tree, results, !results.some(mayBeTheMachine));
      return results;
    };
    return (
      known() ?? workers.use((worker) => this.running.whenFree(units, tree, async () => known() ?? runIn(worker)), tree)
    );
  }

  /** What else fails the project's own command: code that no test needs, and that does not compile. */
  private async buildUntested(tree: Tree, tested: readonly UnitResult[], query: Query): Promise<UnitResult[]> {
    const { cache, workers } = this.context;
    const entry = cache.entry<UnitResult>(this.key, 'untested');
    let result = query.fresh ? undefined : entry.items.find(({ treeId }) => treeId === tree.id)?.value;
    if (!result) {
      const job = await this.jobFor(tree);
      result = await workers.use((worker) => worker.buildUntested(job), tree);
      entry.add(tree, result);
    }
    const reported = new Set(tested.flatMap(({ files }) => files.flatMap(({ failure }) => failure?.file ?? [])));
    const files = result.files.filter(({ failure }) => !reported.has(failure?.file ?? ''));
    return files.length > 0 ? [{ ...result, files }] : [];
  }

  /** Each unit by itself, unless an earlier result holds. */
  private async runApart(
    tree: Tree,
    { built, oneCore }: BuiltListing,
    units: readonly string[],
    query: Query,
  ): Promise<UnitResult[]> {
    const found = new Map<string, Carried>();
    const ranHere = new Set<string>();
    const due = async (): Promise<string[]> => {
      for (const unit of query.fresh ? [] : units) {
        const carried = found.get(unit) ?? (await this.known.holding(unit, tree, built, query));
        if (carried) found.set(unit, carried);
      }
      if (query.bail && [...ranHere].some((unit) => hasFailure((found.get(unit) as Carried).result))) return [];
      const missing = units.filter((unit) => !found.has(unit));
      return missing.length > 0
        ? missing
        : this.known.loadCheck.unitsToRun(tree, [...found.values()], ranHere.size > 0);
    };

    const runShare = async (worker: Worker, share: number): Promise<void> => {
      // Other trees have run while this one waited for a worker.
      const free = (await due()).filter((unit) => this.running.inTheWayOf(unit, tree).length === 0);
      for (const result of await this.run(worker, tree, free.slice(0, share), query)) {
        found.set(result.unit, { result, narrowed: [] });
        ranHere.add(result.unit);
      }
    };

    for (let wanted = await due(); wanted.length > 0; wanted = await due()) {
      const busy = wanted.map((unit) => this.running.inTheWayOf(unit, tree)).filter((runs) => runs.length > 0);
      if (busy.length === wanted.length) await Promise.any(busy.flat()).catch(() => {});
      else {
        const most = oneCore && !query.bail ? this.context.workers.jobs : 1;
        // Every other tree waits for the head, so the other checkouts are free, and will start their runners anyway.
        const least = query.alone ? 1 : UNITS_PER_WORKER;
        const shares = Math.min(most, Math.ceil((wanted.length - busy.length) / least));
        const share = shares > 1 ? Math.ceil(wanted.length / shares) : Infinity;
        await Promise.all(
          Array.from({ length: shares }, () => this.context.workers.use((worker) => runShare(worker, share), tree)),
        );
      }
    }
    this.context.stats.reused += found.size - ranHere.size;
    return units.flatMap((unit) => found.get(unit)?.result ?? []);
  }

  async screen(tree: Tree, request: ScreenRequest): Promise<(TestName | null)[]> {
    const { cache, workers } = this.context;
    const entry = cache.entry<(TestName | null)[]>(this.key, tree.id, digest(request));
    if (entry.items[0]) return entry.items[0].value;
    const job = await this.jobFor(tree);
    const killers = await workers.use((worker) =>
      this.running.whenFree([request.unit], tree, () => worker.screen(job, request)),
    );
    entry.add(tree, killers);
    return killers;
  }

  private async run(worker: Worker, tree: Tree, units: string[], query: Query): Promise<UnitResult[]> {
    if (units.length === 0) return [];
    const { watched, timeoutSeconds, full } = this.context;
    const cover = new Set(query.bail ? [] : [...watched, ...(query.covering ?? [])].filter((file) => tree.has(file)));
    const request = { cover, bail: query.bail ?? false, timeoutSeconds: query.timeoutSeconds ?? timeoutSeconds };
    const runSome = (some: string[], shared: boolean): Promise<UnitResult[]> =>
      this.runIn(worker, tree, { ...request, units: some, shared });
    const mayShare = !(full || query.alone || query.whole || query.fresh || query.bail);
    return this.running.run(
      units,
      tree,
      (some) => (mayShare ? this.sharing.run(some, tree, runSome) : runSome([...some], false)),
      (result) => query.fresh || this.known.keep(result, tree, worker.place.currentBuild, request),
    );
  }

  private async runIn(worker: Worker, tree: Tree, request: RunRequest): Promise<UnitResult[]> {
    const results = await worker.run(await this.jobFor(tree), request);
    const lost = request.units.filter((unit) => !results.some((result) => result.unit === unit));
    const stoppedEarly = request.bail && results.some(hasFailure);
    if (lost.length > 0 && !stoppedEarly) {
      throw runnerCrashed(this.project, `It gave no result for ${lost.join(', ')}.`);
    }
    this.context.stats.ran += results.length;
    return Promise.all(results.map((result) => withStableNames(result, tree)));
  }

  private async jobFor(tree: Tree): Promise<Job> {
    return { tree, projects: await this.context.projects(tree), project: this.project };
  }

  private wholeRuns(): CacheEntry<UnitResult[]> {
    return this.context.cache.entry(this.key, 'whole');
  }
}
