import fs from 'node:fs';
import path from 'node:path';
import type { Tree } from '../../../git/tree.ts';
import { remember } from '../../../system/collections.ts';
import { digest } from '../../../system/digest.ts';
import { TddError } from '../../../system/errors.ts';
import type { Project, Workspace } from '../../types.ts';
import { hasPackage } from '../packages.ts';
import type { JavaScriptProject } from '../types.ts';
import { runBuild } from './build.ts';
import { type Build, lifecycleBuilds } from './lifecycle.ts';
import { linkModules, modulePaths, type Source } from './link.ts';
import { type Needs, needsOf } from './needs.ts';
import { mayChangeOutput } from './reach-of-change.ts';
import { type Root, rootsFor } from './roots.ts';
import { findInstall, type Install, INSTALL_INPUT } from './source.ts';
import { copyOfUsers, isConfined } from './unwritten.ts';

/** What has been done in one checkout. */
interface Provided {
  /** Names the files that decide the dependencies. */
  inputs: string;
  /** See `Source.isWritable`. */
  isWritable: boolean;
  /** By project folder and runner: the needs of its own root, once all its roots are linked. */
  readonly ready: Map<string, Needs>;
  /** By root. */
  readonly linked: Map<string, Linked>;
  /** A build may use the installed packages, or write among them, so it serves only until they are linked again. */
  timesLinked: number;
  /** The projects and builds that were seen to since a tree was last laid. */
  round: { readonly tree: string; readonly done: Set<string> };
}

interface Linked {
  readonly required: boolean;
  /** See `Install.madeFor`. */
  readonly madeFor: Tree | undefined;
  readonly inputs: string;
  /** Names the base and the links to workspaces. While it holds, nothing is linked again. */
  readonly layout: string;
  readonly paths: readonly string[];
  /** The root has a node_modules. */
  readonly wasMade: boolean;
}

