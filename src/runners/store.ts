import fs from 'node:fs';
import path from 'node:path';
import lockfile from 'proper-lockfile';
import { atExit } from '../system/cleanup.ts';
import { remember } from '../system/collections.ts';
import { entriesOf } from '../system/disk.ts';
import { TddError } from '../system/errors.ts';
import type { Host } from './types.ts';

const READY = '.tdd-ready';
const UNUSED_FOR = 30 * 24 * 60 * 60 * 1000;

// A failure is remembered too: thirty trees with one bad lockfile cost one attempt.
const fillings = new Map<string, Promise<void>>();

/**
 * Has `fill` make a folder of the store, once for all processes. Installs hold absolute paths, so it is filled in
 * place, and counts only once it is marked as ready.
 */
export function fillOnce(folder: string, host: Host, fill: () => Promise<void>): Promise<void> {
  return remember(fillings, folder, async () => {
    if (isReady(folder)) return;
    fs.mkdirSync(path.dirname(folder), { recursive: true });
    const release = await lock(folder, host);
    try {
      if (!isReady(folder)) await fillAfresh(folder, fill);
    } finally {
      await release();
    }
  });
}

/** The ready folders in `parent`, the last used first. */
export function readyFolders(parent: string): string[] {
  const folders = entriesOf(parent).map(({ name }) => path.join(parent, name));
  return folders.filter(isReady).sort((a, b) => lastUse(b) - lastUse(a));
}

export function markUsed(folder: string): void {
  fs.writeFileSync(path.join(folder, READY), new Date().toISOString());
}

export function removeUnused(parent: string): void {
  for (const folder of readyFolders(parent)) {
    if (Date.now() - lastUse(folder) > UNUSED_FOR) remove(folder);
  }
}

async function fillAfresh(folder: string, fill: () => Promise<void>): Promise<void> {
  remove(folder);
  fs.mkdirSync(folder);
  const withdraw = atExit(() => remove(folder));
  try {
    await fill();
    markUsed(folder);
  } catch (error) {
    remove(folder);
    throw error;
  } finally {
    withdraw();
  }
}

async function lock(folder: string, host: Host): Promise<() => Promise<void>> {
  const retries = { retries: host.timeouts.install * 4, factor: 1, minTimeout: 250 };
  try {
    // A lock that looks stale after the machine has slept is no reason to crash.
    const release = await lockfile.lock(folder, { realpath: false, stale: 30_000, retries, onCompromised: () => {} });
    return () => release().catch(() => {});
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
    throw new TddError(
      `Another tdd is still installing into ${folder}.`,
      'Wait for it or stop it, then run this again.',
    );
  }
}

function isReady(folder: string): boolean {
  return fs.existsSync(path.join(folder, READY));
}

function lastUse(folder: string): number {
  return fs.statSync(path.join(folder, READY), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function remove(folder: string): void {
  fs.rmSync(path.join(folder, READY), { force: true });
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
