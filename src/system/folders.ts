import { posix } from 'node:path';

// Folders are given from the root of the repository, which is `'.'`.

/** A folder, then each folder above it. */
export function ancestors(dir: string): string[] {
  const parent = posix.dirname(dir);
  return parent === dir ? [dir] : [dir, ...ancestors(parent)];
}

/** Whether `path` is the folder `dir` or lies below it. */
export function isWithin(dir: string, path: string): boolean {
  return dir === '.' ? !/^(\.\.(\/|$)|\/)/.test(path) : path === dir || path.startsWith(`${dir}/`);
}

/** Joins paths, with no slash left at the end. */
export function joinFolder(...parts: string[]): string {
  return posix.join(...parts).replace(/(?<=.)\/$/, '');
}

/** The folders that hold a path, the nearest first and the root last. */
export function foldersOf(file: string): string[] {
  return ancestors(posix.dirname(file));
}
