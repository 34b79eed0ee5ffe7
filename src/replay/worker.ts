import { WHOLE_TREE } from '../runners/failures.ts';
import { runnerNamed } from '../runners/index.ts';
import type { TestName, Trace, UnitResult } from '../runners/result-types.ts';
import { hasFailure } from '../runners/results.ts';
import type { Listing, RunRequest, ScreenRequest } from '../runners/session-types.ts';
import type { Workspace } from '../runners/types.ts';
import type { BuiltListing } from './built.ts';
import { inTreeOffsets } from './converted-coverage.ts';
import { withCleanMessages } from './messages.ts';
import { keyOf, type Needs, NEEDS_ALL, NEEDS_NONE, type OutputUse, usesOutput } from './output-use.ts';
import { logged } from './step-log.ts';
import { type Job, UNTRACED, Workplace, type WorkplaceSetup } from './workplace.ts';

/** Asks a project's runner, in one checkout. It does one thing at a time. */
export class Worker {
  readonly place: Workplace;
  private readonly outputUse: OutputUse;

  constructor(setup: WorkplaceSetup) {
    this.place = new Workplace(setup);
    this.outputUse = setup.outputUse;
  }

  list(job: Job): Promise<BuiltListing> {
    const list = (needs: Needs): Promise<BuiltListing> =>
      this.place.withSession(job, { needs, runs: [] }, async (session) => {
        const listing = await logged('list', job.tree, () => session.list());
        return { ...(this.withUnread([listing])[0] as Listing), built: this.place.currentBuild };
      });
    // A probe runs only a few tests, and which ones is not known yet.
    const isProbe = job.tree.recipe.edits.length > 0;
    // A build may write the test files themselves.
    const tracesOf = ({ trace, units }: Listing): Trace[] => [trace, { ...trace, loads: units.map(({ id }) => id) }];
    return this.onCurrentOutput(isProbe ? NEEDS_NONE : this.outputUse.ofSuite(), list, tracesOf);
  }

  async run(job: Job, request: RunRequest): Promise<UnitResult[]> {
    const { tree, project } = job;
    const runs = request.units.map((unit) => keyOf(project, unit));
    const run = (needs: Needs): Promise<UnitResult[]> =>
      this.place.withSession(job, { needs, runs }, async (session) => {
        const ran = await logged(describeRun(request), tree, () => session.run(request));
        // The test may have failed for want of what the build should have made, which is neither a red nor a regression.
        if (this.place.builds.failure && ran.some(hasFailure)) throw this.place.builds.failure;
        const results = withCleanMessages(this.withUnread(ran), (text) => this.place.clean(text));
        return runnerNamed(project.runner).measuresOnDisk ? inTreeOffsets(results, tree) : results;
      });
    const tracesOf = (ran: UnitResult[]): Trace[] => ran.map(({ trace }) => trace);
    const results = await this.onCurrentOutput(this.outputUse.ofUnits(project, request.units), run, tracesOf);
    this.outputUse.note(project, results);
    return results;
  }

  /** Runs units for the files that they write. Those count even where the runner then crashes or runs out of time. */
  async collect<T>(job: Job, request: RunRequest, needs: Needs, read: (workspace: Workspace) => T): Promise<T> {
    let hasStarted = false;
    await this.place
      .withSession(job, { ...UNTRACED, needs }, (session) => {
        hasStarted = true;
        return logged(`probe: ${describeRun(request)}`, job.tree, () => session.run(request));
      })
      .catch((error: unknown) => {
        if (!hasStarted) throw error;
      });
    return read(this.place.workspace);
  }

  screen(job: Job, request: ScreenRequest): Promise<(TestName | null)[]> {
    return this.place.withSession(job, UNTRACED, async (session) => session.screen?.(request) ?? []);
  }

  buildUntested(job: Job): Promise<UnitResult> {
    return this.place.withSession(job, UNTRACED, async (session) => {
      const files = (await logged('build the rest', job.tree, async () => session.buildUntested?.())) ?? [];
      const result = { unit: '(build)', files, trace: WHOLE_TREE, milliseconds: 0 };
      return withCleanMessages([result], (text) => this.place.clean(text))[0] as UnitResult;
    });
  }

  related(job: Job, paths: string[]): Promise<string[] | undefined> {
    return this.place.withSession(job, { needs: NEEDS_ALL, runs: [] }, async (session) => session.related?.(paths));
  }

  /** Does `work` on an earlier tree's build where that is likely to serve, and again on a new one if it did not. */
  private async onCurrentOutput<T>(
    needs: Needs,
    work: (needs: Needs) => Promise<T>,
    tracesOf: (done: T) => Trace[],
  ): Promise<T> {
    try {
      const done = await work(needs);
      if (!tracesOf(done).some((trace) => usesOutput(trace, this.place.builds.outdated))) return done;
    } catch (error) {
      if (this.place.builds.outdated.length === 0) throw error;
    }
    return work(NEEDS_ALL);
  }

  /** Where a tracer could not see all that was read, the file system says what was not. */
  private withUnread<T extends { trace: Trace }>(traced: readonly T[]): T[] {
    let unread: string[] | undefined;
    return traced.map((one) =>
      one.trace.beyond === 'nothing'
        ? one
        : { ...one, trace: { ...one.trace, unread: (unread ??= this.place.checkout.unread()) } },
    );
  }
}

function describeRun({ units, bail, whole, shared }: RunRequest): string {
  return `${whole ? 'run together' : 'run'}${shared ? ' shared' : ''}${bail ? ' to a failure' : ''} ${units.length} (${units[0]})`;
}
