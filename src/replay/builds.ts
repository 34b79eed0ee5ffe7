import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Change, Tree } from '../git/tree.ts';
import { isTestName } from '../model/paths.ts';
import type { Trace } from '../runners/result-types.ts';
import type { BuildStep, Project } from '../runners/types.ts';
import { TddError } from '../system/errors.ts';
import { foldersOf, isWithin } from '../system/folders.ts';
import { emptyFolder, removeAll } from '../system/scratch.ts';
import { type Built, readBuilt } from './built.ts';
import { changesBetween } from './changes.ts';
import { type Checkout, HEAD_FILE } from './checkout.ts';
import type { Needs } from './output-use.ts';
import { effectOf } from './selection.ts';

/** A build that may serve other trees. */
interface Finished {
  readonly tree: Tree;
  readonly projects: readonly Project[];
  readonly steps: readonly string[];
  /** Those that write something. */
  readonly writers: readonly BuildStep[];
  /** The outermost files and folders that it wrote in the checkout. */
  readonly outputs: readonly string[];
  readonly built: Built;
  /** What it left in `HOME` and in the temp folder. */
  readonly beside: readonly Left[];
}

interface Left {
  readonly folder: string;
  readonly names: readonly string[];
  readonly built: Built;
}

/** What a runner's steps do while a tree is laid. Between trees they just run. */
type Pass =
  | { readonly kind: 'between-trees' }
  | { readonly kind: 'skipping'; readonly steps: string[] }
  | { readonly kind: 'running'; readonly steps: string[]; readonly writers: BuildStep[]; mayServeOthers: boolean };

/** Settings, manifests and data always count as read: tdd itself acts on some, and they seldom change. */
const ALL_BUT_CODE_AND_PROSE: Trace = { loads: [], reads: [], lists: [], beyond: 'data' };

/**
 * The builds of one checkout. The last one serves any tree that differs only in files that no build has read. It also
 * serves work that needs none of the outputs that the other differences may alter.
 */
export class Builds {
  /** Why a step of the build that the checkout holds has failed, where that step was allowed to. */
  failure: TddError | undefined;
  /** The outputs in the checkout that a build of the tree that is laid might write otherwise. */
  outdated: readonly string[] = [];
  private readonly checkout: Checkout;
  private readonly besideFolders: readonly string[];
  private mayReuse: boolean;
  /** By any build so far. One that is incremental reads again only what has changed. */
  private readonly read = new Set<string>();
  private pass: Pass = { kind: 'between-trees' };
  private last: Finished | undefined;
  /** The last build that could serve other trees. Unlike `last`, it stays while the next one is under way. */
  private reusable: Finished | undefined;

  constructor(checkout: Checkout, besideFolders: readonly string[], mayReuse: boolean) {
    this.checkout = checkout;
    this.besideFolders = besideFolders;
    this.mayReuse = mayReuse;
  }

  /** Whether a build of `from` would probably serve `tree` too. Without `from`, whether the last build does. */
  serves(tree: Tree, needs: Needs, from = this.last?.tree): boolean {
    const outdated = from && this.outdatedBetween(from, tree);
    return outdated !== undefined && (outdated.length === 0 || !needs(outdated));
  }

  /**
   * Lays a tree around the output of the last build. False where the tree needs a build of its own: it may turn out to
   * ask for other steps, or a test may have altered the output.
   */
  async layOnLast(tree: Tree, projects: readonly Project[], needs: Needs, lay: Lay): Promise<boolean> {
    const { last } = this;
    if (!last || !this.serves(tree, needs) || !isDeepStrictEqual(projects, this.reusable?.projects)) return false;
    if (!last.beside.every(restore)) return false;
    const steps: string[] = [];
    const built = await this.during({ kind: 'skipping', steps }, () => lay(last.outputs));
    const holds = isDeepStrictEqual(steps, last.steps) && isDeepStrictEqual(built, last.built);
    this.last = holds ? last : undefined;
    this.outdated = this.outdatedBetween(last.tree, tree) ?? [];
    return holds;
  }

  async layAndBuild(tree: Tree, projects: readonly Project[], lay: Lay): Promise<void> {
    const { checkout } = this;
    for (const folder of this.besideFolders) emptyFolder(folder);
    this.failure = undefined;
    this.outdated = [];
    const pass: Pass = { kind: 'running', steps: [], writers: [], mayServeOthers: this.mayReuse };
    const built = await this.during(pass, () => lay([]));
    this.reusable = undefined;
    if (pass.steps.length === 0 || !pass.mayServeOthers || checkout.touched().length > 0) return;
    const beside = this.besideFolders.map(leftIn);
    if (!beside.every((left) => left !== undefined)) return;
    this.last = { tree, projects, steps: pass.steps, writers: pass.writers, outputs: checkout.strays(), built, beside };
    this.reusable = this.last;
  }

