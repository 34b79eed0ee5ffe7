import fs from 'node:fs';
import path from 'node:path';
import type { Judge } from '../../audit/judge.ts';
import { asStored } from '../../git/attributes.ts';
import { hasOwnCommit, lendHistory, unignored } from '../../git/agent-checkout.ts';
import type { Entry, Tree } from '../../git/tree.ts';
import type { Checkout } from '../../replay/checkout.ts';
import type { Workplace } from '../../replay/workplace.ts';
import type { Workspace } from '../../runners/types.ts';
import { withRoom } from '../../system/disk.ts';
import { TddError } from '../../system/errors.ts';

export interface Contents {
  readonly tree: Tree;
  /** The commit whose history it may read. With none it has no history. */
  readonly head: string | undefined;
  /** The role may run commands there. */
  readonly needsDependencies: boolean;
}

export interface Work<T> {
  readonly value: T;
  /** The tree as the turn left it. Undefined where the checkout can no longer be read. */
  readonly tree: Tree | undefined;
  readonly committed: boolean;
}

/** The checkouts that agents work in. A role that must not see the history never gets a checkout that once had it. */
export class Checkouts {
  private readonly judge: Judge;
  private readonly free = { withoutHistory: [] as Workplace[], withHistory: [] as Workplace[] };

  constructor(judge: Judge) {
    this.judge = judge;
  }

  /** Lends a folder that holds exactly `contents`, and reads back what was done in it. Where its build failed, it has no workspace. */
  async lend<T>(
    contents: Contents,
    work: (folder: string, workspace: Workspace | undefined) => Promise<T>,
  ): Promise<Work<T>> {
    const free = contents.head === undefined ? this.free.withoutHistory : this.free.withHistory;
    const place = free.pop() ?? this.judge.replay.openWorkplace();
    let tree: Tree | undefined;
    try {
      const { checkout } = place;
      const workspace = await this.prepare(place, contents);
      const built = new Set(checkout.strays());
      const value = await withRoom(checkout.root, [], work(checkout.root, workspace));
      tree = await this.collect(checkout, built, contents.tree).catch(() => undefined);
      return { value, tree, committed: tree !== undefined && hasOwnCommit(contents.head, checkout.root) };
    } finally {
      if (tree) free.push(place);
      else await place.close();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.free.withoutHistory, ...this.free.withHistory].map((place) => place.close()));
  }

  private async prepare(place: Workplace, { tree, head, needsDependencies }: Contents): Promise<Workspace | undefined> {
    let workspace: Workspace | undefined;
    try {
      const projects = needsDependencies ? await this.judge.replay.projects(tree) : [];
      workspace = await place.lend(tree, projects, (lent) => Promise.resolve(lent));
    } catch (error) {
      // A build may fail on stripped bodies or on a red. The files have been written by then, so the agent can work.
      if (!(error instanceof TddError)) throw error;
    }
    await lendHistory(this.judge.repository, head, place.checkout.root);
    return workspace;
  }

  private async collect(checkout: Checkout, built: ReadonlySet<string>, tree: Tree): Promise<Tree> {
    const strays = checkout.strays().filter((file) => !built.has(file));
    const added = await unignored(this.judge.repository, checkout.root, strays);
    // The files that the policy lists under `copy` are in the checkout, but not in the tree.
    const edited = checkout.touched().filter((file) => tree.has(file) && tree.entry(file)?.mode !== 'submodule');
    const edits = [...edited, ...added].map(async (file) => [file, await entryAt(checkout.root, file, tree)] as const);
    return tree.with(await Promise.all(edits));
  }
}

/** What git would record of a file in a checkout of `tree`. Nothing, where it lies behind a link. */
async function entryAt(root: string, file: string, tree: Tree): Promise<Entry | undefined> {
  const place = path.join(root, file);
  const folder = path.dirname(place);
  if (!fs.existsSync(folder) || fs.realpathSync(folder) !== folder) return undefined;
  const stats = fs.lstatSync(place, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) return { mode: 'symlink', oid: tree.objects.add(fs.readlinkSync(place)) };
  if (!stats?.isFile()) return undefined;
  const bytes = await asStored(tree, file, fs.readFileSync(place));
  return { mode: stats.mode & 0o100 ? 'executable' : 'file', oid: tree.objects.add(bytes) };
}
