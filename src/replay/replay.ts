import os from 'node:os';
import type { Policy } from '../config/schema.ts';
import { fetchedContent } from '../git/fetched.ts';
import type { Repository } from '../git/repository.ts';
import type { Tree } from '../git/tree.ts';
import { runnerNamed } from '../runners/index.ts';
import type { TestName } from '../runners/result-types.ts';
import type { RunRequest, Unit } from '../runners/session-types.ts';
import type { Project, Workspace } from '../runners/types.ts';
import { atExit } from '../system/cleanup.ts';
import { remember, unique } from '../system/collections.ts';
import { digest } from '../system/digest.ts';
import { version } from '../system/package.ts';
import type { Command } from '../system/process.ts';
import { removeAbandoned } from '../system/scratch.ts';
import { affectedFiles } from './affected.ts';
import type { BuiltListing } from './built.ts';
import { Cache, type CacheEntry } from './cache.ts';
import type { Executed } from './commands.ts';
import type { SuiteContext } from './context.ts';
import { readCopies } from './copies.ts';
import { inheritedBy } from './environment.ts';
import { type HostOptions, type OpenedHost, openHost } from './host.ts';
import { secretsRedactor } from './redact.ts';
import { WorkerPool } from './pool.ts';
import { unlessTestless } from './listing.ts';
import { Hangs } from './hangs.ts';
import { gather, type Outcomes, type Query, type UnitOutcome } from './outcomes.ts';
import { type Needs, OutputUse, usesOutput } from './output-use.ts';
import { projectsOf } from './projects.ts';
import { Suite } from './suite.ts';
import { Workplace, type WorkplaceSetup } from './workplace.ts';

export interface ReplayOptions extends HostOptions {
  /** Reuse a result only for the very same tree. */
  full: boolean;
  jobs: number | undefined;
}

/** The replay engine: the outcomes of the tests on any tree. Ask for many trees at once, and close it when done. */
export class Replay {
  /** Units that were run, and results that were reused. */
  readonly stats = { ran: 0, reused: 0 };
  readonly hangs = new Hangs();
  /** Why the tests run with no sandbox, where they do. */
  readonly unconfined: string | undefined;
  private readonly opened: OpenedHost;
  private readonly setup: WorkplaceSetup;
  private readonly context: SuiteContext;
  private readonly key: string;
  /** An interrupted audit keeps what it has learnt. */
  private readonly withdraw = atExit(() => this.save());
  private readonly suites = new Map<string, Promise<Suite>>();
  private readonly detected = new WeakMap<Tree, Promise<Project[]>>();

  private constructor(setup: WorkplaceSetup, options: ReplayOptions, fetched: readonly string[], opened: OpenedHost) {
    const { repository, policy, copies } = setup;
    this.setup = setup;
    this.opened = opened;
    this.unconfined = opened.unconfined;
    this.key = digest(
      version,
      import.meta.env.BUILD_ID,
      inheritedBy(setup.host.env),
      fetched,
      opened.unconfined,
      opened.foreignBranch,
      policy.sandbox,
      policy.prepare,
      policy.app,
      copies,
    );
    this.context = {
      cache: new Cache(options.cacheDir, repository.objects),
      workers: new WorkerPool(setup, options.jobs ?? Math.min(os.availableParallelism(), 4)),
      full: options.full,
      checkoutsAreSealed: opened.unconfined === undefined && Object.values(policy.sandbox).flat().length === 0,
      timeoutSeconds: policy.timeouts.run,
      watched: new Set(),
      stats: this.stats,
      projects: (tree) => this.projects(tree),
    };
  }

