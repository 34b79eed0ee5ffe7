import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Change, Entry } from '../git/tree.ts';
import type { Trace } from '../runners/result-types.ts';
import type { Listing } from '../runners/session-types.ts';
import { unique } from '../system/collections.ts';
import { digest } from '../system/digest.ts';
import { foldersOf, isWithin } from '../system/folders.ts';
import { isCode } from '../model/paths.ts';
import { mayUse } from './selection.ts';

// The files that a build, such as `pretest` or `prepare`, writes into a checkout. `builds.ts` decides which trees need
// one. A test's result depends on the built files that it used, as it does on the tree's own files.

/** A hash of each file that a build wrote, by path. */
export type Built = Readonly<Record<string, string>>;

export interface BuiltListing extends Listing {
  readonly built: Built;
}

export function readBuilt(root: string, outermost: readonly string[]): Built {
  const hashes = (file: string): [string, string][] => {
    const place = path.join(root, file);
    const stats = fs.lstatSync(place);
    if (stats.isDirectory()) return fs.readdirSync(place).flatMap((name) => hashes(`${file}/${name}`));
    const content = stats.isFile() ? fs.readFileSync(place) : stats.isSymbolicLink() ? fs.readlinkSync(place) : '';
    // Source maps and the like name the checkout, which differs from one to the next.
    return [[file, createHash('sha1').update(content.toString('latin1').replaceAll(root, '')).digest('hex')]];
  };
  return Object.fromEntries(outermost.flatMap(hashes));
}

/** The changes to a checkout. A built file is deleted and written again for each tree, and counts only if it differs. */
export function withRebuilt(changes: readonly Change[], earlier: Built, later: Built): Change[] {
  const cleared = new Set(Object.keys(earlier).flatMap((file) => [file, ...foldersOf(file)]));
  const entry = (oid: string | undefined): Entry | undefined => (oid === undefined ? undefined : { mode: 'file', oid });
  const rebuilt = unique([...Object.keys(earlier), ...Object.keys(later)])
    .filter((file) => earlier[file] !== later[file])
    .map((file) => ({ path: file, before: entry(earlier[file]), after: entry(later[file]) }));
  return [...changes.filter((change) => change.after ?? !cleared.has(change.path)), ...rebuilt];
}

/** The same files, with no hash for those in `outdated`. No result that used one of those then holds. */
export function withOutdated(built: Built, outdated: readonly string[]): Built {
  const isOutdated = (file: string): boolean => outdated.some((output) => isWithin(output, file));
  return Object.fromEntries(Object.entries(built).map(([file, hash]) => [file, isOutdated(file) ? 'outdated' : hash]));
}

/** A hash of the built files that a run used. */
export function builtInputs(trace: Trace, built: Built): string {
  const used = Object.entries(built).filter(
    ([file]) => mayUse(trace, file) || (trace.beyond === 'data' && !isCode(file)),
  );
  return used.length === 0 ? '' : digest(used.sort());
}

/** Coverage cannot see the source behind built code, just as it cannot see into a subprocess. */
export function behindBuild(trace: Trace, built: Built): Trace {
  return trace.loads.some((file) => Object.hasOwn(built, file)) ? { ...trace, beyond: 'subprocess' } : trace;
}
