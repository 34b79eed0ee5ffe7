import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { describeProject } from '../failures.ts';
import { COMPILER_CRASH } from '../jvm/failures.ts';
import type { Jacoco } from '../jvm/jacoco.ts';
import { ENGLISH_MESSAGES, QUICK_START, withoutPasswords } from '../jvm/toolchain.ts';
import { launch, requireNotKilled, timeLimit } from '../launch.ts';
import type { Workspace } from '../types.ts';
import { mavenHome } from './home.ts';
import type { MavenProject } from './runner.ts';

const JACOCO = '0.8.14';
const COPY = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy';
const INSTALL = 'Install a JDK and Maven, and put `mvn` on PATH.';
const LOG_LIMIT = 64_000_000;

/** Runs Maven off the network, and again with it where the user's repository lacks something. */
export async function maven(
  project: MavenProject,
  workspace: Workspace,
  args: readonly string[],
  seconds: number,
): Promise<{ code: number | undefined; log: string }> {
  const attempt = async (flags: string[], timeoutSeconds: number, tuning = QUICK_START): ReturnType<typeof maven> => {
    const job = { project, workspace, install: INSTALL, limit: timeLimit(timeoutSeconds) };
    const line = mavenLine(project, workspace, [...flags, ...args]);
    // A compiler's crash goes to standard error, and only its place in the log says which step it belongs to.
    let log = '';
    const onOutput = (text: string): void => {
      if (log.length < LOG_LIMIT) log += text;
    };
    const exit = await launch(line, { ...job, env: mavenEnv(workspace, tuning), onOutput });
    requireNotKilled(exit, job);
    // Code that is not optimised takes more stack, so javac may overflow where it would not have.
    if (tuning.length > 0 && log.includes('StackOverflowError') && COMPILER_CRASH.test(log)) {
      return attempt(flags, timeoutSeconds, []);
    }
    return { code: exit.code, log: stripVTControlCharacters(log) };
  };
  const offline = await attempt(['--offline'], seconds);
  if (offline.code === 0 || !/offline mode|\(offline\)|is offline|No plugin found/.test(offline.log)) return offline;
  workspace.note(`Fetching the dependencies of ${describeProject(project)}`);
  return attempt(['--no-transfer-progress'], Math.max(seconds, workspace.timeouts.install));
}

/** JaCoCo's agent and reporter, from the user's own Maven repositories. Undefined where they cannot be had. */
export async function fetchJacoco(project: MavenProject, workspace: Workspace): Promise<Jacoco | undefined> {
  const fetch = async (artifact: string, classifier: string): Promise<string | undefined> => {
    const name = `${artifact}-${JACOCO}-${classifier}.jar`;
    const kept = path.join('org/jacoco', artifact, JACOCO, name);
    // Surefire splits its options at spaces, which the repository's path may hold.
    const copy = path.join(workspace.temp, name);
    const cached = path.join(mavenHome(workspace).repository, kept);
    if (fs.existsSync(cached)) {
      fs.rmSync(copy, { force: true });
      fs.symlinkSync(cached, copy);
      return copy;
    }
    const args = [
      '--non-recursive',
      COPY,
      `-Dartifact=org.jacoco:${artifact}:${JACOCO}:jar:${classifier}`,
      `-DoutputDirectory=${workspace.temp}`,
    ];
    await maven(project, workspace, [...project.settings.args, ...args], workspace.timeouts.install);
    return fs.existsSync(copy) ? copy : undefined;
  };
  const agent = await fetch('org.jacoco.agent', 'runtime');
  const cli = agent && (await fetch('org.jacoco.cli', 'nodeps'));
  return agent && cli ? { agent, cli } : undefined;
}

/** The project's Maven, with the branch's own repository. */
export function mavenLine({ dir, settings }: MavenProject, workspace: Workspace, args: readonly string[]): string[] {
  const program = settings.program === 'mvn' ? ['mvn'] : ['sh', path.join(workspace.root, dir, settings.program)];
  return [...program, '--batch-mode', `-Dmaven.repo.local=${mavenHome(workspace).repository}`, ...args];
}

export function mavenEnv(workspace: Workspace, tuning: readonly string[] = []): Record<string, string> {
  const { env } = workspace;
  const { folder, wrapper } = mavenHome(workspace);
  const { MAVEN_OPTS = '', MAVEN_ARGS = '' } = process.env;
  const options = [
    ...ENGLISH_MESSAGES,
    ...tuning,
    `-Duser.home=${folder}`,
    withoutPasswords(MAVEN_OPTS),
    env['MAVEN_OPTS'],
  ];
  return {
    MAVEN_USER_HOME: wrapper,
    MAVEN_ARGS: withoutPasswords(MAVEN_ARGS),
    ...env,
    MAVEN_OPTS: options.filter(Boolean).join(' '),
  };
}
