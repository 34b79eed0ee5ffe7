import path from 'node:path';
import { closest } from 'fastest-levenshtein';
import type { Policy, ProjectSettings } from '../config/schema.ts';
import type { Tree } from '../git/tree.ts';
import { runners } from '../runners/index.ts';
import type { Project } from '../runners/types.ts';
import { TddError } from '../system/errors.ts';

/** The projects of a tree: those that the policy describes, or else those that the runners detect. */
export async function projectsOf(
  tree: Tree,
  policy: Pick<Policy, 'framework' | 'projects' | 'app'>,
): Promise<Project[]> {
  const described = [...(policy.framework ? [policy.framework] : []), ...policy.projects];
  if (described.length === 0) return detect(tree, policy.app !== undefined);
  const settings = described.map((one) => ({
    ...one,
    dir: path.posix.join(one.dir.replaceAll('\\', '/'), '.').replace(/\/$/, ''),
  }));
  return (await Promise.all(settings.map((one) => configure(one, tree)))).flat();
}

async function detect(tree: Tree, hasApp = false): Promise<Project[]> {
  return (await Promise.all(runners.map((runner) => runner.detect(tree, hasApp)))).flat();
}

async function configure(given: ProjectSettings, tree: Tree): Promise<Project[]> {
  if (!tree.hasFolder(given.dir)) return [];
  const name = given.testRunner
    ?.trim()
    .toLowerCase()
    .replaceAll(/[\s:_]/g, '-');
  if (name === undefined && given.testCommand === undefined) {
    return (await detect(tree)).filter(({ dir }) => dir === given.dir);
  }
  const names = runners.map((runner) => runner.name);
  if (name !== undefined && !names.includes(name) && !given.report) {
    throw new TddError(
      `The policy names the runner "${given.testRunner}", which tdd does not know (the nearest is "${closest(name, names)}").`,
      `Use one of ${names.join(', ')}; or give \`testCommand\` and \`report\` for any command that writes JUnit XML or TAP.`,
    );
  }
  const settings = { ...given, testRunner: given.report ? 'command' : name };
  // The runner for any command comes last, so that a known runner is traced and not just run.
  for (const runner of runners.toSorted((a, b) => Number(a.name === 'command') - Number(b.name === 'command'))) {
    if (settings.testRunner !== undefined && settings.testRunner !== runner.name) continue;
    const project = await runner.configure(settings, tree);
    if (project) return [project];
  }
  return [];
}
