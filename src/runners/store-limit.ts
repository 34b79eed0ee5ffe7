import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { entriesOf } from '../system/disk.ts';
import { TddError } from '../system/errors.ts';
import { entryFile } from '../system/package.ts';
import { run, UNCONFINED } from '../system/process.ts';
import { isReady, isWritable, lastUse, removeEntry } from './store.ts';

const HOUR = 60 * 60 * 1000;
const UNUSED_FOR = 30 * 24 * HOUR;
const DEFAULT_MEGABYTES = 5000;
/** The deepest entries are this far below their kind, at `node/<project>/<inputs>`. */
const DEEPEST = 2;
/** The size of each entry when it was last measured. The file's own time says when that was. */
const SIZES = 'sizes.json';
/** Its time says when the last trim began. */
const CLAIM = 'last-trim';

export function storeLimit(): number {
  const given = process.env['TDD_STORE_MB']?.trim() || String(DEFAULT_MEGABYTES);
  if (/^\d+$/.test(given)) return Number(given);
  throw new TddError(`TDD_STORE_MB cannot be "${given}".`, 'Give a whole number of megabytes, such as 5000.');
}

/** Once an hour, starts a trim and does not wait for it: to measure a large store takes many seconds. */
export function trimWhenDue(store: string, megabytes: number): void {
  if (!fs.existsSync(store) || !isWritable(store)) return;
  const claim = path.join(store, CLAIM);
  const last = fs.statSync(claim, { throwIfNoEntry: false })?.mtimeMs;
  if (last !== undefined && Date.now() - last < HOUR) return;
  fs.writeFileSync(claim, '');
  // A new store holds only what is in use.
  if (last === undefined) return;
  const args = [entryFile('trim-store.mjs'), store, String(megabytes)];
  spawn(process.execPath, args, { cwd: '/', detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}

/**
 * Removes what has not been used for a month, then the least recently used, until the store is within its limit.
 * What was used in the last hour stays, since another tdd may be running on it.
 */
export async function trimStore(store: string, megabytes: number): Promise<void> {
  const entries = foldersIn(store)
    .flatMap(entriesOfKind)
    .sort((a, b) => b.used - a.used);
  const known = readSizes(store);
  // An entry goes on growing during the audit that marked it as used.
  const settledBefore = lastTrim(store) - HOUR;
  const sizes: Record<string, number> = {};
  let total = 0;
  for (const { folder, used } of entries) {
    const idle = Date.now() - used;
    const size = (used < settledBefore ? known[folder] : undefined) ?? (await kilobytesOf(folder));
    const isSpare = idle > UNUSED_FOR || (idle > HOUR && total + size > megabytes * 1024);
    if (isSpare) {
      removeEntry(folder);
    } else {
      sizes[folder] = size;
      total += size;
    }
  }
  fs.writeFileSync(path.join(store, SIZES), JSON.stringify(sizes));
}

/** What a folder takes on disk. */
export async function kilobytesOf(folder: string): Promise<number> {
  // Most build caches stay empty, and need no process.
  if (entriesOf(folder).length <= 2 && isEmptyTree(folder)) return 0;
  const options = { sandbox: UNCONFINED, cwd: '/', env: { PATH: '/usr/bin:/bin' }, timeoutSeconds: 600 };
  const { output } = await run(['du', '-sk', folder], options);
  return Number(/^\d+(?=\s)/m.exec(output)?.[0] ?? 0);
}

function isEmptyTree(folder: string): boolean {
  return entriesOf(folder).every((entry) => {
    const place = path.join(folder, entry.name);
    return entry.isDirectory() ? entriesOf(place).length === 0 : fs.lstatSync(place).size === 0;
  });
}

/** The entries in one folder of the store. A folder with none, such as a package manager's cache, counts as one. */
function entriesOfKind(kind: string): { folder: string; used: number }[] {
  const folders = foldersDownTo(DEEPEST, kind);
  const ready = folders.filter(isReady);
  if (ready.length > 0) return ready.map((folder) => ({ folder, used: lastUse(folder) }));
  const used = folders.reduce((latest, folder) => Math.max(latest, fs.statSync(folder).mtimeMs), 0);
  return [{ folder: kind, used }];
}

/** A folder and those below it, without looking into an entry. */
function foldersDownTo(depth: number, folder: string): string[] {
  if (depth === 0 || isReady(folder)) return [folder];
  return [folder, ...foldersIn(folder).flatMap((inner) => foldersDownTo(depth - 1, inner))];
}

function foldersIn(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? path.join(folder, entry.name) : []));
}

function lastTrim(store: string): number {
  return fs.statSync(path.join(store, SIZES), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function readSizes(store: string): Record<string, number> {
  try {
    return JSON.parse(fs.readFileSync(path.join(store, SIZES), 'utf8')) as Record<string, number>;
  } catch {
    return {};
  }
}
