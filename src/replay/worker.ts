import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Policy } from '../config/schema.ts';
import type { Repository } from '../git/repository.ts';
import type { Entry, Tree } from '../git/tree.ts';
import { WHOLE_TREE } from '../runners/failures.ts';
import { runnerNamed } from '../runners/index.ts';
import { requireSuccess } from '../runners/launch.ts';
import { hasFailure } from '../runners/results.ts';
import type { TestName, Trace, UnitResult } from '../runners/result-types.ts';
import type { Listing, RunRequest, ScreenRequest, Session } from '../runners/session-types.ts';
import type { Host, Project, Workspace } from '../runners/types.ts';
import { withRoom } from '../system/disk.ts';
import { TddError } from '../system/errors.ts';
import type { Command } from '../system/process.ts';
import { createScratch, createShortScratch, type Scratch } from '../system/scratch.ts';
import { type Built, type BuiltListing, withOutdated, withRebuilt } from './built.ts';
import { Builds } from './builds.ts';
import { Checkout } from './checkout.ts';
import { describeCommand, type Executed, runCommand } from './commands.ts';
import { inTreeOffsets } from './converted-coverage.ts';
import { withCleanMessages } from './messages.ts';
import { keyOf, type Needs, NEEDS_ALL, NEEDS_NONE, type OutputUse, usesOutput } from './output-use.ts';
import type { Redactor } from './redact.ts';
import { Sessions } from './sessions.ts';
import { logged } from './step-log.ts';

export interface WorkerSetup {
  repository: Repository;
  policy: Policy;
  host: Host;
  empty: Tree;
  head: string | null;
  copies: readonly [string, Entry][];
  redact: Redactor;
  /** Every tree gets a build of its own. */
  full: boolean;
  outputUse: OutputUse;
}

/** So many files take a good part of a second to remove, and nobody need wait for that. */
const SLOW_TO_REMOVE = 5000;

/** One scratch checkout with its warm runners. It does one thing at a time. */
export class Worker {
  readonly checkout: Checkout;
  readonly builds: Builds;
  private readonly setup: WorkerSetup;
  private readonly scratch: Scratch = createScratch();
  /** The tests' `TMPDIR`. */
  private readonly temp: Scratch = createShortScratch();
  private readonly workspace: Workspace;
  private readonly sessions = new Sessions();
  /** The tree that is laid, for as long as nothing has run on it and so may have changed it. */
  private pristine: Tree | undefined;
  private built: Built = {};
  /** The tree that is laid, and the units that have run on it, for as long as nothing else has. */
  private used: { tree: Tree; units: string[] } | undefined;

  constructor(setup: WorkerSetup) {
    this.setup = setup;
    const checkout = new Checkout(setup.repository, this.place('repo'), setup.empty);
    this.checkout = checkout;
    // Each is opened on its own, so that a test cannot put a link in its place and have tdd write or delete elsewhere.
    const writable = [checkout.root, this.place('runner'), this.place('home'), this.temp.path, setup.host.buildCache];
    for (const folder of writable) fs.mkdirSync(folder, { recursive: true });
    // The policy's `prepare` is the user's way to do anything at all before the tests, so it is never skipped.
    const mayReuseBuilds = !setup.full && setup.policy.prepare === undefined;
    this.builds = new Builds(checkout, [this.place('home'), this.temp.path], mayReuseBuilds);
    this.workspace = {
      ...setup.host,
      env: { ...setup.host.env, HOME: this.place('home'), TMPDIR: this.temp.path },
      sandbox: setup.host.sandbox.with({ write: writable }),
      root: checkout.root,
      temp: this.place('runner'),
      get tree(): Tree {
        return checkout.tree;
      },
      keep: (file) => checkout.keep(file),
      build: (step) => this.builds.step(step),
    };
  }

  get hasBuilt(): boolean {
    return Object.keys(this.built).length > 0;
  }

  /** What a build of the tree that is laid gives, as far as is known. */
  get currentBuild(): Built {
    return withOutdated(this.built, this.builds.outdated);
  }

  list(tree: Tree, projects: readonly Project[], project: Project): Promise<BuiltListing> {
    // A probe runs only a few tests, and which ones is not known yet.
    const isProbe = tree.recipe.edits.length > 0;
    const list = (needs: Needs): Promise<BuiltListing> =>
      this.withSession(tree, projects, project, needs, async (session) => {
        const listing = await logged('list', tree, () => session.list());
        return { ...(this.withUnread([listing])[0] as Listing), built: this.currentBuild };
      });
    return this.onCurrentOutput(isProbe ? NEEDS_NONE : this.setup.outputUse.ofSuite(), list, ({ trace, units }) => [
      { ...trace, loads: [...trace.loads, ...units.map(({ id }) => id)] },
    ]);
  }

