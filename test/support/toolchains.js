import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import lockfile from 'proper-lockfile';
import which from 'which';

/** Where the scripts in .ci/install and `npmPackages` put what they install. */
export const TOOLS = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), '.cache'), 'tdd-audit-tests');

/**
 * Whether a toolchain is there, for `describe.runIf`. A missing one is named, and in CI it is a failure.
 * `found` is anything truthy; by default, the program `name` on PATH.
 */
export function needs(name, found = which.sync(name, { nothrow: true })) {
  if (found) return true;
  if (process.env.TDD_TEST_ALL) throw new Error(`${name} is missing, and CI skips nothing: see .ci/install`);
  process.stderr.write(`skipped: the tests that need ${name}\n`);
  return false;
}

/** Installs npm packages once for this machine. Resolves to their `node_modules`, or undefined with no registry. */
export async function npmPackages(...specs) {
  const folder = path.join(TOOLS, 'npm', specs.join('+').replaceAll(/[^\w.@+-]/g, '_'));
  const ready = path.join(folder, 'ready');
  if (!fs.existsSync(ready)) {
    fs.mkdirSync(folder, { recursive: true });
    const release = await lockfile.lock(folder, { stale: 60_000, retries: { retries: 900, factor: 1 } });
    if (!fs.existsSync(ready)) {
      fs.writeFileSync(path.join(folder, 'package.json'), '{ "private": true }');
      const flags = ['--no-audit', '--no-fund', '--ignore-scripts', '--include=dev', '--fetch-retries=0'];
      const { failed } = await execa('npm', ['install', ...flags, ...specs], { cwd: folder, reject: false });
      if (!failed) fs.writeFileSync(ready, '');
    }
    await release();
  }
  return fs.existsSync(ready) ? path.join(folder, 'node_modules') : undefined;
}

/** Gives a project a real `node_modules`, as hard links to a shared install where the disk allows. */
export async function copyModules(modules, folder) {
  const target = path.join(folder, 'node_modules');
  const { failed } = await execa('cp', ['-al', modules, target], { reject: false });
  if (!failed) return;
  fs.rmSync(target, { recursive: true, force: true });
  fs.cpSync(modules, target, { recursive: true, verbatimSymlinks: true });
}
