import fs from 'node:fs';
import path from 'node:path';
import { readInside, writeInside } from '../../sandbox/files.ts';
import type { Command } from '../../system/process.ts';
import { launchForStreams, timeLimit } from '../launch.ts';
import type { Placed, Workspace } from '../types.ts';
import { CHOOSES_PROFILE } from './arguments.ts';
import { BuildFolder } from './build-folder.ts';
import { buildAccess, fetchCrates } from './downloads.ts';
import { cargoEnv, usersLock } from './toolchain.ts';
import type { CargoProject } from './types.ts';

export interface Ran {
  readonly code: number | undefined;
  /** Each stream is whole. */
  readonly stdout: string;
  readonly stderr: string;
}

export interface CallOptions {
  readonly seconds: number;
  /** From the root of the repository. */
  readonly dir?: string;
  readonly env?: Record<string, string>;
}

const INSTALL = 'Install Rust, with rustup or your package manager, and put `cargo` on PATH.';

/** Runs Cargo and what it builds, in one checkout. */
export class Cargo {
  readonly project: CargoProject;
  readonly workspace: Workspace;
  env: Record<string, string>;
  private lock: string | undefined;

  constructor(project: CargoProject, workspace: Workspace) {
    this.project = project;
    this.workspace = workspace;
    this.env = cargoEnv(workspace);
    workspace.sandbox.allow(buildAccess());
    this.lock = usersLock(project.dir, workspace);
  }

  call(command: readonly string[], { seconds, dir, env }: CallOptions): Promise<Ran> {
    const { project, workspace } = this;
    // A path is a program that Cargo has built.
    const install = path.isAbsolute(command[0] ?? '') ? undefined : INSTALL;
    return launchForStreams(command, {
      project,
      workspace,
      dir,
      install,
      env: { ...this.env, ...env },
      limit: timeLimit(seconds),
    });
  }

  /** A build that stays off the network, unless a dependency is not in the user's cache. */
  async build(args: readonly string[], options: CallOptions): Promise<Ran> {
    const lockFile = this.writeLock();
    const command = ['cargo', 'build', '--offline', '--message-format=json', ...args];
    let ran = await this.call(command, options);
    if (!ran.stdout.includes('"build-finished"')) {
      await fetchCrates(this.project, this.workspace);
      ran = await this.call(command, options);
    }
    this.lock = readInside(lockFile) ?? this.lock;
    return ran;
  }

  /** Cargo's own command. It builds in a copy of the branch's build folder, which lasts as long as the checkout. */
  async place(command: Command): Promise<Placed> {
    const { project, workspace } = this;
    this.writeLock();
    // Where all results came from the cache, no build has shown that the crates are still there.
    const flags = project.settings.cargoArgs.filter((word) => !CHOOSES_PROFILE.test(word));
    const listing = ['cargo', 'tree', '--offline', '--workspace', '--depth=0', ...flags];
    const { stderr } = await this.call(listing, { seconds: workspace.timeouts.install });
    if (/^error[^]*offline/m.test(stderr)) await fetchCrates(project, workspace);

    const target = path.join(workspace.temp, 'cargo-target');
    if (!fs.existsSync(target)) {
      fs.mkdirSync(target);
      await BuildFolder.copyAny(project, workspace, target);
    }
    const folders = { CARGO_TARGET_DIR: target, CARGO_BUILD_BUILD_DIR: target };
    return { command, env: { ...this.env, ...folders, CARGO_NET_OFFLINE: 'true' } };
  }

  /** Gives a tree that has no lockfile the versions that are known so far. It returns the lockfile's place. */
  private writeLock(): string {
    const { root, tree } = this.workspace;
    const lockPath = path.posix.join(this.project.dir, 'Cargo.lock');
    if (!tree.has(lockPath) && this.lock !== undefined) writeInside(path.join(root, lockPath), this.lock);
    return path.join(root, lockPath);
  }
}
