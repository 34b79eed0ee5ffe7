import { remember } from '../system/collections.ts';
import { digest } from '../system/digest.ts';
import { decode } from '../system/text.ts';
import { type Change, diffFolders, editFolder, EMPTY_FOLDER, type Entry, type Folder } from './folder.ts';
import { folderObject, isFolder, loadFolder } from './folder.ts';
import type { GitObject } from './object-format.ts';
import type { Objects } from './objects.ts';

export type { Change, Entry } from './folder.ts';

/** New content, an existing entry, or undefined to delete. */
export type FileEdit = string | Buffer | Entry | undefined;

/** Enough to name a tree to another process: a git tree, and what differs from it. */
export interface TreeRecipe {
  origin: string | null;
  edits: [path: string, entry: Entry | null][];
}

const found = new WeakMap<RegExp, WeakMap<Folder, string[]>>();

/** The files of a commit, of the index or of a probe. It never changes. Paths are relative, with forward slashes. */
export class Tree {
  readonly id: string;
  readonly recipe: TreeRecipe;
  readonly objects: Objects;
  private readonly root: Folder;
  private readonly originRoot: Folder;

  private constructor(objects: Objects, origin: string | null, originRoot: Folder, root: Folder) {
    this.objects = objects;
    this.originRoot = originRoot;
    this.root = root;
    const changes = diffFolders(originRoot, root).sort((a, b) => (a.path < b.path ? -1 : 1));
    this.recipe = { origin, edits: changes.map(({ path, after }) => [path, after ?? null]) };
    this.id = origin !== null && changes.length === 0 ? origin : digest(this.recipe);
  }

  /** The git tree with this id, or the empty tree for null. */
  static async load(objects: Objects, oid: string | null): Promise<Tree> {
    const root = oid === null ? EMPTY_FOLDER : await loadFolder(objects, oid);
    return new Tree(objects, oid, root, root);
  }

  static async follow(objects: Objects, { origin, edits }: TreeRecipe): Promise<Tree> {
    return (await Tree.load(objects, origin)).with(edits.map(([path, entry]) => [path, entry ?? undefined]));
  }

  /** The file at `path`. A folder is no entry. */
  entry(path: string): Entry | undefined {
    const node = this.node(path);
    return isFolder(node) ? undefined : node;
  }

  has(path: string): boolean {
    return this.entry(path) !== undefined;
  }

  hasFolder(path: string): boolean {
    return isFolder(this.node(path));
  }

  /** The names of the files and folders directly in a folder. The root is `''` or `'.'`. */
  list(path: string): string[] {
    const node = this.node(path);
    return isFolder(node) ? [...node.keys()] : [];
  }

  /** Every file at or below a folder. */
  paths(under = ''): string[] {
    const node = this.node(under);
    const prefix = under === '' || under === '.' ? '' : `${under}/`;
    return isFolder(node) ? diffFolders(EMPTY_FOLDER, node, prefix).map(({ path }) => path) : [];
  }

  entries(): [path: string, entry: Entry][] {
    return diffFolders(EMPTY_FOLDER, this.root).map(({ path, after }) => [path, after as Entry]);
  }

  /** The id that git would give this tree, and those of its objects that are only in memory. */
  asObjects(): { oid: string; unstored: GitObject[] } {
    const unstored = this.recipe.edits.flatMap(([, entry]) => (entry && this.objects.added(entry.oid)) ?? []);
    return { oid: folderObject(this.root, this.objects.format, unstored), unstored };
  }

  /** Every file whose own name matches. Keep `name` in a constant: trees then share the search. */
  find(name: RegExp): readonly string[] {
    const known = remember(found, name, () => new WeakMap<Folder, string[]>());
    const search = (folder: Folder): string[] =>
      remember(known, folder, () =>
        [...folder].flatMap(([key, node]) => {
          if (isFolder(node)) return search(node).map((path) => `${key}/${path}`);
          return name.test(key) ? [key] : [];
        }),
      );
    return search(this.root);
  }

  async bytes(path: string): Promise<Buffer | undefined> {
    const entry = this.entry(path);
    return entry && entry.mode !== 'submodule' ? this.objects.read(entry.oid) : undefined;
  }

  async text(path: string): Promise<string | undefined> {
    const bytes = await this.bytes(path);
    return bytes && decode(bytes);
  }

  with(edits: Iterable<readonly [path: string, edit: FileEdit]>): Tree {
    const entries = [...edits].map(([path, edit]) => {
      if (typeof edit !== 'string' && !Buffer.isBuffer(edit)) return [path, edit] as const;
      const mode = this.entry(path)?.mode === 'executable' ? 'executable' : 'file';
      return [path, { mode, oid: this.objects.add(edit) }] as const;
    });
    if (entries.length === 0) return this;
    return new Tree(this.objects, this.recipe.origin, this.originRoot, editFolder(this.root, entries));
  }

  /** This tree, with `paths` as they are in `other`. */
  withFrom(other: Tree, paths: Iterable<string>): Tree {
    return this.with([...paths].map((path) => [path, other.entry(path)]));
  }

  /** What turns this tree into `later`. It costs as much as the folders that differ. */
  changesTo(later: Tree): Change[] {
    return diffFolders(this.root, later.root);
  }

  changedPaths(later: Tree): string[] {
    return this.changesTo(later).map(({ path }) => path);
  }

  /** Whether both hold the same files. Their ids may still differ. */
  equals(other: Tree): boolean {
    return this.changesTo(other).length === 0;
  }

  private node(path: string): Entry | Folder | undefined {
    let node: Entry | Folder | undefined = this.root;
    if (path === '' || path === '.') return node;
    for (const name of path.split('/')) node = isFolder(node) ? node.get(name) : undefined;
    return node;
  }
}
