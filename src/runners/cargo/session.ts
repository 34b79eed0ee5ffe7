import path from 'node:path';
import type { Change } from '../../git/tree.ts';
import { hasFailure } from '../results.ts';
import { TddError } from '../../system/errors.ts';
import { WHOLE_TREE } from '../failures.ts';
import type { FileResult, UnitResult } from '../result-types.ts';
import type { Listing, RunRequest, Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { build, buildUntested } from './build.ts';
import { BuildFolder, touch } from './build-folder.ts';
import { Cargo } from './cargo.ts';
import { canMeasure } from './coverage/measure.ts';
import { readPackages, unitsOf } from './metadata.ts';
import { filesNear } from './modules.ts';
import type { CargoProject, Package } from './types.ts';
import { runUnit, type UnitRun } from './unit-run.ts';
import { compilerEnv } from './wrappers.ts';

interface Tools extends Pick<UnitRun, 'libraries' | 'measures'> {
  readonly folder: BuildFolder;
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
      const hasUntested = packages.length > 1 || targets.some(({ kind }) => kind === 'bin' || kind === 'example');
      return {
        units,
        harness: [],
        serial: false,
        takesTurns: true,
        hasUntested,
        trace: { loads: [], reads: [], lists: [], beyond: 'nothing' },
      };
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
    const tools = await this.readyToBuild(packages);
    const { cargo } = this;
    const units = unitsOf(packages).filter(({ target }) => request.units.includes(target.id));
    const builtFor = await tools.folder.building(() => build(cargo, units, packages, request.cover));
    const results: UnitResult[] = [];
    for (const unit of units) {
      results.push(await runUnit(unit, builtFor(unit), { ...tools, cargo, packages, request }));
      if (request.bail && results.some(hasFailure)) break;
    }
    return results;
  }

  async buildUntested(): Promise<FileResult[]> {
    const packages = await this.readPackages();
    const { folder } = await this.readyToBuild(packages);
    return folder.building(() => buildUntested(this.cargo, packages));
  }

  async close(): Promise<void> {
    await this.tools?.folder.release().catch(() => undefined);
  }

  private readPackages(): Promise<Package[]> {
    return (this.packages ??= readPackages(this.cargo));
  }

  private async readyToBuild(packages: readonly Package[]): Promise<Tools> {
    this.tools ??= await this.prepare(packages);
    const scripts = packages.flatMap(({ targets }) => targets.filter(({ kind }) => kind === 'custom-build'));
    for (const script of this.scriptsAreStale ? scripts : []) touch(path.join(this.cargo.workspace.root, script.root));
    this.scriptsAreStale = false;
    return this.tools;
  }

  private async prepare(packages: readonly Package[]): Promise<Tools> {
    const { cargo } = this;
    const { stdout } = await cargo.call(['rustc', '--print', 'target-libdir'], {
      seconds: cargo.workspace.timeouts.install,
    });
    const libraries = stdout.trim();
    const hasDependencies = packages.some(({ dependencies }) => dependencies.some(({ dir }) => dir === undefined));
    const folder = await BuildFolder.lease(cargo.project, cargo.workspace, hasDependencies);
    const measures = canMeasure(libraries);
    cargo.env = {
      ...cargo.env,
      ...compilerEnv(folder.path, measures),
      CARGO_TARGET_DIR: folder.path,
      CARGO_BUILD_BUILD_DIR: folder.path,
    };
    return { folder, libraries, measures };
  }
}
