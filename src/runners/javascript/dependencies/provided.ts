import fs from 'node:fs';
import path from 'node:path';
import type { Tree } from '../../../git/tree.ts';
import { remember } from '../../../system/collections.ts';
import { digest } from '../../../system/digest.ts';
import type { Project, Workspace } from '../../types.ts';
import { hasPackage } from '../packages.ts';
import type { JavaScriptProject } from '../types.ts';
import { linkModules, modulePaths, type Source } from './link.ts';
import { type Needs, needsOf } from './needs.ts';
import { type Root, rootsFor } from './roots.ts';
import { findInstall, type Install, INSTALL_INPUT } from './source.ts';
import { copyOfUsers, isConfined } from './unwritten.ts';

// Which packages each checkout has linked, and linking them anew when a tree needs others.

/** What has been done in one checkout. */
export interface Provided {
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

const checkouts = new Map<string, Provided>();
/** Names the trees for which no other tree's install may stand in: see `inputsOf`. */
const needOwnInstall = new Set<string>();

export interface WantedPackages {
  readonly runnerPackage: string | undefined;
  /** The project, where traces show which packages its tests load. */
  readonly traced?: JavaScriptProject | undefined;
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

export function stateOf({ root }: Workspace): Provided {
  return remember(checkouts, root, () => ({
    inputs: '',
    isWritable: false,
    ready: new Map(),
    linked: new Map(),
    timesLinked: 0,
    round: { tree: '', done: new Set() },
  }));
}

export async function linkProject(
  project: Project,
  { runnerPackage, traced }: WantedPackages,
  workspace: Workspace,
): Promise<Needs> {
  const state = stateOf(workspace);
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

export function unlink(paths: readonly string[], { root, tree }: Workspace): void {
  for (const modules of paths) {
    if (!tree.hasFolder(modules)) fs.rmSync(path.join(root, modules), { recursive: true, force: true });
  }
}