  static async open(repository: Repository, policy: Policy, options: ReplayOptions): Promise<Replay> {
    removeAbandoned();
    const [opened, empty, copies] = await Promise.all([
      openHost(repository, policy, options),
      repository.treeOf(null),
      readCopies(repository, policy.copy),
    ]);
    const fetched = fetchedContent(repository, await repository.treeOf(options.head));
    const redact = await secretsRedactor(repository, policy, copies);
    const setup = {
      repository,
      policy,
      host: opened.host,
      empty,
      copies,
      redact,
      head: options.head,
      full: options.full,
      outputUse: new OutputUse(),
    };
    return new Replay(setup, options, fetched, opened);
  }

  /** Whether tests get this environment variable. */
  hasVariable(name: string): boolean {
    return name in this.setup.host.env;
  }

  get full(): boolean {
    return this.context.full;
  }

  get repository(): Repository {
    return this.setup.repository;
  }

  /** Whether the policy's `copy` list lends this file to every checkout. */
  copies(file: string): boolean {
    return this.setup.copies.some(([copied]) => copied === file);
  }

  /** Names the source files that differ among the trees to come. Runs record their coverage, which narrows selection. */
  watch(files: Iterable<string>): void {
    for (const file of files) this.context.watched.add(file);
  }

  projects(tree: Tree): Promise<Project[]> {
    return remember(this.detected, tree, () => projectsOf(tree, this.setup.policy));
  }

  /** What each project's runner collects. No test runs. */
  listings(tree: Tree): Promise<(BuiltListing & { project: Project })[]> {
    return this.eachSuite(tree, async (suite) => [{ ...(await suite.listing(tree)), project: suite.project }]);
  }

  /** Has a spare checkout install and build for a tree that will be asked for. */
  async warmUp(tree: Tree): Promise<void> {
    if (this.context.workers.jobs > 1) await this.listings(tree);
  }

  async outcomes(tree: Tree, query: Query = {}): Promise<Outcomes> {
    const files = query.files && new Set(query.files);
    if (files?.size === 0) return gather(tree, []);
    const covering = [...(query.covering ?? [])];
    const isAsked = (own: readonly string[]): boolean =>
      !files || own.length === 0 || own.some((file) => files.has(file));
    const hung = this.hangs.on(tree).filter((unit) => isAsked(unit.files.map(({ file }) => file)));
    const hungFiles = new Set(gather(tree, hung).files.keys());
    const wanted = (unit: Unit): boolean => isAsked(unit.files) && !unit.files.some((file) => hungFiles.has(file));
    return gather(tree, [...(await this.results(tree, wanted, { ...query, covering })), ...hung]);
  }

  /** The policy's limit for one run. */
  get timeoutSeconds(): number {
    return this.context.timeoutSeconds;
  }

  /** See `Session.screen`. The answer may be shorter than `texts`, and is empty where the runner has no such way. */
  async screen(
    tree: Tree,
    { project, unit }: UnitOutcome,
    file: string,
    texts: string[],
  ): Promise<(TestName | null)[]> {
    return (await this.suite(project)).screen(tree, { unit, file, texts });
  }

  /** Runs one share of the units, for the cache. `index` counts from 1. */
  async fillShard(tree: Tree, index: number, count: number): Promise<void> {
    await this.results(tree, ({ id }) => Number.parseInt(digest(id).slice(0, 8), 16) % count === index - 1, {});
  }

  /** The test files that the change from `earlier` to `later` is likely to affect. */
  affected(earlier: Tree, later: Tree): Promise<string[]> {
    return this.eachSuite(later, (suite) =>
      affectedFiles(suite, earlier, later, (paths) =>
        this.context.workers.use(async (worker) =>
          worker.related({ tree: later, projects: await this.projects(later), project: suite.project }, paths),
        ),
      ),
    );
  }

  /**
   * Runs a command in a checkout of `tree`, with its dependencies and the tests' environment.
   * It runs at the root, or as the runner's own command of `owner`.
   */
  async execute(tree: Tree, command: Command, owner?: Project): Promise<Executed> {
    const projects = await this.projects(tree);
    const entry = await this.cacheEntry<Executed>([tree], command, owner);
    const known = entry.items.find(({ treeId }) => treeId === tree.id);
    if (known) return known.value;
    const executed = await this.context.workers.use((worker) => worker.place.execute(tree, projects, command, owner));
    entry.add(tree, executed, !executed.timedOut && !executed.missing);
    return executed;
  }

