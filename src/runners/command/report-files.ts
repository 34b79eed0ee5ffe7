import fs from 'node:fs';
import path from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { isWithin } from '../../system/folders.ts';
import { decode } from '../../system/text.ts';

/** Deletes the reports of an earlier run, or a commit, and makes room for the new one. */
export function clearReports(pattern: string, cwd: string, root: string): void {
  for (const file of reportFiles(pattern, cwd, root)) fs.rmSync(file);
  if (!isDynamicPattern(pattern)) fs.mkdirSync(path.dirname(path.join(cwd, pattern)), { recursive: true });
}

export function readReports(pattern: string, cwd: string, root: string): string[] {
  return reportFiles(pattern, cwd, root).map((file) => decode(fs.readFileSync(file)));
}

/** A pattern is a file, a glob, or a folder of reports. A link may lead to the user's own files, so none is followed. */
function reportFiles(pattern: string, cwd: string, root: string): string[] {
  const patterns = [pattern, path.posix.join(pattern, '*.{xml,tap}')];
  return globSync(patterns, { cwd, absolute: true, dot: true, expandDirectories: false, followSymbolicLinks: false })
    .filter((file) => isWithin(fs.realpathSync(root), fs.realpathSync(file)))
    .sort();
}
