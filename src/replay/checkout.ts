import fs from 'node:fs';
import path from 'node:path';
import { ATTRIBUTES_FILE, convertedFiles } from '../git/attributes.ts';
import { extract } from '../git/extract.ts';
import type { Repository } from '../git/repository.ts';
import { commitCheckout } from '../git/scratch-repository.ts';
import type { Change, Entry, Tree } from '../git/tree.ts';
import { subtract, unique } from '../system/collections.ts';
import { ancestors, foldersOf } from '../system/folders.ts';
import { removeAll } from '../system/scratch.ts';
import { markUnread, notesReads, wasRead } from './access-times.ts';
import { type Built, readBuilt } from './built.ts';

/** Stands for a file that a test or a build wrote. */
const UNKNOWN: Entry = { mode: 'file', oid: '' };

/** Git reads this whatever it is asked. */
export const HEAD_FILE = '.git/HEAD';

/** A trace names so many unread places at most. The shallowest go first, since they hold the most. */
const MOST_UNREAD = 200;

/** A folder that holds one tree after another, and nothing that an earlier one's tests left behind. */
export class Checkout {
  readonly root: string;
  tree: Tree;
  private readonly repository: Repository;
  /** Each file as it was laid. A write shows in the time at which its inode last changed, which no test can set back. */
  private readonly stamps = new Map<string, fs.Stats | undefined>();
  private readonly kept = new Set(['.git']);
  private readonly keptFolders = new Set<string>();
  /** Files that were read, in any tree so far. A warm runner or an incremental build may still hold what they said. */
  private readonly everRead = new Set<string>();
  private showsReads: boolean | undefined;
  private writeRepository: (() => Promise<void>) | undefined;

  constructor(repository: Repository, root: string, empty: Tree) {
    this.repository = repository;
    this.root = root;
    this.tree = empty;
    fs.mkdirSync(root, { recursive: true });
  }

  /** How many of the tree's files are laid. */
  get size(): number {
    return this.stamps.size;
  }

  keep(file: string): void {
    this.kept.add(path.posix.normalize(file));
    for (const folder of foldersOf(file)) this.keptFolders.add(folder);
  }

  /** Makes the folder hold exactly `tree` and the `spared` strays, and returns all that this changed on disk. */
  async lay(tree: Tree, spared: readonly string[] = []): Promise<Change[]> {
    const strays = subtract(this.strays(), spared);
    for (const stray of strays) this.remove(stray);
    const changes = this.tree.changesTo(tree);
    const changing = new Set(changes.map((change) => change.path));
    for (const file of unique([...this.touched(), ...(await this.convertedAnew(tree, changes))])) {
      if (!changing.has(file)) changes.push({ path: file, before: UNKNOWN, after: tree.entry(file) });
    }

    this.noteReads(changes.map((change) => change.path));
    for (const { path: file } of changes) {
      this.remove(file);
      this.stamps.delete(file);
    }
    const emptied = unique(changes.filter(({ after }) => !after).flatMap((change) => foldersOf(change.path)));
    for (const folder of emptied) if (!tree.hasFolder(folder) && !this.keptFolders.has(folder)) this.remove(folder);

    const written = changes.filter(({ after }) => after).map((change) => change.path);
    await extract(this.repository, tree, written, this.root);
    for (const file of written) {
      markUnread(path.join(this.root, file));
      this.stamps.set(file, this.stampOf(file));
    }
    this.tree = tree;
    const removed = strays.filter((stray) => !changing.has(stray));
    return [...changes, ...removed.map((stray) => ({ path: stray, before: UNKNOWN, after: undefined }))];
  }

  /** Has git see `tracked` as committed here. That is the tree that is laid, less any ignored files. */
  commit(tracked: Tree, head: string | null): Promise<void> {
    const statsOf = (file: string): fs.Stats | undefined => this.stamps.get(file);
    this.writeRepository = () => commitCheckout(this.repository, { tree: tracked, head, statsOf }, this.root);
    return this.writeRepository();
  }

