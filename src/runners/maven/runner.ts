import { posix } from 'node:path';
import type { ProjectSettings } from '../../config/schema.ts';
import type { Tree } from '../../git/tree.ts';
import { belongsToTests } from '../../model/paths.ts';
import { wordsOf } from '../compiled/settings.ts';
import { toolchainDigest } from '../jvm/toolchain.ts';
import { defineRunner } from '../define.ts';
import { ignoringNewVersion } from '../own-version.ts';
import type { Project } from '../types.ts';
import { restoreSurefire } from './harness.ts';

export interface MavenProject extends Project {
  readonly settings: {
    readonly program: 'mvn' | './mvnw';
    /** The profiles, properties and settings of the policy's command. */
    readonly args: readonly string[];
  };
}

const POM = /^pom\.xml$/;
const NOT_THE_PRODUCT = /(^|\/)(src|target|node_modules|vendor|examples?|templates?)\//;
const WITH_VALUE = /^(-[PDs]|-gs|--(activate-profiles|define|settings|global-settings))$/;

export const runner = defineRunner<MavenProject>({
  name: 'maven',
  detect,
  configure,
  isHarness: (path) => /(^|\/)(\.mvn\/\w+\.config|junit-platform\.properties)$/.test(path),
  manifest: { name: POM, restoreHarness: (_path, earlier, later) => restoreSurefire(earlier, later) },
  reaches: ({ path }) => /(^|\/)(pom\.xml$|\.mvn\/|mvnw$)/.test(path),
  harmless: ignoringNewVersion(() => import('./versioning.ts')),
  fingerprint: (_project, host) => toolchainDigest('mvn', host),

  command(project, units, only) {
    const { program, args } = project.settings;
    const modules = (units ?? []).map((dir) => posix.relative(project.dir, dir)).filter(Boolean);
    const name = only?.filter((part) => !part.startsWith('['));
    const filter = name
      ? [`-Dtest=${name.slice(0, -1).join('$')}#${name.at(-1)}`, '-Dsurefire.failIfNoSpecifiedTests=false']
      : [];
    return [program, ...args, ...(modules.length > 0 ? ['-am', '-pl', modules.join(',')] : []), ...filter, 'test'];
  },

  async place(project, command, workspace) {
    const { forForks, homeOptions, mavenLine, mavenEnv } = await import('./command.ts');
    const args = [forForks(await homeOptions(project, workspace)), ...(command as string[]).slice(1)];
    return { command: mavenLine(project, workspace, args), env: mavenEnv(workspace) };
  },

  async start(project, workspace) {
    const { MavenSession } = await import('./session.ts');
    return new MavenSession(project, workspace);
  },
});

/** Each POM that no other lists as a module. */
async function detect(tree: Tree): Promise<MavenProject[]> {
  const dirs = tree
    .find(POM)
    .filter((file) => !belongsToTests(file) && !NOT_THE_PRODUCT.test(file))
    .map(posix.dirname);
  if (dirs.length === 0) return [];
  const { reactorOf } = await import('./poms.ts');
  const listed = new Set(
    (await Promise.all(dirs.map((dir) => reactorOf(tree, dir)))).flat().flatMap(({ modules }) => modules),
  );
  return dirs.filter((dir) => !listed.has(dir)).map((dir) => projectIn(tree, dir, []));
}

function configure({ dir, testRunner, testCommand }: ProjectSettings, tree: Tree): MavenProject | undefined {
  const words = (testCommand !== undefined && wordsOf(testCommand)) || [];
  const isMaven = /^(\.\/)?mvnw?$/.test(words[0] ?? '');
  return isMaven || testRunner === 'maven' ? projectIn(tree, dir, isMaven ? words : []) : undefined;
}

function projectIn(tree: Tree, dir: string, words: readonly string[]): MavenProject {
  const hasWrapper = ['mvnw', '.mvn/wrapper/maven-wrapper.properties'].every((file) => tree.has(posix.join(dir, file)));
  const args = words.filter(
    (word, at) =>
      /^-[PD]./.test(word) || WITH_VALUE.test(word.replace(/=.*/, '')) || WITH_VALUE.test(words[at - 1] ?? ''),
  );
  return { runner: 'maven', dir, settings: { program: hasWrapper && words[0] !== 'mvn' ? './mvnw' : 'mvn', args } };
}
