import { TddError } from '../../../system/errors.ts';
import type { Project, Workspace } from '../../types.ts';
import { runBuild } from './build.ts';
import { type Build, lifecycleBuilds } from './lifecycle.ts';
import type { Needs } from './needs.ts';
import { linkProject, makeWritable, requireOwnInstall, stateOf, unlink, type WantedPackages } from './provided.ts';
import { mayChangeOutput } from './reach-of-change.ts';
import { isConfined } from './unwritten.ts';

/** A script that names an installed package's folder may write to it. */
const NAMES_PACKAGE_FOLDER = /node_modules\/[^.]/;
const TIDIES = /^(npx |shx )?(rm|rimraf|del-cli|premove|mkdir|mkdirp) [^;&|`$]*$/;
const READ_ONLY = /EROFS|EPERM|read-only file system|operation not permitted/i;

export interface Wants extends WantedPackages {
  /** The builds that the test script runs first. */
  readonly pretest: readonly Build[];
}

/** Gives the checkout the dependencies of the tree that is laid, then runs the builds that its tests need. */
export async function provide(project: Project, wants: Wants, workspace: Workspace): Promise<void> {
  const { tree } = workspace;
  const namesPackage = wants.pretest.some(({ line }) => NAMES_PACKAGE_FOLDER.test(line));
  if (namesPackage && !isConfined(workspace)) makeWritable(workspace);
  try {
    // Nothing traces a build.
    const isTraced = wants.traced !== undefined && wants.pretest.length === 0;
    if (!isTraced) requireOwnInstall(workspace);
    const needs = await linkProject(project, wants, workspace);
    const hasOwnBuild = wants.pretest.length > 0 || workspace.hasPrepare;
    const builds = [...(await lifecycleBuilds(tree, needs, project.dir, hasOwnBuild)), ...wants.pretest];
    if (builds.length > 0 && requireOwnInstall(workspace)) await linkProject(project, wants, workspace);
    await build(builds, project, needs, workspace);
  } catch (error) {
    if (!(error instanceof TddError && wasRefusedWrite(error.output ?? '') && makeWritable(workspace))) throw error;
    await provide(project, wants, workspace);
  }
}

/** Whether an error says that the sandbox kept a program from writing into an installed package. */
export function wasRefusedWrite(error: string): boolean {
  return READ_ONLY.test(error) && error.includes('node_modules');
}

/** Projects in one checkout share their builds. The same project again means that a tree was laid again. */
async function build(builds: readonly Build[], project: Project, needs: Needs, workspace: Workspace): Promise<void> {
  if (builds.length === 0) return;
  const state = stateOf(workspace);
  const mayChange = state.isWritable
    ? undefined
    : (file: string, output: string) => mayChangeOutput(needs, file, output);
  const caller = JSON.stringify(project);
  if (state.round.tree !== workspace.tree.id || state.round.done.has(caller)) {
    state.round = { tree: workspace.tree.id, done: new Set() };
    // An incremental build keeps its record there, and would take the output that was cleared for up to date.
    const caches = [...state.linked.values()].flatMap(({ paths }) =>
      paths.flatMap((at) => [`${at}/.cache`, `${at}/.tmp`]),
    );
    await workspace.build({ name: 'clear caches', onlyTidies: true, run: async () => unlink(caches, workspace) });
  }
  const { done } = state.round;
  const shared = new Set(done);
  done.add(caller);
  for (const step of builds) {
    if (shared.has(JSON.stringify(step))) continue;
    const name = JSON.stringify([step, state.timesLinked]);
    const { mayFail = false } = step;
    const onlyTidies = TIDIES.test(step.line);
    await workspace.build({ name, onlyTidies, mayFail, mayChange, run: () => runBuild(step, workspace) });
    done.add(JSON.stringify(step));
  }
}