  /**
   * Runs units of a probe, and lets `read` take the files that they wrote. Nothing is listed or cached.
   * `like` are runs that used all that it will. The tree is built anew unless they used no output that may differ.
   */
  async collect<T>(
    tree: Tree,
    project: Project,
    { units, timeoutSeconds, like }: Pick<RunRequest, 'units' | 'timeoutSeconds'> & { like?: readonly UnitOutcome[] },
    read: (workspace: Workspace) => T,
  ): Promise<T> {
    const projects = await this.projects(tree);
    const request = { units, timeoutSeconds, cover: new Set<string>(), bail: false };
    this.stats.ran += units.length;
    const needs: Needs = (outputs) => like?.some(({ trace }) => usesOutput(trace, outputs)) ?? true;
    const job = { tree, projects, project };
    return this.context.workers.use((worker) => worker.collect(job, request, needs, read), tree);
  }

  /** The text, without the secrets that the policy lends to the tests. */
  redact(text: string): string {
    return this.setup.redact(text);
  }

  /** Lends a checkout of `tree`, with its dependencies, for as long as `use` takes. */
  async inCheckout<T>(tree: Tree, use: (workspace: Workspace) => Promise<T>): Promise<T> {
    const projects = await this.projects(tree);
    return this.context.workers.use((worker) => worker.place.lend(tree, projects, use));
  }

  /** A checkout that the engine does not use. Close it when done. */
  openWorkplace(): Workplace {
    return new Workplace(this.setup);
  }

  /** A place in the cache for anything that follows from running these trees as they run now. */
  async cacheEntry<T>(trees: readonly Tree[], ...about: unknown[]): Promise<CacheEntry<T>> {
    const projects = (await Promise.all(trees.map((tree) => this.projects(tree)))).flat();
    const keys = await Promise.all(projects.map(async (project) => (await this.suite(project)).key));
    return this.context.cache.entry<T>(digest(this.key, unique(keys), about));
  }

  /** Keeps a flaky unit's results out of the cache, so that the next audit runs it anew. */
  async distrust({ project, unit }: UnitOutcome): Promise<void> {
    (await this.suite(project)).distrust(unit);
  }

  /** Writes what has been learnt so far to the cache. */
  save(): void {
    this.context.cache.save();
  }

  async close(): Promise<void> {
    await this.context.workers.close();
    this.withdraw();
    this.save();
    this.opened.close();
  }

  private results(tree: Tree, wanted: (unit: Unit) => boolean, query: Query): Promise<UnitOutcome[]> {
    const ask = async (suite: Suite): Promise<UnitOutcome[]> => {
      const units = (await suite.listing(tree)).units.filter(wanted).map(({ id }) => id);
      // A command that cannot list its tests finds out only by running that there are none.
      const results = suite.results(tree, units, query);
      return suite.project.runner === 'command' ? unlessTestless(results, suite.project, tree, []) : results;
    };
    return this.context.workers.hold(tree, () => this.eachSuite(tree, ask));
  }

  private async eachSuite<T>(tree: Tree, ask: (suite: Suite) => Promise<T[]>): Promise<T[]> {
    const projects = await this.projects(tree);
    return (await Promise.all(projects.map(async (project) => ask(await this.suite(project))))).flat();
  }

  private suite(project: Project): Promise<Suite> {
    const make = async (): Promise<Suite> => new Suite(project, await this.keyOf(project), this.context);
    return remember(this.suites, JSON.stringify(project), make);
  }

  private async keyOf(project: Project): Promise<string> {
    return digest(this.key, project, await runnerNamed(project.runner).fingerprint(project, this.setup.host));
  }
}
