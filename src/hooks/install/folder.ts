import fs from 'node:fs';
import path from 'node:path';

/** Where the hooks that a folder's shims replaced are kept: beside it, so that a relative link still holds. */
export function asideOf(folder: string): string {
  return `${folder}-before-tdd`;
}

/**
 * Moves the hooks that have these names, and links the rest of the folder beside them: a hook may source a neighbour.
 * Returns whether there was one to move.
 */
export function setAside(folder: string, names: readonly string[], aside: string): boolean {
  if (!names.some((name) => isThere(path.join(folder, name)))) return false;
  fs.mkdirSync(aside, { recursive: true });
  for (const name of namesIn(folder).filter((entry) => !entry.endsWith('.sample'))) {
    if (names.includes(name)) fs.renameSync(path.join(folder, name), path.join(aside, name));
    else fs.symlinkSync(path.relative(aside, path.join(folder, name)), path.join(aside, name));
  }
  return true;
}

/**
 * Undoes `setAside`. Where a manager has taken a hook's name and renamed our shim, the earlier hook gets the shim's
 * new name from `renamed`, as it would have without tdd.
 */
export function putBack(aside: string, folder: string, renamed: ReadonlyMap<string, string>): void {
  for (const name of namesIn(aside)) {
    const kept = path.join(aside, name);
    const original = path.join(folder, name);
    const isOurLink = fs.lstatSync(kept).isSymbolicLink() && fs.readlinkSync(kept) === path.relative(aside, original);
    const text = readHook(kept);
    const isWrittenAgain = text !== undefined && text === readHook(original);
    if (isOurLink || isWrittenAgain) {
      fs.rmSync(kept);
      continue;
    }
    const places = [name, renamed.get(name) ?? name].map((entry) => path.join(folder, entry));
    fs.mkdirSync(folder, { recursive: true });
    fs.renameSync(kept, places.find((place) => !isThere(place)) ?? `${original}.replaced-${Date.now()}`);
  }
  if (isThere(aside)) fs.rmdirSync(aside);
}

/** As Latin-1, in which any bytes are written back unchanged. */
export function readHook(file: string): string | undefined {
  return fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, 'latin1') : undefined;
}

/** Unlike `existsSync`, this sees a link whose target is gone. */
export function isThere(file: string): boolean {
  return fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined;
}

export function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    // `core.hooksPath` may name anything, such as /dev/null.
    return [];
  }
}