  /** See `Workspace.build`. */
  async step(step: BuildStep): Promise<void> {
    try {
      await this.take(step);
    } catch (error) {
      if (!step.mayFail || !(error instanceof TddError)) throw error;
      this.failure ??= error;
      if (this.pass.kind === 'running') this.pass.mayServeOthers = false;
    }
  }

  private async take(step: BuildStep): Promise<void> {
    const { name, onlyTidies, run } = step;
    const { pass, checkout } = this;
    if (pass.kind === 'between-trees') {
      this.last = undefined;
      return run();
    }
    pass.steps.push(name);
    if (pass.kind === 'skipping') return;
    if (pass.steps.length === 1) pass.mayServeOthers &&= checkout.notesReads;
    if (onlyTidies || !pass.mayServeOthers) return run();

    pass.writers.push(step);
    const before = checkout.built();
    await checkout.markUnread();
    await run();
    for (const place of checkout.readSinceMarked()) this.read.add(place);
    // A build that asks git may use the commit's id, or the hash of any file.
    if (this.read.has(HEAD_FILE)) this.mayReuse = false;
    // A step that writes nothing here is run for some other effect, such as an empty database.
    pass.mayServeOthers = this.mayReuse && !isDeepStrictEqual(before, checkout.built());
  }

  private async during<T>(pass: Pass, work: () => Promise<T>): Promise<T> {
    this.pass = pass;
    this.last = undefined;
    try {
      return await work();
    } finally {
      this.pass = { kind: 'between-trees' };
    }
  }

  /** The outputs that a build of `to` may write otherwise than one of `from`. Undefined where that is not known. */
  private outdatedBetween(from: Tree, to: Tree): string[] | undefined {
    if (!this.reusable) return undefined;
    const { projects, writers, outputs } = this.reusable;
    const mayMatter = (change: Change): boolean =>
      !this.isInUnreadHiddenFolder(change.path) &&
      (this.mayHaveSeen(change, from, to) ||
        projects.some((project) => effectOf(change, ALL_BUT_CODE_AND_PROSE, project, from, to) !== 'none'));
    const files = changesBetween(from, to)
      .filter(mayMatter)
      .map((change) => change.path);
    if (files.length === 0) return [];
    if (writers.some(({ mayChange }) => !mayChange)) return undefined;
    return outputs.filter((output) => writers.some(({ mayChange }) => files.some((file) => mayChange?.(file, output))));
  }

  /** Such as `.github` or `.changeset`. */
  private isInUnreadHiddenFolder(file: string): boolean {
    const [, folder] = /^(\.[^/]+)\//.exec(file) ?? [];
    if (folder === undefined || !this.reusable?.tree.hasFolder(folder)) return false;
    return ![...this.read].some((place) => isWithin(folder, place));
  }

  /** To ask whether a file exists leaves no sign. But a build finds test files only by listing their folder. */
  private mayHaveSeen({ path: file, before, after }: Change, from: Tree, to: Tree): boolean {
    if (this.read.has(file)) return true;
    if (before && after) return false;
    const sharedFolder = foldersOf(file).find((folder) => from.hasFolder(folder) && to.hasFolder(folder));
    return !isTestName(file) || sharedFolder !== path.posix.dirname(file) || this.read.has(sharedFolder);
  }
}

/** Lays the tree, sparing these paths, and has the runners provide for it. It gives all that is built. */
type Lay = (spared: readonly string[]) => Promise<Built>;

/** Undefined where it cannot be read, as when a warm runner is moving its own files there. */
function leftIn(folder: string): Left | undefined {
  try {
    const names = fs.readdirSync(folder);
    return { folder, names, built: readBuilt(folder, names) };
  } catch {
    return undefined;
  }
}

/** Removes what tests have added to a folder. False where they have altered what the build left there. */
function restore(left: Left): boolean {
  if (!fs.lstatSync(left.folder, { throwIfNoEntry: false })?.isDirectory()) return false;
  const added = fs.readdirSync(left.folder).filter((name) => !left.names.includes(name));
  for (const name of added) removeAll(path.join(left.folder, name));
  return isDeepStrictEqual(leftIn(left.folder), left);
}
