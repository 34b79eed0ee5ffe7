import { spawn } from 'node:child_process';
import { chmodSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { atExit, isAlive } from './cleanup.ts';
import { digest } from './digest.ts';
import { requireRoom } from './disk.ts';
import { removeAtDeath } from './reaper.ts';

export interface Scratch {
  /** An absolute path with no symbolic link in it. */
  readonly path: string;
  remove(): void;
  /** Leaves the removal to a process that may outlive this one. What that misses, the next `tdd` removes. */
  removeLater(): void;
}

// Containers may share a temp folder without sharing process ids, so the name holds the host too.
const PREFIX = `tdd-${digest(os.hostname()).slice(0, 6)}-`;
/** The end of the name of a link to a short scratch folder. */
const SHORT_NAME = /(?<=-)t\w{6}$/;
let swept = false;

/** A temporary folder that goes when this process does. After a power cut, the next `tdd` removes it. */
export function createScratch(): Scratch {
  const parent = realpathSync(os.tmpdir());
  removeAbandoned();
  requireRoom(parent);
  const own = path.join(parent, `${PREFIX}${process.pid}-`);
  removeAtDeath(own);
  return scratchAt(mkdtempSync(own));
}

/** Lends a scratch folder, and removes it whatever happens. */
export async function withScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const scratch = createScratch();
  try {
    return await use(scratch.path);
  } finally {
    scratch.remove();
  }
}

/** A temporary folder with the shortest of names: a socket's whole path may hold only 107 bytes. */
export function createShortScratch(): Scratch {
  const parent = realpathSync(os.tmpdir());
  const folder = mkdtempSync(path.join(parent, 't'));
  // Its name does not say whose it is, so a link with the usual name leads the next `tdd` to it after a power cut.
  const own = path.join(parent, `${PREFIX}${process.pid}-`);
  const link = `${own}${path.basename(folder)}`;
  symlinkSync(path.basename(folder), link);
  for (const prefix of [own, folder]) removeAtDeath(prefix);
  const [scratch, linkToIt] = [scratchAt(folder), scratchAt(link)];
  return {
    path: folder,
    remove() {
      scratch.remove();
      linkToIt.remove();
    },
    removeLater() {
      scratch.removeLater();
      linkToIt.remove();
    },
  };
}

/** Leaves an empty folder at `place`. One that is there stays the same folder, since a sandbox may have mounted it. */
export function emptyFolder(place: string): void {
  if (lstatSync(place, { throwIfNoEntry: false })?.isDirectory()) {
    chmodSync(place, 0o700);
    for (const name of readdirSync(place)) removeAll(path.join(place, name));
  } else {
    removeAll(place);
    mkdirSync(place, { mode: 0o700 });
  }
}

function scratchAt(folder: string): Scratch {
  const parent = path.dirname(folder);
  const withdraw = atExit(() => removeFolder(folder));
  return {
    path: folder,
    remove() {
      withdraw();
      removeFolder(folder);
    },
    removeLater() {
      withdraw();
      // The shell first renames the folder to its own id, so that a `tdd` which starts meanwhile leaves it alone.
      const script = 'mv "$0" "$1$$-old" && exec rm -rf "$1$$-old"';
      spawn('/bin/sh', ['-c', script, folder, path.join(parent, PREFIX)], { cwd: '/', detached: true, stdio: 'ignore' })
        .on('error', () => {})
        .unref();
    },
  };
}

/** Removes a file or a folder, although a test may have left parts of it closed or read-only. */
export function removeAll(place: string): void {
  try {
    rmSync(place, { recursive: true, force: true });
  } catch {
    openUp(place);
    rmSync(place, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Removes the scratch folders of processes that were killed, once. */
export function removeAbandoned(): void {
  if (swept) return;
  swept = true;
  const parent = os.tmpdir();
  for (const name of readdirSync(parent)) {
    if (name.startsWith(PREFIX) && !isAlive(Number.parseInt(name.slice(PREFIX.length), 10))) {
      const place = path.join(parent, name);
      const short = SHORT_NAME.exec(name)?.[0];
      if (short !== undefined && isOwnLink(place)) removeFolder(path.join(parent, short));
      removeFolder(place);
    }
  }
}

/** Another user may make a link by any name in the temp folder. */
function isOwnLink(place: string): boolean {
  const stats = lstatSync(place, { throwIfNoEntry: false });
  return stats !== undefined && stats.isSymbolicLink() && stats.uid === process.getuid?.();
}

function removeFolder(folder: string): void {
  try {
    removeAll(folder);
  } catch {
    // It is another user's, or a dying child still writes to it. A later run tries again.
  }
}

function openUp(place: string): void {
  if (!lstatSync(place, { throwIfNoEntry: false })?.isDirectory()) return;
  chmodSync(place, 0o700);
  for (const name of readdirSync(place)) openUp(path.join(place, name));
}
