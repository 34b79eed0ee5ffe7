import fs from 'node:fs';
import path from 'node:path';
import type { Change } from '../../git/tree.ts';
import { hasFailure } from '../../replay/outcomes.ts';
import { TddError } from '../../system/errors.ts';
import { WHOLE_TREE } from '../failures.ts';
import type { Listing, RunRequest, Session, UnitResult, Workspace } from '../types.ts';
import { build, type Built } from './build.ts';
import { type BuildFolder, leaseBuildFolder, touch } from './build-folder.ts';
import { Cargo } from './cargo.ts';
import { instrumentation, readCoverage } from './coverage/measure.ts';
import { hasExamples, runDocTests } from './doc-tests.ts';
import { readPackages, unitsOf } from './metadata.ts';
import { filesNear, modulesOf } from './modules.ts';
import { fileResults } from './results.ts';
import { runProgram } from './tests.ts';
import { traceOf } from './trace.ts';
import type { CargoProject, CargoUnit, Package } from './types.ts';

interface Tools {
  readonly folder: BuildFolder;
  /** The folder of the standard library. */
  readonly libraries: string;
  readonly measures: boolean;
}

export class CargoSession implements Session {
  private readonly cargo: Cargo;
  private packages: Promise<Package[]> | undefined;
  private tools: Tools | undefined;
  /** Cargo sees that a file changed, but not that one came or went which a build script lists. */
  private scriptsAreStale = false;

  constructor(project: CargoProject, workspace: Workspace) {
    this.cargo = new Cargo(project, workspace);
  }

  async update(changes: readonly Change[]): Promise<boolean> {
    const inTrees = changes.filter(({ before, after }) => after ?? before?.oid);
    const reshaped = inTrees.some(({ before, after }) => !before || !after);
    this.scriptsAreStale ||= reshaped;
    if (reshaped || inTrees.some(({ path: file }) => file.endsWith('.toml'))) this.packages = undefined;
    return !inTrees.some(({ path: file }) => /(^|\/)rust-toolchain/.test(file));
  }

  async list(): Promise<Listing> {
    const { tree } = this.cargo.workspace;
    try {
      const packages = await this.readPackages();
      const targets = packages.flatMap((one) => one.targets);
      const units = unitsOf(packages).map(({ target }) => ({ id: target.id, files: filesNear(tree, target, targets) }));
      return { units, harness: [], serial: false, trace: { loads: [], reads: [], lists: [], beyond: 'nothing' } };
    } catch (error) {
      if (!(error instanceof TddError)) throw error;
      // No path tells that a file holds tests. Where one does, the run of this unit gives the error.
      const files = tree.paths(this.cargo.project.dir).filter((file) => file.endsWith('.rs'));
      const texts = await Promise.all(files.map((file) => tree.text(file)));
      const units = texts.some((text) => /#\[[\w:]*test\b/.test(text ?? '')) ? [{ id: '.', files }] : [];
      return { units, harness: [], serial: false, trace: WHOLE_TREE };
    }
  }

  async run(request: RunRequest): Promise<UnitResult[]> {
    const packages = await this.readPackages();
    const tools = (this.tools ??= await this.prepare());
    const { root, timeouts } = this.cargo.workspace;
    const scripts = packages.flatMap(({ targets }) => targets.filter(({ kind }) => kind === 'custom-build'));
    for (const script of this.scriptsAreStale ? scripts : []) touch(path.join(root, script.root));
    this.scriptsAreStale = false;

    const units = unitsOf(packages).filter(({ target }) => request.units.includes(target.id));
    const builtFor = await build(this.cargo, units, packages, {
      seconds: timeouts.install,
      env: this.profiles('build').env,
    });
    const results: UnitResult[] = [];
    for (const unit of units) {
      results.push(await this.runUnit(unit, builtFor(unit), request, tools));
      if (request.bail && results.some(hasFailure)) break;
    }
    return results;
  }

  async close(): Promise<void> {
    await this.tools?.folder.release().catch(() => undefined);
  }

  private async runUnit(unit: CargoUnit, built: Built, request: RunRequest, tools: Tools): Promise<UnitResult> {
    const { cargo } = this;
    const { tree } = cargo.workspace;
    const started = performance.now();
    const { executable, failure } = built;
    const modules = await modulesOf(tree, unit.target);
    const trace = await traceOf(tree, unit, await this.readPackages(), failure === undefined);
    const covered = trace.loads.filter((file) => request.cover.has(file));
    const profiles = this.profiles('run');
    const options = { seconds: request.timeoutSeconds, env: profiles.env };

    const tests = await runProgram(cargo, unit, built, options, tools.libraries);
    const isDocumented = unit.target.doctested && built.isUsable && (await hasExamples(tree, modules.keys()));
    const examples = isDocumented ? await runDocTests(cargo, unit, options, tools.measures && covered.length > 0) : [];
    const files = await fileResults(cargo, modules, { tests, examples, failure });

    // A macro runs in the compiler, which may have had nothing to do.
    const isMeasured = tools.measures && !unit.target.isMacro;
    const binaries =
      covered.length === 0
        ? []
        : [executable ?? [], built.artifacts.filter((file) => !/\.(rmeta|so|dylib|a)$/.test(file))].flat();
    const coverage = isMeasured ? await readCoverage(cargo.workspace, profiles.folder, binaries, covered) : undefined;
    return {
      unit: unit.target.id,
      files,
      trace,
      ...(coverage && { coverage }),
      milliseconds: performance.now() - started,
    };
  }

  private readPackages(): Promise<Package[]> {
    return (this.packages ??= readPackages(this.cargo));
  }

  private async prepare(): Promise<Tools> {
    const { cargo } = this;
    const { stdout } = await cargo.call(['rustc', '--print', 'target-libdir'], {
      seconds: cargo.workspace.timeouts.install,
    });
    const libraries = stdout.trim();
    const folder = await leaseBuildFolder(cargo.workspace);
    const instrumented = instrumentation(folder.path, libraries);
    cargo.env = { ...cargo.env, ...instrumented, CARGO_TARGET_DIR: folder.path, CARGO_BUILD_BUILD_DIR: folder.path };
    return { folder, libraries, measures: instrumented !== undefined };
  }

  /** An empty folder for what instrumented programs count. */
  private profiles(name: string): { folder: string; env: Record<string, string> } {
    const folder = path.join(this.cargo.workspace.temp, `profiles-${name}`);
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder);
    return { folder, env: { LLVM_PROFILE_FILE: path.join(folder, '%p-%m.profraw') } };
  }
}
