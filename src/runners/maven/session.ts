import path from 'node:path';
import { globSync } from 'tinyglobby';
import { readInside } from '../../sandbox/files.ts';
import { TddError } from '../../system/errors.ts';
import { isWithin } from '../../system/folders.ts';
import { OUTPUT_LIMIT } from '../../system/process.ts';
import { clip } from '../../system/text.ts';
import { compilerCrashed, describeProject, runnerCrashed } from '../failures.ts';
import { compileFailures, COMPILER_CRASH } from '../jvm/failures.ts';
import { agentOption, type Jacoco, readCoverage } from '../jvm/jacoco.ts';
import { moduleResults } from '../jvm/results.ts';
import { LATE_OPTIMISING } from '../jvm/toolchain.ts';
import { cleanMessage } from '../messages.ts';
import { parseJunit } from '../reports/junit.ts';
import type { ReportedCase } from '../reports/types.ts';
import type { Failure, FileResult, UnitResult } from '../result-types.ts';
import type { Listing, RunRequest, Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { homeOptions } from './command.ts';
import { fetchJacoco } from './fetch-jacoco.ts';
import { Maven } from './maven.ts';
import { closureOf, type Module, moduleOf, reactorOf, testFilesOf, untestedModules } from './poms.ts';
import type { MavenProject } from './runner.ts';
import { traceOf } from './trace.ts';

/** Plugins that check style or write documents. None has a bearing on a test. */
const SKIPPED = [
  'checkstyle',
  'spotless.check',
  'pmd',
  'spotbugs',
  'rat',
  'license',
  'jacoco',
  'maven.javadoc',
  'maven.source',
];
const FLAGS = [
  '--fail-at-end',
  '--threads=1',
  '-Dmaven.test.failure.ignore=true',
  ...SKIPPED.map((plugin) => `-D${plugin}.skip=true`),
];
const CRASH =
  /The forked VM terminated without|There was an error in the forked process|There was a timeout in the fork/;

/** Each run starts with no `target` folder, which the engine clears, so no class or report is ever stale. */
export class MavenSession implements Session {
  private readonly project: MavenProject;
  private readonly workspace: Workspace;
  private readonly maven: Maven;
  private jacoco: Promise<Jacoco | undefined> | undefined;

  constructor(project: MavenProject, workspace: Workspace) {
    this.project = project;
    this.workspace = workspace;
    this.maven = new Maven(project, workspace);
  }

  update = async (): Promise<boolean> => true;
  close = (): Promise<void> => this.maven.close();

  async list(): Promise<Listing> {
    const { tree } = this.workspace;
    const modules = await reactorOf(tree, this.project.dir);
    const units = modules
      .map((module) => ({ id: module.dir, files: testFilesOf(tree, module) }))
      .filter(({ files }) => files.length > 0);
    const hasUntested = untestedModules(tree, modules).length > 0;
    return {
      units,
      harness: [],
      serial: false,
      takesTurns: true,
      hasUntested,
      trace: { loads: [], reads: [], lists: [], beyond: 'nothing' },
    };
  }

  async run({ units, cover, timeoutSeconds }: RunRequest): Promise<UnitResult[]> {
    const { project, workspace } = this;
    const { tree } = workspace;
    const started = performance.now();
    const reactor = await reactorOf(tree, project.dir);
    const modules = reactor.filter(({ dir }) => units.includes(dir));
    const sourcesOf = (module: Module): string[] =>
      [...cover].filter(
        (file) => file.endsWith('.java') && closureOf(module, reactor).includes(moduleOf(file, reactor) as Module),
      );
    const sources = modules.flatMap(sourcesOf);
    const jacoco = sources.length > 0 ? await (this.jacoco ??= fetchJacoco(this.maven, workspace)) : undefined;
    const agent = jacoco ? [await agentOption(jacoco, tree, sources)] : [];
    const forkOptions = [...LATE_OPTIMISING, ...(await homeOptions(project, workspace)), ...agent];
    const skipsSome = reactor.some((one) => !modules.includes(one) && testFilesOf(tree, one).length > 0);
    const chosen = skipsSome ? units.map((dir) => path.posix.relative(project.dir, dir) || '.') : [];

    const { code, log } = await this.maven.build(
      { goal: 'test', flags: flagsFor(reactor), modules: chosen, forkOptions },
      timeoutSeconds,
    );
    // With `failOnError` off, Maven goes on after a compiler has failed, and says that the build succeeded.
    const unexplained = stepsIn(log).find(({ goal, text }) => /compile$/i.test(goal) && isUnexplained(text, workspace));
    if (unexplained) throw compilerCrashed(project, cleanMessage(unexplained.text, workspace.root));
    const errors = compileFailures(log, workspace);
    if (code !== 0 && errors.length === 0 && !CRASH.test(log)) throw runnerCrashed(project, clip(log, OUTPUT_LIMIT));

    const results: UnitResult[] = [];
    for (const module of modules) {
      const closure = closureOf(module, reactor);
      const [cases, tests] = [this.readReports(module, log), testFilesOf(tree, module)];
      const error = errors.find(({ file }) => {
        const home = moduleOf(file, reactor) as Module;
        return home === module || (closure.includes(home) && (cases.length === 0 || !isWithin(home.testFolder, file)));
      });
      // A compiler that fails may still have written some classes.
      const files = await moduleResults(workspace, tests, error ? [] : cases, error ?? crashIn(logOf(module, log)));
      const classFolders = closure.map(({ dir }) => path.join(dir, 'target/classes'));
      const measured = { dir: module.dir, classFolders, sources: sourcesOf(module), tests };
      const coverage =
        error || measured.sources.length === 0 ? {} : jacoco && (await readCoverage(jacoco, workspace, measured));
      const trace = await traceOf(tree, module, reactor, !error);
      results.push({
        unit: module.dir,
        files,
        trace,
        ...(coverage && { coverage }),
        milliseconds: performance.now() - started,
      });
    }
    return results;
  }

  async buildUntested(): Promise<FileResult[]> {
    const { project, workspace } = this;
    const reactor = await reactorOf(workspace.tree, project.dir);
    // A module that only a profile lists cannot be asked for by name, so all are compiled.
    const { log } = await this.maven.build(
      { goal: 'compile', flags: flagsFor(reactor), modules: [], forkOptions: [] },
      workspace.timeouts.run,
    );
    if (COMPILER_CRASH.test(log)) throw compilerCrashed(project, cleanMessage(log, workspace.root));
    const errors = compileFailures(log, workspace);
    return untestedModules(workspace.tree, reactor).flatMap((module) => {
      const failure = errors.find(({ file }) => moduleOf(file, reactor) === module);
      return failure ? [{ file: path.posix.join(module.dir, 'pom.xml'), tests: [], failure }] : [];
    });
  }

  private readReports(module: Module, log: string): ReportedCase[] {
    const cwd = path.join(this.workspace.root, module.dir);
    const reports = globSync('*/surefire-reports/TEST-*.xml', { cwd, followSymbolicLinks: false })
      .filter((file) => !this.workspace.tree.has(path.posix.join(module.dir, file)))
      .sort();
    if (reports.length === 0 && /Tests run: [1-9]/.test(logOf(module, log)) && !CRASH.test(log)) {
      throw new TddError(
        `${describeProject(this.project)} ran tests in ${module.dir} and left no XML report in target/surefire-reports.`,
        "Take `disableXmlReport` and `reportsDirectory` out of Surefire's settings, or name the reports with `report.path` in .tdd.config.json.",
      );
    }
    return reports.flatMap((file) => parseJunit(readInside(path.join(cwd, file)) ?? '')?.cases ?? []);
  }
}

/** A module whose tests do not compile must not stop those that are built from it. A lone one need not go on. */
function flagsFor(reactor: readonly Module[]): string[] {
  return reactor.length > 1 ? [...FLAGS, '-Dmaven.compiler.failOnError=false'] : FLAGS;
}

/** What Maven printed for each goal that it ran, and the artifact of the module that it ran it for. */
function stepsIn(log: string): { goal: string; artifact: string; text: string }[] {
  return log.split(/^(?=\[INFO\] --- )/m).flatMap((text) => {
    const [heading, goal = '', artifact = ''] = /^\[INFO\] --- \S*:(\S+) .*@ (\S+) ---/.exec(text) ?? [];
    return heading ? { goal, artifact, text } : [];
  });
}

/** What Maven printed while it built one module. */
function logOf(module: Module, log: string): string {
  return stepsIn(log)
    .filter(({ artifact }) => artifact === module.artifact)
    .map(({ text }) => text)
    .join('');
}

/** Whether a compiler crashed, or failed without naming a file of the tree. */
function isUnexplained(output: string, workspace: Workspace): boolean {
  if (COMPILER_CRASH.test(output)) return true;
  const [own = ''] = output.split(/^\[INFO\] (?:BUILD FAILURE|Reactor Summary)/m);
  return /^\[ERROR\] \S/m.test(own) && compileFailures(output, workspace).length === 0;
}

function crashIn(log: string): Failure | undefined {
  const words = log.split('\n').find((line) => CRASH.test(line));
  return words === undefined ? undefined : { kind: 'exception', message: words.replace(/^.*?(?=The)/, '').trim() };
}