  async run(tree: Tree, projects: readonly Project[], project: Project, request: RunRequest): Promise<UnitResult[]> {
    const { outputUse } = this.setup;
    const results = await this.onCurrentOutput(
      outputUse.ofUnits(project, request.units),
      (needs) => this.runOnce(tree, projects, project, needs, request),
      (ran) => ran.map(({ trace }) => trace),
    );
    outputUse.note(project, results);
    return results;
  }

  /** Runs units for the files that they write. Those count even where the runner then crashes or runs out of time. */
  async collect<T>(
    tree: Tree,
    projects: readonly Project[],
    project: Project,
    request: RunRequest,
    read: (workspace: Workspace) => T,
  ): Promise<T> {
    let hasStarted = false;
    const needs = this.setup.outputUse.ofUnits(project, request.units);
    await this.withSession(tree, projects, project, needs, (session) => {
      this.pristine = undefined;
      hasStarted = true;
      return logged(`probe: ${describeRun(request)}`, tree, () => session.run(request));
    }).catch((error: unknown) => {
      if (!hasStarted) throw error;
    });
    return read(this.workspace);
  }

  screen(
    tree: Tree,
    projects: readonly Project[],
    project: Project,
    request: ScreenRequest,
  ): Promise<(TestName | null)[]> {
    return this.withSession(tree, projects, project, NEEDS_ALL, async (session) => {
      if (!session.screen) return [];
      this.pristine = undefined;
      return session.screen(request);
    });
  }

  buildUntested(tree: Tree, projects: readonly Project[], project: Project): Promise<UnitResult> {
    return this.withSession(tree, projects, project, NEEDS_ALL, async (session) => {
      this.pristine = undefined;
      const files = (await logged('build the rest', tree, async () => session.buildUntested?.())) ?? [];
      const result = { unit: '(build)', files, trace: WHOLE_TREE, milliseconds: 0 };
      return withCleanMessages([result], (text) => this.clean(text))[0] as UnitResult;
    });
  }

  related(tree: Tree, projects: readonly Project[], project: Project, paths: string[]): Promise<string[] | undefined> {
    return this.withSession(tree, projects, project, NEEDS_ALL, async (session) => session.related?.(paths));
  }

  async lend<T>(tree: Tree, projects: readonly Project[], use: (workspace: Workspace) => Promise<T>): Promise<T> {
    await this.trusted(this.lay(tree, projects, NEEDS_ALL).then(() => this.prepareForCommands(projects)));
    this.pristine = undefined;
    return use(this.workspace);
  }

  /** Runs any command on a tree. No scratch path is left in its output. */
  async execute(tree: Tree, projects: readonly Project[], command: Command, owner?: Project): Promise<Executed> {
    await this.trusted(this.lay(tree, projects, NEEDS_ALL).then(() => this.prepareForCommands(projects)));
    this.pristine = undefined;
    const placed = owner && (await runnerNamed(owner.runner).place?.(owner, command, this.workspace));
    return this.trusted(this.runCommand(placed?.command ?? command, owner?.dir ?? '.', placed?.env));
  }

  async close(): Promise<void> {
    await this.sessions.close();
    this.temp.remove();
    if (this.checkout.size > SLOW_TO_REMOVE) this.scratch.removeLater();
    else this.scratch.remove();
  }

  /** Does `work` on an earlier tree's build where that is likely to serve, and again on a new one if it did not. */
  private async onCurrentOutput<T>(
    needs: Needs,
    work: (needs: Needs) => Promise<T>,
    tracesOf: (done: T) => Trace[],
  ): Promise<T> {
    try {
      const done = await work(needs);
      if (!tracesOf(done).some((trace) => usesOutput(trace, this.builds.outdated))) return done;
    } catch (error) {
      if (this.builds.outdated.length === 0) throw error;
    }
    return work(NEEDS_ALL);
  }

  private runOnce(
    tree: Tree,
    projects: readonly Project[],
    project: Project,
    needs: Needs,
    request: RunRequest,
  ): Promise<UnitResult[]> {
    const units = request.units.map((unit) => keyOf(project, unit));
    // Further units may follow on one build, as they would in one run of the suite.
    const before = this.used?.tree.id === tree.id ? this.used.units : undefined;
    const follows = before?.every((unit) => !units.includes(unit)) && this.isBuildIntact();
    if (follows) this.pristine = tree;
    return this.withSession(tree, projects, project, needs, async (session) => {
      this.pristine = undefined;
      const ran = await logged(describeRun(request), tree, () => session.run(request));
      // The test may have failed for want of what the build should have made, which is neither a red nor a regression.
      if (this.builds.failure && ran.some(hasFailure)) throw this.builds.failure;
      const results = withCleanMessages(this.withUnread(ran), (text) => this.clean(text));
      this.used = { tree, units: follows ? units.concat(before ?? []) : units };
      return runnerNamed(project.runner).measuresOnDisk ? inTreeOffsets(results, tree) : results;
    });
  }

