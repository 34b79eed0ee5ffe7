import { posix } from 'node:path';
import type { ProjectSettings } from '../../config/schema.ts';
import type { Tree } from '../../git/tree.ts';
import { belongsToTests } from '../../model/paths.ts';
import { unique } from '../../system/collections.ts';
import { outermost } from '../cold/project.ts';
import { wordsOf } from '../compiled/settings.ts';
import { toolchainDigest } from '../jvm/toolchain.ts';
import { defineRunner } from '../define.ts';
import type { Project } from '../types.ts';

export interface GradleProject extends Project {
  readonly settings: {
    readonly program: 'gradle' | './gradlew';
    /** The tasks and options to run. */
    readonly args: readonly string[];
  };
}

const SCRIPT = /^(build|settings)\.gradle(\.kts)?$/;
const TEST_FILE = /(^|\/)src\/(test|\w+Test)\/(?!resources\/).*\.(java|kt|groovy|scala)$/;
const BUILD_LOGIC = /(^|\/)(buildSrc|build-logic)\//;

export const runner = defineRunner<GradleProject>({
  name: 'gradle',
  detect,
  configure,
  isHarness: (path) => BUILD_LOGIC.test(path),
  // Dependencies and test settings are one program, which cannot be taken apart.
  manifest: { name: SCRIPT, restoreHarness: (_path, _earlier, later) => later },
  reaches: () => false,
  fingerprint: (_project, host) => toolchainDigest('gradle', host),

  command(project, _units, only) {
    const { program, args } = project.settings;
    const name = only?.filter((part) => !part.startsWith('['));
    return [program, ...args, ...(name ? ['--tests', `*${name.slice(0, -1).join('$')}.${name.at(-1)}`] : [])];
  },

  async start(project, workspace) {
    const { GradleSession } = await import('./session.ts');
    return new GradleSession(project, workspace);
  },
});

export function testFilesIn(tree: Tree, dir: string): string[] {
  return tree.paths(dir).filter((file) => TEST_FILE.test(file) && !BUILD_LOGIC.test(file));
}

/** The outermost folders with a script and tests. One that has a POM too is left to Maven. */
function detect(tree: Tree): GradleProject[] {
  const scripts = tree.find(SCRIPT).filter((file) => !belongsToTests(file) && !file.includes('node_modules/'));
  return outermost(unique(scripts.map(posix.dirname)))
    .filter((dir) => !tree.has(posix.join(dir, 'pom.xml')) && testFilesIn(tree, dir).length > 0)
    .map((dir) => projectIn(tree, dir, []));
}

function configure({ dir, testRunner, testCommand }: ProjectSettings, tree: Tree): GradleProject | undefined {
  const words = (testCommand !== undefined && wordsOf(testCommand)) || [];
  const isGradle = /^(\.\/)?gradlew?$/.test(words[0] ?? '');
  return isGradle || testRunner === 'gradle' ? projectIn(tree, dir, isGradle ? words : []) : undefined;
}

function projectIn(tree: Tree, dir: string, [program, ...args]: readonly string[]): GradleProject {
  const hasWrapper = ['gradlew', 'gradle/wrapper/gradle-wrapper.jar'].every((file) => tree.has(posix.join(dir, file)));
  const settings = {
    program: hasWrapper && program !== 'gradle' ? ('./gradlew' as const) : ('gradle' as const),
    args: args.length > 0 ? args : ['test'],
  };
  return { runner: 'gradle', dir, settings };
}