  /** From now on, `readSinceMarked` shows what is read. */
  async markUnread(): Promise<void> {
    this.noteReads(this.stamps.keys());
    const touched = new Set(this.touched());
    const intact = [...this.stamps.keys()].filter((file) => !touched.has(file));
    // A file that is not intact may lie behind a link that a build has made.
    for (const place of withFolders(intact)) markUnread(path.join(this.root, place));
    // That has changed each inode, so the stamps and git's index are out of date.
    for (const file of intact) this.stamps.set(file, this.stampOf(file));
    await this.writeRepository?.();
    markUnread(path.join(this.root, HEAD_FILE));
  }

  /** The tree's files that were read and its folders that were listed, and `HEAD_FILE` where git was asked anything. */
  readSinceMarked(): string[] {
    return [...withFolders([...this.stamps.keys()]), HEAD_FILE].filter((place) => wasRead(path.join(this.root, place)));
  }

  /** Whether the file system under this checkout notes reads. */
  get notesReads(): boolean {
    return (this.showsReads ??= notesReads(path.dirname(this.root)));
  }

  /** The outermost files and folders of the tree in which nothing has been read, for as long as this checkout has lasted. */
  unread(): string[] {
    if (!this.notesReads) return [];
    this.noteReads(this.stamps.keys());
    const read = new Set(withFolders([...this.everRead]));
    const unread: string[] = [];
    const folders = ['.'];
    for (const folder of folders) {
      for (const place of this.tree.list(folder).map((name) => path.posix.join(folder, name))) {
        if (!read.has(place)) unread.push(place);
        else if (this.tree.hasFolder(place)) folders.push(place);
      }
    }
    return unread.slice(0, MOST_UNREAD);
  }

  /** All that is neither in the tree nor kept. */
  built(): Built {
    return readBuilt(this.root, this.strays());
  }

  /** The tree's files that were written or removed since it was laid. */
  touched(): string[] {
    return [...this.stamps].flatMap(([file, stamp]) => (this.stampOf(file)?.ctimeMs === stamp?.ctimeMs ? [] : file));
  }

  /** The outermost files and folders that are neither in the tree nor kept. */
  strays(folder = '.'): string[] {
    return fs.readdirSync(path.join(this.root, folder), { withFileTypes: true }).flatMap((found) => {
      const file = folder === '.' ? found.name : `${folder}/${found.name}`;
      if (this.kept.has(file) || this.stamps.has(file)) return [];
      const expected = found.isDirectory() && (this.tree.hasFolder(file) || this.keptFolders.has(file));
      return expected ? this.strays(file) : [file];
    });
  }

  /** Where the attributes differ between two trees, a file that is the same in both may still be written otherwise. */
  private async convertedAnew(tree: Tree, changes: readonly Change[]): Promise<string[]> {
    if (!changes.some((change) => ATTRIBUTES_FILE.test(path.posix.basename(change.path)))) return [];
    const files = [...this.stamps.keys()].filter((file) => tree.has(file));
    return [...(await convertedFiles(this.tree, files)), ...(await convertedFiles(tree, files))];
  }

  /** A file that was written to counts as read, since its times can no longer be trusted. */
  private noteReads(files: Iterable<string>): void {
    for (const file of files) {
      if (this.everRead.has(file) || !this.stamps.has(file)) continue;
      const now = this.stampOf(file);
      if (now?.atimeMs !== 0 || now.ctimeMs !== this.stamps.get(file)?.ctimeMs) this.everRead.add(file);
    }
  }

  private stampOf(file: string): fs.Stats | undefined {
    return fs.lstatSync(`${this.root}/${file}`, { throwIfNoEntry: false });
  }

  private remove(file: string): void {
    try {
      removeAll(path.join(this.root, file));
    } catch (error) {
      // A file stands where this path has a folder, so there is nothing to remove.
      if ((error as NodeJS.ErrnoException).code !== 'ENOTDIR') throw error;
    }
  }
}

function withFolders(files: readonly string[]): string[] {
  return [...files, ...unique(unique(files.map((file) => path.posix.dirname(file))).flatMap(ancestors))];
}
