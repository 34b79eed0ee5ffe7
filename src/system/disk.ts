import fs from 'node:fs';
import path from 'node:path';

/** With less than this free, a write may fail at any moment. */
const LEAST_BYTES = 2 ** 20;
/** With less than this free, a program that says the disk is full is believed, though it has since tidied up. */
const AMPLE_BYTES = 2 ** 30;
const COMPLAINT = /ENOSPC|no space left on device|out of disk ?space|disk is full/i;

/** It is not a `TddError`, because a caller may blame one of those on a commit, a mutant or an agent's turn. */
export class DiskFull extends Error {
  constructor(folder: string) {
    super(`The disk that holds ${path.resolve(folder)} is full.`);
  }
}

export function requireRoom(folder: string): void {
  if (roomAt(folder) < LEAST_BYTES) throw new DiskFull(folder);
}

/**
 * What `work` gives or throws, unless a full disk may have caused it: a test that could not write is no red.
 * The work always writes to `folder`, and may write to `others`.
 */
export async function withRoom<T>(folder: string, others: readonly string[], work: Promise<T>): Promise<T> {
  const [settled] = await Promise.allSettled([work]);
  requireRoom(folder);
  // This process's own failed write may have been to any disk.
  const isOwn = settled.status === 'rejected' && settled.reason instanceof Error && 'syscall' in settled.reason;
  const full = isOwn ? undefined : blameDisk([folder, ...others], settled);
  if (full) throw full;
  return work;
}

/**
 * Applies where `outcome` mentions a full disk and one of `folders` really is full. A test may only be simulating one.
 */
export function blameDisk(folders: readonly string[], outcome: unknown): DiskFull | undefined {
  const fullest = folders.reduce((one, other) => (roomAt(other) < roomAt(one) ? other : one));
  return roomAt(fullest) < AMPLE_BYTES && COMPLAINT.test(JSON.stringify(outcome)) ? new DiskFull(fullest) : undefined;
}

/**
 * Replaces a file in one step, or leaves it as it was. The `write-file-atomic` package takes a short write for a whole
 * one. With `sole`, no other process writes the file: it is flushed, and a draft that a kill left is used again.
 */
export function writeWhole(file: string, content: string | Uint8Array, { sole = false } = {}): void {
  const draft = `${file}.${sole ? 'draft' : process.pid}`;
  try {
    fs.writeFileSync(draft, content, { flush: sole });
    fs.renameSync(draft, file);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

/** Free bytes. Some file systems count neither blocks nor files, and a folder may not exist yet. */
function roomAt(folder: string): number {
  try {
    const { blocks, bavail, bsize, files, ffree } = fs.statfsSync(folder);
    const isOutOfInodes = files > 0 && ffree === 0;
    if (isOutOfInodes) return 0;
    return blocks > 0 ? bavail * bsize : Infinity;
  } catch {
    return Infinity;
  }
}

/** What a folder holds; nothing where there is no such folder. */
export function entriesOf(folder: string): fs.Dirent[] {
  return fs.existsSync(folder) && fs.statSync(folder).isDirectory()
    ? fs.readdirSync(folder, { withFileTypes: true })
    : [];
}
