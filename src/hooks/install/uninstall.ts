import fs from 'node:fs';
import path from 'node:path';
import lockfile from 'proper-lockfile';
import { endRedirect } from '../../git/hooks-path.ts';
import type { Repository } from '../../git/repository.ts';
import { unique } from '../../system/collections.ts';
import { digest } from '../../system/digest.ts';
import { shellLine } from '../../system/text.ts';
import { forgetStart } from '../../cycle/start.ts';
import { asideOf, namesIn, isThere, putBack, readHook, setAside } from './folder.ts';
import { GIT_FOLDER, OWN_FOLDER, readShim, type Shim } from './shims.ts';

/** A hook file of ours. `entry` is its present name. */
type Found = Shim & { readonly entry: string };

export interface Uninstalled {
  readonly removed: boolean;
  /** Files with lines of the user's that git no longer runs. */
  readonly stranded: string[];
}

/** Leaves the hooks as they were before `install`, with the lines that the user has added since. */
export function uninstall(repository: Repository): Promise<Uninstalled> {
  return withHooksLock(repository, async () => {
    const edited = editedHooks(repository).map(savedAs);
    const removed = await removeShims(repository);
    forgetStart(repository);
    const own = path.join(repository.commonDir, OWN_FOLDER);
    return { removed, stranded: unique([...edited, ...namesIn(own).map((entry) => path.join(own, entry))]) };
  });
}

/** Worktrees share the hooks, and each may be running its `prepare` script. */
export async function withHooksLock<T>(repository: Repository, work: () => Promise<T>): Promise<T> {
  const retries = { retries: 300, factor: 1, minTimeout: 100 };
  const release = await lockfile.lock(path.join(repository.commonDir, OWN_FOLDER), { realpath: false, retries });
  return work().finally(release);
}

export async function removeShims(repository: Repository): Promise<boolean> {
  await endRedirect(repository, OWN_FOLDER);
  let removed = false;
  for (const folder of hookFolders(repository)) {
    const shims = shimsIn(folder);
    for (const { kind, entry } of shims) {
      const file = path.join(folder, entry);
      if (kind === 'edited') fs.renameSync(file, savedAs(file));
      else fs.rmSync(file);
      removed = true;
    }
    putBack(asideOf(folder), folder, new Map(shims.map(({ name, entry }) => [name, entry])));
    for (const shim of shims) if (shim.kind === 'intact') keepAddedLines(folder, shim);
  }
  const own = path.join(repository.commonDir, OWN_FOLDER);
  if (isThere(own) && namesIn(own).length === 0) fs.rmdirSync(own);
  return removed;
}

/** The hooks in which the user has edited tdd's own part, so that their lines cannot be told from ours. */
export function editedHooks(repository: Repository): string[] {
  return hookFolders(repository).flatMap((folder) =>
    shimsIn(folder).flatMap(({ kind, entry }) => (kind === 'edited' ? [path.join(folder, entry)] : [])),
  );
}

function savedAs(file: string): string {
  return `${file}.edited-${digest(readHook(file)).slice(0, 8)}`;
}

function hookFolders({ commonDir }: Repository): string[] {
  return [GIT_FOLDER, OWN_FOLDER].map((name) => path.join(commonDir, name));
}

/** A link is the user's own, wherever it leads. So is an edited copy under another name. */
function shimsIn(folder: string): Found[] {
  if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) return [];
  return namesIn(folder).flatMap((entry) => {
    const file = path.join(folder, entry);
    const shim = fs.lstatSync(file).isFile() ? readShim(file) : undefined;
    return shim && (shim.kind === 'intact' || shim.name === entry) ? [{ ...shim, entry }] : [];
  });
}

/** The user's lines become a hook of their own. Where an earlier hook has the name back, the new one calls it. */
function keepAddedLines(folder: string, { entry, above, below }: Found & { kind: 'intact' }): void {
  if (`${above}${below}`.trim() === '#!/bin/sh') return;
  const kept = `${folder}-earlier-${entry}-${Date.now()}`;
  const earlier = `"\${0%/*}"/${shellLine([`../${path.basename(kept)}/${entry}`])}`;
  const call = setAside(folder, [entry], kept) ? `[ ! -x ${earlier} ] || ${earlier} "$@" || exit\n` : '';
  fs.writeFileSync(path.join(folder, entry), `${above}${call}${below}`, { encoding: 'latin1', mode: 0o755 });
}
