import path from 'node:path';
import { isDeepStrictEqual, stripVTControlCharacters } from 'node:util';
import type { Change } from '../../git/tree.ts';
import { unique } from '../../system/collections.ts';
import { TddError } from '../../system/errors.ts';
import { isWithin } from '../../system/folders.ts';
import { clip } from '../../system/text.ts';
import { describeProject, runnerCrashed, WHOLE_TREE } from '../failures.ts';
import { coverageFrom, offsetsIn } from '../regions.ts';
import { hasFailure } from '../results.ts';
import type { Coverage, Trace, UnitResult } from '../result-types.ts';
import type { Listing, RunRequest, Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { type Launch, launchFor } from './launch.ts';
import { LOCKFILE } from './manifest.ts';
import { generate } from './place.ts';
import { detectProjects, likelyTestFiles, UNITTEST_FILE } from './project/detect.ts';
import { resultsOf } from './results.ts';
import { canFork, Server } from './server.ts';
import { eventsOf, type PythonProject, type Region, splitByFile, type Visit } from './types.ts';

const USAGE_ERROR = 4;
const NO_TESTS = 5;
const KILLED = -9;

export async function startSession(project: PythonProject, workspace: Workspace): Promise<Session> {
  return new PythonSession(project, workspace, await launchFor(project, workspace));
}

/**
 * Each test file runs in a process of its own, so its trace holds just what it uses. Django's files share a process,
 * since each start makes the database anew.
 */
class PythonSession implements Session {
  private readonly project: PythonProject;
  private readonly workspace: Workspace;
  private readonly launch: Launch;
  private readonly server: Server;

  constructor(project: PythonProject, workspace: Workspace, launch: Launch) {
    this.project = project;
    this.workspace = workspace;
    this.launch = launch;
    generate(launch, workspace);
    this.server = new Server(project, launch, workspace);
  }

  async update(changes: readonly Change[]): Promise<boolean> {
    const { tree } = this.workspace;
    // Laying a tree removes the generated files, which says nothing of the project.
    const keepsLaunch = ({ path: file, before, after }: Change): boolean =>
      before && after ? /(?<!setup)\.py$/.test(file) : file in this.launch.generated;
    if (!tree.hasFolder(this.project.dir)) return false;
    const holds =
      changes.every(keepsLaunch) || isDeepStrictEqual(await launchFor(this.project, this.workspace), this.launch);
    if (holds) generate(this.launch, this.workspace);
    return holds;
  }

  async list(): Promise<Listing> {
    const { tree } = this.workspace;
    const { runner } = this.project;
    const { files, trace } = runner === 'pytest' ? await this.listWithPytest() : await this.listWithUnittest();
    const tests = unique(files).filter((file) => tree.has(file) && path.basename(file) !== 'conftest.py');
    return {
      units: tests.map((id) => ({ id, files: [id] })),
      harness: this.entryScript(),
      serial: this.launch.usesService,
      takesTurns: true,
      sharesProcess: true,
      oneCore: runner !== 'django',
      trace,
    };
  }

  async run(request: RunRequest): Promise<UnitResult[]> {
    const { units, bail, whole = false, timeoutSeconds } = request;
    const together = whole || this.project.runner === 'django';
    const fork = !together && canFork(this.project, this.launch);
    const deadline = performance.now() + timeoutSeconds * 1000;
    const results: UnitResult[] = [];
    while (results.length < units.length && !(bail && results.some(hasFailure))) {
      const next = units.slice(results.length, together || fork ? undefined : results.length + 1);
      const files = next.map((unit) => path.join(this.workspace.root, unit));
      const order = { args: await this.args(), files, cover: [...request.cover], bail, fork, whole };
      const started = performance.now();
      const visit = await this.server.visit(order, timeoutSeconds, (deadline - started) / 1000);
      const elapsed = performance.now() - started;
      const parts = splitByFile(visit);
      // What stops pytest before its first fork, as a broken conftest does, stops all the files.
      if (parts.length === 0) results.push(...(await this.unitResults(next, visit, bail, elapsed)));
      for (const [index, part] of parts.entries()) {
        results.push(...(await this.unitResults(next.slice(index, index + 1), part, bail, elapsed)));
      }
      if (whole) return this.withUnexplainedExit(results, visit);
    }
    // After the first failure in a shared process, the other files are incomplete.
    return bail && together && results.some(hasFailure) ? results.filter(hasFailure) : results;
  }

  close(): Promise<void> {
    return this.server.close();
  }

  private async listWithPytest(): Promise<{ files: string[]; trace: Trace }> {
    // A conftest that does not load is a failure of the tests under it, which must still be found.
    const first = await this.find('--collect-only');
    const isBroken = eventsOf(first, 'broken').length > 0;
    const visit = isBroken ? await this.find('--collect-only', '--noconftest') : first;
    // Before the first test, a folder that the options name may not be there.
    const namesNothing = /file or directory not found/.test(visit.output);
    if (!namesNothing) this.expectStarted(visit);
    return { files: this.filesFound(visit), trace: isBroken ? WHOLE_TREE : this.traceOf(visit) };
  }

  private async listWithUnittest(): Promise<{ files: string[]; trace: Trace }> {
    const { tree } = this.workspace;
    const visit = await this.find();
    this.expectStarted(visit);
    const scopes = [...eventsOf(visit, 'broken'), ...eventsOf(visit, 'skipped')].map(({ scope }) => scope);
    if (scopes.length === 0 && eventsOf(visit, 'selected').length === 0) {
      throw new TddError(
        `${describeProject(this.project)} ran no suite of unittest in its own process.`,
        'Give a `testCommand` that does, or one with a `report`, in .tdd.config.json.',
        this.plain(visit.output),
      );
    }
    // Where the settings or a package do not load, the loader never reaches the files, and they are known by name.
    const isHidden = (file: string): boolean =>
      isWithin(this.project.dir, file) && scopes.some((scope) => isWithin(scope, file));
    const hidden = scopes.length > 0 ? (await likelyTestFiles(tree)).filter(isHidden) : [];
    const files = [...this.filesFound(visit), ...scopes, ...hidden];
    return { files, trace: this.traceOf(visit) };
  }

  private async find(...more: string[]): Promise<Visit> {
    const args = [...(await this.args()), ...more];
    const order = { args, files: null, cover: [], bail: false, fork: false, whole: false };
    return this.server.visit(order, this.workspace.timeouts.run);
  }

  private filesFound(visit: Visit): string[] {
    const hasEnded = eventsOf(visit, 'end').length > 0 && eventsOf(visit, 'internal').length === 0;
    if (!hasEnded) throw runnerCrashed(this.project, this.plain(visit.output));
    return eventsOf(visit, 'file').flatMap(({ file }) => file ?? []);
  }

  /** `manage.py` or `runtests.py`, which decide which tests run. */
  private entryScript(): string[] {
    const { runner, dir, settings } = this.project;
    const script = path.posix.join(dir, settings.args[0] ?? '');
    const isScript = runner !== 'pytest' && this.workspace.tree.has(script);
    return isScript && !UNITTEST_FILE.test(path.basename(script)) ? [script] : [];
  }

  /** The results of the units that shared one process. */
  private async unitResults(
    units: readonly string[],
    visit: Visit,
    bail: boolean,
    elapsed: number,
  ): Promise<UnitResult[]> {
    this.expectStarted(visit);
    const [end] = eventsOf(visit, 'end');
    const resultOf = resultsOf(visit, bail, (text) => this.plain(text));
    const shared = {
      trace: this.traceOf(visit),
      coverage: end && (await this.coverageOf(end.coverage)),
      milliseconds: eventsOf(visit, 'exit')[0]?.milliseconds ?? elapsed / units.length,
    };
    return units.map((unit) => ({ unit, files: [resultOf(unit)], ...shared }));
  }

  /** A run that fails although no test did, as after an error in its last hook, counts against its last file. */
  private withUnexplainedExit(results: UnitResult[], { code, output }: Visit): UnitResult[] {
    const last = results.at(-1);
    if (code === 0 || code === NO_TESTS || !last || results.some(hasFailure)) return results;
    const message = `No test failed, but ${this.project.runner} exited with ${code}.`;
    const failure = { kind: 'exception' as const, message, detail: clip(this.plain(output), 4000) };
    return results.with(-1, { ...last, files: last.files.map((file) => ({ ...file, failure })) });
  }

  /** A result also depends on the files that decide what is installed. For a lockfile, the runner's `reaches` says so. */
  private traceOf(visit: Visit): Trace {
    const trace = eventsOf(visit, 'end')[0]?.trace ?? WHOLE_TREE;
    const inputs = this.launch.inputs.filter((file) => !LOCKFILE.test(path.basename(file)));
    return { ...trace, reads: unique([...trace.reads, ...inputs]) };
  }

  private async args(): Promise<string[]> {
    const { tree, root, env, temp } = this.workspace;
    const { runner, dir, settings } = this.project;
    if (runner !== 'pytest') return [...settings.args];
    const inner = (await detectProjects(tree)).filter((other) => other.dir !== dir && isWithin(dir, other.dir));
    const ignored = inner.map((other) => `--ignore=${path.join(root, other.dir)}`);
    return [...settings.args, '-o', `cache_dir=${path.join(env['TMPDIR'] ?? temp, 'pytest-cache')}`, ...ignored];
  }

  /** Throws unless the runner got as far as the project's tests. */
  private expectStarted(visit: Visit): void {
    const output = this.plain(visit.output);
    const reachedTests = visit.events.some(({ event }) => event === 'broken' || event === 'selected');
    if (visit.code === USAGE_ERROR && !reachedTests) {
      throw new TddError(
        `${describeProject(this.project)} rejects its options.`,
        "Mend pytest's config at that commit. If an option belongs to a plugin, add the plugin to the project's requirements.",
        output,
      );
    }
    if (visit.code === KILLED || !visit.events.some(({ event }) => event === 'configured'))
      throw runnerCrashed(this.project, output);
  }

  private async coverageOf(found: Record<string, Region[]>): Promise<Record<string, Coverage>> {
    const coverage: Record<string, Coverage> = {};
    for (const [file, regions] of Object.entries(found)) {
      const text = (await this.workspace.tree.text(file)) ?? '';
      const at = offsetsIn(text);
      const spans = regions.map(([line, column, endLine, endColumn, ran]) => ({
        span: [at(line, column), at(endLine, endColumn)] as const,
        ran,
      }));
      coverage[file] = coverageFrom(text, spans);
    }
    return coverage;
  }

  private plain(text: string): string {
    const { root, env } = this.workspace;
    const local = stripVTControlCharacters(text).replaceAll(`${root}/`, '').replaceAll(root, '.');
    return env['TMPDIR'] ? local.replaceAll(env['TMPDIR'], '…') : local;
  }
}
