import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { digest } from '../../system/digest.ts';
import { describeProject } from '../failures.ts';
import { COMPILER_CRASH } from '../jvm/failures.ts';
import { ENGLISH_MESSAGES, javaProgram, QUICK_START } from '../jvm/toolchain.ts';
import { type Job, launch, timeLimit } from '../launch.ts';
import type { Workspace } from '../types.ts';
import { linkInTemp, mavenEnv, mavenLine } from './command.ts';
import { warmingExtension } from './extension.ts';
import type { MavenProject } from './runner.ts';
import { versioning } from './versioning.ts';
import { type Ended, MavenProcess } from './warm.ts';

export interface Build {
  readonly goal: 'compile' | 'test';
  readonly flags: readonly string[];
  /** From the project's folder. With none, all are built. */
  readonly modules: readonly string[];
  /** For the JVM that Surefire starts. */
  readonly forkOptions: readonly string[];
}

const INSTALL = 'Install a JDK and Maven, and put `mvn` on PATH.';
const LACKS_DOWNLOAD = /offline mode|\(offline\)|is offline|No plugin found/;
const EXTENSIONS = 'maven.ext.class.path';

/** The project's own Maven in one checkout. To start it costs more than most builds do, so it is kept running. */
export class Maven {
  private readonly project: MavenProject;
  private readonly workspace: Workspace;
  private warm: { process: MavenProcess; setUp: string } | undefined;

  constructor(project: MavenProject, workspace: Workspace) {
    this.project = project;
    this.workspace = workspace;
  }

  /** Builds off the network, and again with it where the user's repository lacks something. */
  async build(build: Build, seconds: number): Promise<Ended> {
    const args = argumentsOf(build);
    let ended = inPlainText(await this.buildWarm(build, this.job(seconds)));
    if (ended.code !== 0 && LACKS_DOWNLOAD.test(ended.log)) {
      await this.close();
      ended = await this.download(args, seconds);
    }
    // Code that is not optimised takes more stack, so javac may overflow where it would not have.
    if (ended.log.includes('StackOverflowError') && COMPILER_CRASH.test(ended.log)) {
      await this.close();
      ended = await this.runOnce(['--no-transfer-progress', ...args], [], seconds);
    }
    return ended;
  }

  /** Runs a Maven of its own, with the network. */
  download(args: readonly string[], seconds = 0): Promise<Ended> {
    const { project, workspace } = this;
    workspace.note(`Fetching the dependencies of ${describeProject(project)}`);
    const limit = Math.max(seconds, workspace.timeouts.install);
    return this.runOnce(['--no-transfer-progress', ...args], QUICK_START, limit);
  }

  /** Runs JaCoCo's command line, in Maven's JVM where there is one. It gives whether that succeeded. */
  async runJacoco(jar: string, args: readonly string[]): Promise<boolean> {
    const { workspace, warm } = this;
    const job = this.job(workspace.timeouts.run);
    if (warm?.process.isReady) return (await warm.process.ask(['jacoco', jar, ...args], job)).code === 0;
    const command = [javaProgram(workspace), ...ENGLISH_MESSAGES, ...QUICK_START, '-jar', jar, ...args];
    return (await launch(command, { ...job, env: workspace.env })).code === 0;
  }

  async close(): Promise<void> {
    await this.warm?.process.close();
    this.warm = undefined;
  }

  private async buildWarm(build: Build, job: Job): Promise<Ended> {
    const setUp = digest(build.flags, await this.settingsInTree());
    if (this.warm?.process.isReady && this.warm.setUp === setUp) {
      return this.warm.process.ask(['build', build.goal, build.modules.join(','), build.forkOptions.join(' ')], job);
    }
    await this.close();
    const options = [...QUICK_START, ...(await this.extensionOptions())];
    const started = this.job(job.limit.seconds);
    this.warm = { process: this.start(['--offline', ...argumentsOf(build)], options, started), setUp };
    return this.warm.process.answer(started);
  }

  private async runOnce(args: readonly string[], options: readonly string[], seconds: number): Promise<Ended> {
    const job = this.job(seconds);
    return inPlainText(await this.start(args, options, job).answer(job));
  }

  private start(args: readonly string[], options: readonly string[], job: Job): MavenProcess {
    const { project, workspace } = this;
    const command = mavenLine(project, workspace, [...project.settings.args, ...args]);
    return new MavenProcess(command, mavenEnv(workspace, options), job);
  }

  /** None where the project names extensions of its own by the same property, since ours would take their place. */
  private async extensionOptions(): Promise<string[]> {
    const { project, workspace } = this;
    const configs = await Promise.all(workspace.tree.find(/^jvm\.config$/).map((file) => workspace.tree.text(file)));
    if (configs.some((text) => text?.includes(EXTENSIONS))) return [];
    const folder = await warmingExtension(project, workspace);
    return folder === undefined ? [] : [`-D${EXTENSIONS}=${linkInTemp(folder, workspace)}`];
  }

  /**
   * All that Maven reads only as it starts, and all that chooses plugins and dependencies, which plugins remember. The
   * project's own version is neither.
   */
  private async settingsInTree(): Promise<unknown> {
    const { tree } = this.workspace;
    const { dir, settings } = this.project;
    const poms = new Map<string, string>();
    for (const file of tree.find(versioning.files)) poms.set(file, (await tree.text(file)) ?? '');
    const named = settings.args.map((word) => path.posix.join(dir, word.replace(/.*=/, '')));
    const others = tree.paths().filter((file) => /(^|\/)(\.mvn\/|mvnw$|\w*settings\.xml$)/.test(file));
    return [
      versioning.split(poms)?.rest ?? [...poms],
      [...others, ...named].map((file) => [file, tree.entry(file)?.oid]),
    ];
  }

  private job(seconds: number): Job {
    return { project: this.project, workspace: this.workspace, install: INSTALL, limit: timeLimit(seconds) };
  }
}

function argumentsOf({ goal, flags, modules, forkOptions }: Build): string[] {
  const chosen = modules.length > 0 ? ['--also-make', '--projects', modules.join(',')] : [];
  // Unlike `argLine`, which a project's own setting would replace, this one is added to the command of the fork.
  return [...flags, `-Dmaven.surefire.debug=${forkOptions.join(' ')}`, ...chosen, goal];
}

function inPlainText({ code, log }: Ended): Ended {
  return { code, log: stripVTControlCharacters(log) };
}
