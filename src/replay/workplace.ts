import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Policy } from '../config/schema.ts';
import type { Repository } from '../git/repository.ts';
import type { Entry, Tree } from '../git/tree.ts';
import { runnerNamed } from '../runners/index.ts';
import { requireSuccess } from '../runners/launch.ts';
import type { Session } from '../runners/session-types.ts';
import type { Host, Project, Workspace } from '../runners/types.ts';
import { withRoom } from '../system/disk.ts';
import { TddError } from '../system/errors.ts';
import type { Command } from '../system/process.ts';
import { createScratch, createShortScratch, type Scratch } from '../system/scratch.ts';
import { type Built, withOutdated, withRebuilt } from './built.ts';
import { Builds } from './builds.ts';
import { Checkout } from './checkout.ts';
import { describeCommand, type Executed, runCommand } from './commands.ts';
import { type Needs, NEEDS_ALL, type OutputUse } from './output-use.ts';
import type { Redactor } from './redact.ts';
import { Sessions } from './sessions.ts';
import { logged } from './step-log.ts';

export interface WorkplaceSetup {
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

/** One of the projects of a tree. The others are provided for too, since it may use their output. */
export interface Job {
  readonly tree: Tree;
  readonly projects: readonly Project[];
  readonly project: Project;
}

interface Plan {
  readonly needs: Needs;
  /** The units that will run, or `anything` for work after which the tree must be laid again. */
  readonly runs: readonly string[] | 'anything';
}

/** For work whose use of the checkout no trace will show. */
export const UNTRACED: Plan = { needs: NEEDS_ALL, runs: 'anything' };

/** So many files take a good part of a second to remove, and nobody need wait for that. */
const SLOW_TO_REMOVE = 5000;

/** One scratch checkout, with the dependencies, the build and the warm runners of the tree that is laid. */
export class Workplace {
  readonly checkout: Checkout;
  readonly builds: Builds;
  private readonly setup: WorkplaceSetup;
  private readonly scratch: Scratch = createScratch();
  /** The tests' `TMPDIR`. */
  private readonly temp: Scratch = createShortScratch();
  readonly workspace: Workspace;
  private readonly sessions = new Sessions();
  private built: Built = {};
  /** The tree that is laid, and the units that have run on it. Undefined once anything else may have changed it. */
  private laid: { tree: Tree; ran: readonly string[] } | undefined;

  constructor(setup: WorkplaceSetup) {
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

  /** Lays the tree, and lends the project's runner. */
  async withSession<T>(
    { tree, projects, project }: Job,
    plan: Plan,
    use: (session: Session) => Promise<T>,
  ): Promise<T> {
    const runner = runnerNamed(project.runner);
    const isFirst = this.checkout.tree === this.setup.empty;
    const booted = isFirst ? runner.boot?.(project, this.workspace) : undefined;
    await this.trusted(logged('lay', tree, () => this.lay(tree, projects, plan))).catch(async (error: unknown) => {
      await booted?.abandon();
      throw error;
    });
    const start = (): Promise<Session> =>
      this.trusted(logged('start', tree, () => booted?.start() ?? runner.start(project, this.workspace)));
    return this.sessions.use(project, start, (session) => this.trusted(use(session)));
  }

  async lend<T>(tree: Tree, projects: readonly Project[], use: (workspace: Workspace) => Promise<T>): Promise<T> {
    await this.trusted(this.lay(tree, projects, UNTRACED).then(() => this.prepareForCommands(projects)));
    return use(this.workspace);
  }

  /** Runs any command on a tree. No scratch path is left in its output. */
  async execute(tree: Tree, projects: readonly Project[], command: Command, owner?: Project): Promise<Executed> {
    await this.trusted(this.lay(tree, projects, UNTRACED).then(() => this.prepareForCommands(projects)));
    const placed = owner && (await runnerNamed(owner.runner).place?.(owner, command, this.workspace));
    return this.trusted(this.runCommand(placed?.command ?? command, owner?.dir ?? '.', placed?.env));
  }

  async close(): Promise<void> {
    await this.sessions.close();
    this.temp.remove();
    if (this.checkout.size > SLOW_TO_REMOVE) this.scratch.removeLater();
    else this.scratch.remove();
  }

  /** What a failed program printed, as it may go into the cache, a log or a prompt. */
  clean(text: string): string {
    return this.setup.redact(this.workspace.sandbox.explain(text));
  }

  private async lay(tree: Tree, projects: readonly Project[], plan: Plan): Promise<void> {
    let ran = this.laid?.ran ?? [];
    if (!this.isReadyFor(tree, plan)) {
      [this.laid, ran] = [undefined, []];
      const lay = (spared: readonly string[]): Promise<Built> => this.layAndProvide(tree, projects, spared);
      const isServed = await this.builds.layOnLast(tree, projects, plan.needs, lay);
      if (!isServed) await this.builds.layAndBuild(tree, projects, lay);
    }
    this.laid = plan.runs === 'anything' ? undefined : { tree, ran: [...ran, ...plan.runs] };
  }

  private isReadyFor(tree: Tree, { needs, runs }: Plan): boolean {
    const { laid, builds } = this;
    if (laid?.tree.id !== tree.id || (builds.outdated.length > 0 && needs(builds.outdated))) return false;
    if (laid.ran.length === 0) return true;
    // Further units may follow on one build, as they would in one run of the suite.
    const areFurther = runs !== 'anything' && runs.length > 0 && !runs.some((unit) => laid.ran.includes(unit));
    return areFurther && this.isBuildIntact();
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
      this.laid = undefined;
      if (error instanceof TddError && error.output) error.output = this.clean(error.output);
      throw error;
    });
  }

  private place(name: string): string {
    return path.join(this.scratch.path, name);
  }
}
