import path from 'node:path';
import { digest } from '../../system/digest.ts';
import { describeProject } from '../failures.ts';
import { COMPILER_CRASH } from '../jvm/failures.ts';
import { ENGLISH_MESSAGES, javaProgram, QUICK_START } from '../jvm/toolchain.ts';
import { type Job, launch, timeLimit } from '../launch.ts';
import type { Workspace } from '../types.ts';
import { forForks, linkInTemp, mavenEnv, mavenLine } from './command.ts';
import { warmingExtension } from './extension.ts';
import type { MavenProject } from './runner.ts';
import { type Ended, MavenProcess } from './process.ts';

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
const ONLINE = '--no-transfer-progress';
const READ_AT_START = /(^|\/)(\.mvn\/|mvnw$)|(settings|toolchains)\.xml$/;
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
    let ended = await this.buildOffline(build, seconds);
    if (ended.code !== 0 && LACKS_DOWNLOAD.test(ended.log)) {
      // Maven remembers what it could not find, so this takes a new one.
      ended = await this.restart(build, ONLINE, this.announceDownload(seconds));
    }
    // Code that is not optimised takes more stack, so javac may overflow where it would not have.
    if (ended.log.includes('StackOverflowError') && COMPILER_CRASH.test(ended.log)) {
      await this.close();
      ended = await this.runOnce([ONLINE, ...argumentsOf(build)], [], seconds);
    }
    return ended;
  }

  /** Runs a Maven of its own, with the network. */
  download(args: readonly string[]): Promise<Ended> {
    return this.runOnce([ONLINE, ...args], QUICK_START, this.announceDownload(0));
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

  private async buildOffline(build: Build, seconds: number): Promise<Ended> {
    const { warm } = this;
    const canGoOn = warm?.process.isReady && warm.setUp === this.setUpFor(build);
    if (!canGoOn) return this.restart(build, '--offline', seconds);
    const words = ['build', build.goal, build.modules.join(','), build.forkOptions.join(' ')];
    return warm.process.ask(words, this.job(seconds));
  }

  private async restart(build: Build, network: string, seconds: number): Promise<Ended> {
    await this.close();
    const options = [...QUICK_START, ...(await this.extensionOptions())];
    const [setUp, job] = [this.setUpFor(build), this.job(seconds)];
    this.warm = { process: this.start([network, ...argumentsOf(build)], options, job), setUp };
    return this.warm.process.answer(job);
  }

  private runOnce(args: readonly string[], options: readonly string[], seconds: number): Promise<Ended> {
    const job = this.job(seconds);
    return this.start(args, options, job).answer(job);
  }

  /** Gives the seconds that a run which also downloads may take. */
  private announceDownload(seconds: number): number {
    this.workspace.note(`Fetching the dependencies of ${describeProject(this.project)}`);
    return Math.max(seconds, this.workspace.timeouts.install);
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

  /** All that Maven reads only as it starts. The policy's command may name a file of settings. */
  private setUpFor({ flags }: Build): string {
    const { tree } = this.workspace;
    const { dir, settings } = this.project;
    const named = settings.args.map((word) => path.posix.join(dir, word.replace(/.*=/, '')));
    const files = [...tree.paths().filter((file) => READ_AT_START.test(file)), ...named];
    return digest(
      flags,
      files.map((file) => [file, tree.entry(file)?.oid]),
    );
  }

  private job(seconds: number): Job {
    return { project: this.project, workspace: this.workspace, install: INSTALL, limit: timeLimit(seconds) };
  }
}

function argumentsOf({ goal, flags, modules, forkOptions }: Build): string[] {
  const chosen = modules.length > 0 ? ['--also-make', '--projects', modules.join(',')] : [];
  return [...flags, forForks(forkOptions), ...chosen, goal];
}
