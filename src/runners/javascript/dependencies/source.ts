import { posix } from 'node:path';
import type { Tree } from '../../../git/tree.ts';
import { remember } from '../../../system/collections.ts';
import { isReady } from '../../store.ts';
import type { Trace } from '../../result-types.ts';
import type { Workspace } from '../../types.ts';
import { MANIFEST_FILE } from '../harness.ts';
import type { JavaScriptProject } from '../types.ts';
import { modulePaths } from './link.ts';
import { hasLockfile } from './manager.ts';
import { type Needs, needsOf } from './needs.ts';
import { isReusable } from './reusable.ts';

// Bots bump linters and release tools every week, and an install for each bump would take longer than the tests. So
// the install of another tree may stand in for the tree's own. A result from it counts only if its trace shows that
// everything that it loaded is what the tree locks.

/** An install: the user's checkout, or a folder in the store. */
export interface Install {
  readonly base: string;
  /** The other tree that it was made for, where it only stands in. */
  readonly madeFor?: Tree;
}

interface Requested {
  readonly tree: Tree;
  readonly base: string;
  readonly done: Promise<void>;
}

/** The names of the files that decide what is installed. */
export const INSTALL_INPUT =
  /^(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|\.npmrc|\.yarnrc(\.yml)?|bunfig\.toml|\.pnpmfile\.[cm]js|.+\.(patch|tgz|tar|tar\.gz))$/;

const RUNNER_ALONE: Trace = { loads: [], reads: [], lists: [], packages: [], beyond: 'nothing' };

/** The installs that this process has asked the store for, by repository and root. Some may be under way. */
const requested = new Map<string, Requested[]>();

/** The install for the tree that is laid. With `traced`, only that project's traced tests will use it. */
export async function findInstall(needs: Needs, workspace: Workspace, traced?: JavaScriptProject): Promise<Install> {
  const { tree, userRoot } = workspace;
  const isCommitted = !modulePaths(needs, workspace).includes(posix.join(needs.root, 'node_modules'));
  if (isCommitted || (await usersInstallServes(tree, needs.root, workspace))) return { base: userRoot };

  const { installFolder, installInto } = await import('./install/install.ts');
  const base = await installFolder(needs, workspace);
  const earlier = remember(requested, JSON.stringify([workspace.store, userRoot, needs.root]), () => []);
  const isAtHand = isReady(base) || earlier.some((other) => other.base === base);
  const standIn = traced && !isAtHand ? await findStandIn(needs, traced, earlier, workspace) : undefined;
  if (standIn) return standIn;

  const done = installInto(base, needs, workspace);
  if (!earlier.some((other) => other.base === base)) earlier.unshift({ tree, base, done });
  await done;
  return { base };
}

async function findStandIn(
  { root }: Needs,
  project: JavaScriptProject,
  earlier: readonly Requested[],
  workspace: Workspace,
): Promise<Install | undefined> {
  const hasSameRunner = (other: Tree): Promise<boolean> => loadsAlike(RUNNER_ALONE, project, other, workspace.tree);
  for (const other of [workspace.head, workspace.base]) {
    const serves = (await hasSameRunner(other)) && (await usersInstallServes(other, root, workspace));
    if (serves) return { base: workspace.userRoot, madeFor: other };
  }
  for (const { tree, base, done } of earlier) {
    if (!(await hasSameRunner(tree))) continue;
    const [outcome] = await Promise.allSettled([done]);
    if (outcome.status === 'fulfilled') return { base, madeFor: tree };
  }
  return undefined;
}

/** Whether a run with this trace gets the same packages from the installs of both trees. */
export async function loadsAlike(trace: Trace, project: JavaScriptProject, other: Tree, tree: Tree): Promise<boolean> {
  const changes = other.changesTo(tree).filter(({ path }) => INSTALL_INPUT.test(posix.basename(path)));
  if (changes.length === 0) return true;
  if (trace.beyond === 'tree' || trace.beyond === 'subprocess') return false;
  if (!changes.every(({ path }) => MANIFEST_FILE.test(posix.basename(path)))) return false;
  const { harmlessChanges } = await import('./harmless.ts');
  // The files that it read are the tree's own, whichever install it ran on.
  const ofPackages = { ...trace, loads: [], reads: [] };
  return (await harmlessChanges(changes, ofPackages, project, [other, tree])).length === changes.length;
}

async function usersInstallServes(tree: Tree, root: string, { base, userRoot }: Workspace): Promise<boolean> {
  const needs = await needsOf(tree, root);
  // Where the base has a lockfile, `fingerprint` leaves the user's packages out of the key of results.
  if (!hasLockfile(tree, root) && hasLockfile(base, root) && needs.external.length > 0) return false;
  return isReusable(tree, needs, userRoot);
}