/** A script that names an installed package's folder may write to it. */
const NAMES_PACKAGE_FOLDER = /node_modules\/[^.]/;
const TIDIES = /^(npx |shx )?(rm|rimraf|del-cli|premove|mkdir|mkdirp) [^;&|`$]*$/;
const READ_ONLY = /EROFS|EPERM|read-only file system|operation not permitted/i;

const checkouts = new Map<string, Provided>();
/** Names the trees for which no other tree's install may stand in: see `inputsOf`. */
const needOwnInstall = new Set<string>();

export interface Wants {
  /** The builds that the test script runs first. */
  readonly pretest: readonly Build[];
  readonly runnerPackage: string | undefined;
  /** The project, where traces show which packages its tests load. */
  readonly traced?: JavaScriptProject | undefined;
}

/** Gives the checkout the dependencies of the tree that is laid, then runs the builds that its tests need. */
export async function provide(project: Project, wants: Wants, workspace: Workspace): Promise<void> {
  const { tree } = workspace;
  const state = stateOf(workspace);
  const namesPackage = wants.pretest.some(({ line }) => NAMES_PACKAGE_FOLDER.test(line));
  if (namesPackage && !isConfined(workspace)) makeWritable(workspace);
  try {
    // Nothing traces a build.
    const isTraced = wants.traced !== undefined && wants.pretest.length === 0;
    if (!isTraced) requireOwnInstall(workspace);
    const needs = await linkProject(project, wants, state, workspace);
    const builds = [...(await lifecycleBuilds(tree, needs, project.dir)), ...wants.pretest];
    if (builds.length > 0 && requireOwnInstall(workspace)) await linkProject(project, wants, state, workspace);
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

/** From its next `provide` on, the checkout has packages of its own to write to. False where it already had. */
export function makeWritable(workspace: Workspace): boolean {
  const state = stateOf(workspace);
  if (state.isWritable) return false;
  state.isWritable = true;
  return true;
}

/** The other trees whose installs stand in for that of the tree that is laid. */
export function standIns(workspace: Workspace): Tree[] {
  return [...stateOf(workspace).linked.values()].flatMap(({ madeFor }) => madeFor ?? []);
}

/** From its next `provide` on, the tree gets its own install. True where another stands in now. */
export function requireOwnInstall(workspace: Workspace): boolean {
  needOwnInstall.add(inputsOf(workspace));
  return standIns(workspace).length > 0;
}

/** Names the packages that are linked now. A runner that is kept warm remembers where it found them. */
export function layoutOf(workspace: Workspace): string {
  return [...stateOf(workspace).linked.values()]
    .map(({ layout }) => layout)
    .sort()
    .join();
}

function inputsOf({ tree }: Workspace): string {
  return digest(tree.find(INSTALL_INPUT).map((file) => [file, tree.entry(file)?.oid]));
}

function stateOf({ root }: Workspace): Provided {
  return remember(checkouts, root, () => ({
    inputs: '',
    isWritable: false,
    ready: new Map(),
    linked: new Map(),
    timesLinked: 0,
    round: { tree: '', done: new Set() },
  }));
}

async function linkProject(
  project: Project,
  { runnerPackage, traced }: Wants,
  state: Provided,
  workspace: Workspace,
): Promise<Needs> {
  forgetStale(state, workspace);
  const mayStandIn = needOwnInstall.has(inputsOf(workspace)) ? undefined : traced;
  const key = JSON.stringify([project.dir, runnerPackage]);
  let needs = state.ready.get(key);
  if (!needs) {
    const [own, ...others] = await rootsFor(project.dir, runnerPackage, workspace);
    needs = await linkRoot(own, mayStandIn, state, workspace);
    for (const root of others) await linkRoot(root, mayStandIn, state, workspace);
    state.ready.set(key, needs);
  }
  return needs;
}

function forgetStale(state: Provided, workspace: Workspace): void {
  const { tree } = workspace;
  const inputs = digest(inputsOf(workspace), state.isWritable, needOwnInstall.has(inputsOf(workspace)));
  const changed = inputs !== state.inputs;
  state.inputs = inputs;
  if (changed) state.ready.clear();
  for (const [root, { paths, wasMade }] of state.linked) {
    const isLeftOver = changed && !paths.every((modules) => hasPackage(tree, path.posix.dirname(modules)));
    // A test may delete node_modules, and a commit may hold a link by that name.
    if (!isLeftOver && hasModules(root, workspace) === wasMade) continue;
    unlink(paths, workspace);
    state.linked.delete(root);
    state.ready.clear();
  }
}

function hasModules(dir: string, { root }: Workspace): boolean {
  return fs.lstatSync(path.join(root, dir, 'node_modules'), { throwIfNoEntry: false })?.isDirectory() ?? false;
}

async function linkRoot(
  { dir, required }: Root,
  traced: JavaScriptProject | undefined,
  state: Provided,
  workspace: Workspace,
): Promise<Needs> {
  const needs = await needsOf(workspace.tree, dir);
  const earlier = state.linked.get(dir);
  if (earlier?.inputs === state.inputs && (earlier.required || !required)) return needs;

  const paths = modulePaths(needs, workspace);
  const install: Install = required ? await findInstall(needs, workspace, traced) : { base: workspace.userRoot };
  const source = await sourceOf(install, paths, state.isWritable, workspace);
  const layout = digest(
    source,
    paths,
    needs.links.map(({ to, ...link }) => [link, to.dir, to.manifest.bin]),
  );
  if (layout !== earlier?.layout) {
    state.linked.delete(dir);
    unlink(earlier?.paths ?? [], workspace);
    for (const modules of paths) workspace.keep(modules);
    linkModules(needs, source, workspace);
    state.timesLinked++;
  }
  state.linked.set(dir, {
    required,
    madeFor: install.madeFor,
    inputs: state.inputs,
    layout,
    paths,
    wasMade: hasModules(dir, workspace),
  });
  return needs;
}

async function sourceOf(
  { base }: Install,
  paths: readonly string[],
  isWritable: boolean,
  workspace: Workspace,
): Promise<Source> {
  const couldWriteToUsers = base === workspace.userRoot && !isConfined(workspace) && !isWritable;
  return { base, linked: couldWriteToUsers ? await copyOfUsers(paths, workspace) : base, isWritable };
}

function unlink(paths: readonly string[], { root, tree }: Workspace): void {
  for (const modules of paths) {
    if (!tree.hasFolder(modules)) fs.rmSync(path.join(root, modules), { recursive: true, force: true });
  }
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
    const mayFail = step.event === 'prepare';
    const onlyTidies = TIDIES.test(step.line);
    await workspace.build({ name, onlyTidies, mayFail, mayChange, run: () => runBuild(step, workspace) });
    done.add(JSON.stringify(step));
  }
}
