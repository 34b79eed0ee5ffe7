import fs from 'node:fs';
import path from 'node:path';
import { ENGLISH_MESSAGES, withoutPasswords } from '../jvm/toolchain.ts';
import type { Workspace } from '../types.ts';
import { mavenHome } from './home.ts';
import type { MavenProject } from './runner.ts';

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

/** Unlike `argLine`, which a project's own setting would replace, this adds to the command of Surefire's JVM. */
export function forForks(options: readonly string[]): string {
  return `-Dmaven.surefire.debug=${options.join(' ')}`;
}

/** Java takes `user.home` from the system's accounts and not from `HOME`, and a test may expect the two to agree. */
export async function homeOptions({ settings }: MavenProject, { tree, env }: Workspace): Promise<string[]> {
  const configs = await Promise.all(tree.find(/^(pom\.xml|maven\.config)$/).map((file) => tree.text(file)));
  const setsItsOwn = [...configs, ...settings.args].some((text) => text?.includes('-Duser.home='));
  return setsItsOwn ? [] : [`-Duser.home=${env['HOME']}`];
}

/** Another path to a file of the build cache. Java's options are split at spaces, which the user's home may hold. */
export function linkInTemp(file: string, { temp }: Workspace): string {
  const link = path.join(temp, path.basename(file));
  fs.rmSync(link, { recursive: true, force: true });
  fs.symlinkSync(file, link);
  return link;
}
