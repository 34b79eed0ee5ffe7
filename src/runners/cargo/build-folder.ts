import fs from 'node:fs';
import path from 'node:path';
import pLimit from 'p-limit';
import lockfile from 'proper-lockfile';
import { readInside, writeInside } from '../../sandbox/files.ts';
import { run } from '../../system/process.ts';
import { emptyFolder } from '../../system/scratch.ts';
import { makeRealFolder } from '../borrow.ts';
import type { Project, Workspace } from '../types.ts';

const RECEIPT = 'last-checkout';

/** The folders that this process holds, the earliest first. */
const held = new Set<BuildFolder>();
/** Two copies at once would each take a folder, and the second may be empty. */
const oneAtATime = pLimit(1);

/**
 * A build folder in the store that no other checkout is using. It lasts between audits, so dependencies are compiled
 * once. Cargo takes a file that is older than its last build to be unchanged, although that build may have been of
 * another checkout's tree: such files are touched.
 */
export class BuildFolder {
  readonly path: string;
  readonly project: Project;
  private readonly workspace: Workspace;
  private readonly unlock: () => Promise<void>;
  private readonly inTurn = pLimit(1);
  private endFirstBuild = (): void => {};
  private readonly firstBuild = new Promise<void>((resolve) => (this.endFirstBuild = resolve));

  private constructor({ folder, unlock }: Locked, project: Project, workspace: Workspace) {
    this.path = folder;
    this.unlock = unlock;
    this.project = project;
    this.workspace = workspace;
  }

  /** Where there are dependencies, a new folder waits for another checkout to compile them, and starts as a copy. */
  static async lease(project: Project, workspace: Workspace, hasDependencies: boolean): Promise<BuildFolder> {
    const own = new BuildFolder(await lockFreeFolder(workspace), project, workspace);
    const earlier = BuildFolder.heldFor(project, workspace);
    held.add(own);
    if (hasDependencies && isEmpty(own.path)) await earlier?.copyTo(own.path, workspace);

    const receipt = path.join(own.path, RECEIPT);
    const last = fs.statSync(receipt, { throwIfNoEntry: false });
    const isOwnBuild = last !== undefined && readInside(receipt) === workspace.root;
    if (!isEmpty(own.path) && !isOwnBuild) touchOlder(workspace, last?.mtimeMs ?? Infinity);
    // After a kill there is no receipt, and the next user trusts nothing.
    fs.rmSync(receipt, { force: true });
    return own;
  }

  /** Fills an empty folder with what the branch has compiled so far. */
  static async copyAny(project: Project, workspace: Workspace, to: string): Promise<void> {
    const inUse = BuildFolder.heldFor(project, workspace);
    await (inUse ? inUse.copyTo(to, workspace) : oneAtATime(() => copyFreeFolder(to, workspace)));
    touchOlder(workspace, Infinity);
  }

  private static heldFor({ dir }: Project, { buildCache }: Workspace): BuildFolder | undefined {
    return [...held].find(({ project, workspace }) => project.dir === dir && workspace.buildCache === buildCache);
  }

  /** Does `build` while nobody is copying the folder. */
  building<T>(build: () => Promise<T>): Promise<T> {
    return this.inTurn(build).finally(this.endFirstBuild);
  }

  release(): Promise<void> {
    held.delete(this);
    this.endFirstBuild();
    return this.inTurn(async () => {
      writeInside(path.join(this.path, RECEIPT), this.workspace.root);
      await this.unlock();
    });
  }

  /** Waits for the first build, which compiles the dependencies. */
  async copyTo(to: string, workspace: Workspace): Promise<void> {
    await this.firstBuild;
    await this.inTurn(async () => held.has(this) && copyBuild(this.path, to, workspace));
  }
}

export function touch(file: string): void {
  const now = new Date();
  fs.lutimesSync(file, now, now);
}

interface Locked {
  readonly folder: string;
  readonly unlock: () => Promise<void>;
}

async function lockFreeFolder({ buildCache }: Workspace): Promise<Locked> {
  const parent = path.join(buildCache, 'cargo');
  for (let index = 0; ; index++) {
    const folder = path.join(parent, String(index));
    for (const one of [parent, folder]) makeRealFolder(one);
    try {
      return { folder, unlock: await lockfile.lock(folder, { stale: 120_000 }) };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
    }
  }
}

async function copyFreeFolder(to: string, workspace: Workspace): Promise<void> {
  const { folder, unlock } = await lockFreeFolder(workspace);
  await copyBuild(folder, to, workspace).finally(unlock);
}

/** It runs confined, since a build may have left links. Cargo goes by modification times, so those are kept. */
async function copyBuild(from: string, to: string, { sandbox, root, env, timeouts }: Workspace): Promise<void> {
  const options = { sandbox, cwd: root, env, timeoutSeconds: timeouts.install };
  const { code } = await run(['cp', '-a', `${from}/.`, to], options);
  if (code !== 0) emptyFolder(to);
}

function isEmpty(folder: string): boolean {
  return fs.readdirSync(folder).length === 0;
}

function touchOlder({ tree, root }: Workspace, time: number): void {
  for (const file of tree.paths().map((relative) => path.join(root, relative))) {
    const stats = fs.lstatSync(file, { throwIfNoEntry: false });
    if (stats && stats.mtimeMs <= time) touch(file);
  }
}
