import fs from 'node:fs';
import path from 'node:path';
import { NO_SANDBOX } from '../../sandbox/sandbox.ts';
import { readInside, writeInside } from '../../sandbox/files.ts';
import { atExit, isAlive } from '../../system/cleanup.ts';
import { groupBy } from '../../system/collections.ts';
import { isWithin } from '../../system/folders.ts';
import { Shell } from '../../system/shell.ts';
import { inherited } from '../compiled/settings.ts';
import { compilerCrashed, runnerCrashed, WHOLE_TREE } from '../failures.ts';
import { compileFailures, COMPILER_CRASH } from '../jvm/failures.ts';
import { JVM_CODE, moduleResults } from '../jvm/results.ts';
import { ENGLISH_MESSAGES, LATE_OPTIMISING, QUICK_START, withoutPasswords } from '../jvm/toolchain.ts';
import { checkExit, timeLimit } from '../launch.ts';
import type { ReportedCase } from '../reports/types.ts';
import type { Failure, FileResult, UnitResult } from '../result-types.ts';
import type { Listing, RunRequest, Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { gradleHome } from './home.ts';
import script from './report.gradle?raw';
import { type GradleProject, testFilesIn } from './runner.ts';

interface Line {
  dir: string;
  className: string | null;
  title: string;
  result: 'SUCCESS' | 'FAILURE' | 'SKIPPED';
  type: string | null;
  message: string | null;
  text: string;
}

const INSTALL = 'Install a JDK and Gradle, and put `gradle` on PATH; or commit the wrapper.';
const IDLE_MILLISECONDS = 120_000;
const STATUS = { SUCCESS: 'passed', FAILURE: 'failed', SKIPPED: 'skipped' } as const;
/** Every tree is built from nothing: the engine clears `build`, and these keep the daemon from remembering it. */
const FLAGS = [
  '--continue',
  '--console=plain',
  '--no-build-cache',
  '-Dorg.gradle.configuration-cache=false',
  '-Dorg.gradle.vfs.watch=false',
  `-Dorg.gradle.daemon.idletimeout=${IDLE_MILLISECONDS}`,
  '-Pkotlin.compiler.execution.strategy=in-process',
  '-Pkotlin.incremental=false',
];
const CRASH =
  /Process 'Gradle Test Executor \d+' finished with non-zero exit value \d+|Test process encountered an unexpected problem|Could not complete execution for Gradle Test Executor/;
const ENDED_BY_TEST: Failure = { kind: 'exception', message: 'A test ended the process.' };

/** A build script can do anything, so the whole build is one unit. A daemon of the session's own keeps it warm. */
export class GradleSession implements Session {
  private readonly project: GradleProject;
  private readonly workspace: Workspace;
  private readonly folder: string;
  private readonly shell: Shell;
  private daemon = { pid: 0, seen: 0 };
  private readonly withdraw = atExit(() => this.stopDaemon());

  constructor(project: GradleProject, workspace: Workspace) {
    this.project = project;
    this.workspace = workspace;
    this.folder = fs.mkdtempSync(path.join(workspace.temp, 'gradle-'));
    const initScript = script.replace('TEST_JVM_OPTIONS', JSON.stringify(LATE_OPTIMISING));
    writeInside(path.join(this.folder, 'report.gradle'), initScript);
    const usersOptions = withoutPasswords(process.env['GRADLE_OPTS'] ?? ENGLISH_MESSAGES.join(' '));
    const env = {
      ...gradleHome(workspace),
      // These are for the client, which starts for each build and only talks to the daemon.
      GRADLE_OPTS: [...QUICK_START, usersOptions].join(' '),
      ...inherited(/^ANDROID_(HOME|SDK_ROOT)$/),
      ...workspace.env,
    };
    this.shell = new Shell({ sandbox: workspace.sandbox, cwd: workspace.root, env });
  }

  update = async (): Promise<boolean> => true;

  async list(): Promise<Listing> {
    const files = testFilesIn(this.workspace.tree, this.project.dir);
    return {
      units: files.length > 0 ? [{ id: '.', files }] : [],
      harness: [],
      serial: true,
      hasUntested: this.untestedModules().length > 0,
      trace: { ...WHOLE_TREE, beyond: 'nothing' },
    };
  }

  async run({ timeoutSeconds }: RunRequest): Promise<UnitResult[]> {
    const { project, workspace } = this;
    const started = performance.now();
    const { code, output, lines } = await this.build(project.settings.args, timeoutSeconds);
    if (code !== 0 && COMPILER_CRASH.test(output)) throw compilerCrashed(project, output);
    const errors = compileFailures(output, workspace);
    const crash = CRASH.exec(output)?.[0];
    if (code !== 0 && errors.length === 0 && !crash) throw runnerCrashed(project, output);

    const byModule = groupBy(testFilesIn(workspace.tree, project.dir), moduleOf);
    const results = [...byModule].map(([dir, files]) => {
      const cases = lines.filter((line) => path.relative(path.join(workspace.root, dir), line.dir) === '').map(caseOf);
      const ownError = errors.find(({ file }) => isWithin(path.posix.join(dir, 'src'), file));
      const compileError = cases.length === 0 ? (ownError ?? errors[0]) : undefined;
      if (!crash) return moduleResults(workspace, files, cases, compileError);
      // The tests that a crash cut off are reported as skipped.
      const ran = cases.filter(({ status }) => status !== 'skipped');
      return moduleResults(workspace, files, ran, compileError ?? ENDED_BY_TEST);
    });
    const files = (await Promise.all(results)).flat();
    return [{ unit: '.', files, trace: WHOLE_TREE, milliseconds: performance.now() - started }];
  }

  async buildUntested(): Promise<FileResult[]> {
    const { output } = await this.build(['classes'], this.workspace.timeouts.run);
    const errors = compileFailures(output, this.workspace);
    return this.untestedModules().flatMap(([dir, [first = '']]) => {
      const failure = errors.find(({ file }) => moduleOf(file) === dir);
      return failure ? [{ file: first, tests: [], failure }] : [];
    });
  }

  async close(): Promise<void> {
    this.withdraw();
    this.stopDaemon();
    await this.shell.close();
  }

  /** Each module that has code and no tests, with its source files. */
  private untestedModules(): [string, string[]][] {
    const { tree } = this.workspace;
    const tested = new Set(testFilesIn(tree, this.project.dir).map(moduleOf));
    const sources = tree
      .paths(this.project.dir)
      .filter((file) => JVM_CODE.test(file) && /(^|\/)src\/main\//.test(file));
    return [...groupBy(sources, moduleOf)].filter(([dir]) => !tested.has(dir));
  }

  private async build(
    args: readonly string[],
    timeoutSeconds: number,
  ): Promise<{ code: number | undefined; output: string; lines: Line[] }> {
    const { project, workspace, folder } = this;
    const { program } = project.settings;
    const report = path.join(folder, 'tests.jsonl');
    const pidFile = path.join(folder, 'daemon.pid');
    for (const file of [report, pidFile]) writeInside(file, '');
    const own = [
      `--init-script=${path.join(folder, 'report.gradle')}`,
      `-PtddReport=${report}`,
      `-Dorg.gradle.daemon.registry.base=${folder}`,
    ];
    const command = [...(program === 'gradle' ? [] : ['sh']), program, ...FLAGS, ...own, ...args];
    const cwd = path.join(workspace.root, project.dir);
    const exit = await this.shell.run(command, { cwd, timeoutSeconds });
    this.daemon = { pid: Number(readInside(pidFile)) || this.daemon.pid, seen: Date.now() };
    const limit = timeLimit(timeoutSeconds);
    const { code, output } = checkExit(exit, { project, workspace, install: INSTALL, limit });
    const lines = (readInside(report) ?? '').split('\n').filter(Boolean);
    return { code, output, lines: lines.map((line) => JSON.parse(line) as Line) };
  }

  /** The daemon leaves its client's process group. If this process is killed first, it ends once it has been idle. */
  private stopDaemon(): void {
    // A sandbox ends the daemon by itself, and the numbers of processes in it mean nothing outside.
    if (this.workspace.sandbox !== NO_SANDBOX && process.platform === 'linux') return;
    // Past its idle time the daemon is gone, and its number may be another process's.
    const { pid, seen } = this.daemon;
    if (pid > 0 && Date.now() - seen < IDLE_MILLISECONDS && isAlive(pid)) process.kill(pid);
  }
}

function moduleOf(file: string): string {
  return path.posix.join(file.replace(/(^|\/)src\/.*/, ''), '.');
}

function caseOf({ className, title, result, type, message, text }: Line): ReportedCase {
  const error = { type: type ?? '', message: message ?? '', text, presumed: 'exception' as const };
  return {
    suites: [],
    className: className ?? '',
    title,
    status: STATUS[result],
    ...(result === 'FAILURE' && { error }),
  };
}