  private async withSession<T>(
    tree: Tree,
    projects: readonly Project[],
    project: Project,
    needs: Needs,
    use: (session: Session) => Promise<T>,
  ): Promise<T> {
    const runner = runnerNamed(project.runner);
    const isFirst = this.checkout.tree === this.setup.empty;
    const booted = isFirst ? runner.boot?.(project, this.workspace) : undefined;
    await this.trusted(logged('lay', tree, () => this.lay(tree, projects, needs))).catch(async (error: unknown) => {
      await booted?.abandon();
      throw error;
    });
    const start = (): Promise<Session> =>
      this.trusted(logged('start', tree, () => booted?.start() ?? runner.start(project, this.workspace)));
    return this.sessions.use(project, start, (session) => this.trusted(use(session)));
  }

  private async lay(tree: Tree, projects: readonly Project[], needs: Needs): Promise<void> {
    this.used = undefined;
    const { outdated } = this.builds;
    if (this.pristine?.id === tree.id && (outdated.length === 0 || !needs(outdated))) return;
    this.pristine = undefined;
    const lay = (spared: readonly string[]): Promise<Built> => this.layAndProvide(tree, projects, spared);
    if (!(await this.builds.layOnLast(tree, projects, needs, lay))) await this.builds.layAndBuild(tree, projects, lay);
    this.pristine = tree;
  }

  private async layAndProvide(tree: Tree, projects: readonly Project[], spared: readonly string[]): Promise<Built> {
    const { policy, copies, head } = this.setup;
    const changes = await this.checkout.lay(tree.with(copies.filter(([file]) => !tree.has(file))), spared);
    await this.checkout.commit(tree, head);
    await this.sessions.closeAllBut(projects);
    try {
      for (const project of projects) await runnerNamed(project.runner).provide(project, this.workspace);
      if (policy.prepare !== undefined) {
        await this.prepareForCommands(projects);
        await this.prepare(policy.prepare);
      }
    } catch (error) {
      // The warm runners have not been told which files changed, so they cannot go on.
      await this.sessions.close();
      throw error;
    }

    const built = this.checkout.built();
    this.sessions.tell(withRebuilt(changes, this.built, built));
    this.built = built;
    return built;
  }

  private async prepareForCommands(projects: readonly Project[]): Promise<void> {
    for (const project of projects) await runnerNamed(project.runner).prepareForCommands?.(project, this.workspace);
  }

  /** Where a tracer could not see all that was read, the file system says what was not. */
  private withUnread<T extends { trace: Trace }>(traced: readonly T[]): T[] {
    let unread: string[] | undefined;
    return traced.map((one) =>
      one.trace.beyond === 'nothing'
        ? one
        : { ...one, trace: { ...one.trace, unread: (unread ??= this.checkout.unread()) } },
    );
  }

  private isBuildIntact(): boolean {
    if (!this.hasBuilt || this.checkout.touched().length > 0) return false;
    return isDeepStrictEqual(this.checkout.built(), this.built);
  }

  private async prepare(command: Command): Promise<void> {
    requireSuccess(
      await this.runCommand(command, '.'),
      `The policy's prepare command, ${describeCommand(command)},`,
      'Make it succeed on every commit, reds included, or change `prepare` in .tdd.config.json.',
    );
  }

  private async runCommand(command: Command, dir: string, own?: Record<string, string>): Promise<Executed> {
    const { output, ...exit } = await runCommand(command, dir, this.workspace, own);
    return { ...exit, output: exit.code === 0 ? this.setup.redact(output) : this.clean(output) };
  }

  /** Throws where the disk filled up during `work`: a test that could not write is no red. The tree is then laid anew. */
  private trusted<T>(work: Promise<T>): Promise<T> {
    return withRoom(this.scratch.path, [this.workspace.store], work).catch((error: unknown) => {
      [this.pristine, this.used] = [undefined, undefined];
      if (error instanceof TddError && error.output) error.output = this.clean(error.output);
      throw error;
    });
  }

  /** What a failed program printed, as it may go into the cache, a log or a prompt. */
  private clean(text: string): string {
    return this.setup.redact(this.workspace.sandbox.explain(text));
  }

  private place(name: string): string {
    return path.join(this.scratch.path, name);
  }
}

function describeRun({ units, bail, whole, shared }: RunRequest): string {
  return `${whole ? 'run together' : 'run'}${shared ? ' shared' : ''}${bail ? ' to a failure' : ''} ${units.length} (${units[0]})`;
}
