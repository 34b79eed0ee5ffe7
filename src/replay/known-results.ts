import type { Tree } from '../git/tree.ts';
import type { UnitResult } from '../runners/result-types.ts';
import { hasFailure } from '../runners/results.ts';
import type { Project } from '../runners/types.ts';
import { type Built, builtInputs } from './built.ts';
import type { CacheEntry, Item } from './cache.ts';
import { changesBetween } from './changes.ts';
import type { SuiteContext } from './context.ts';
import { LoadCheck } from './load-check.ts';
import { mayBeTheMachine } from './outages.ts';
import type { Query } from './outcomes.ts';
import { areAlikeTo, type Carried, carry, names } from './selection.ts';

interface Stored {
  result: UnitResult;
  /** The files, of those that it used, whose coverage was asked for. */
  covered: string[];
  /** See `builtInputs`. */
  built: string;
}

/** The results that one project's units have given, on any tree, and which of them hold on another. */
export class KnownResults {
  readonly loadCheck = new LoadCheck();
  private readonly project: Project;
  private readonly key: string;
  private readonly context: SuiteContext;
  /** The tree on which each stored result was last used, and the result as it was there. */
  private readonly lastHeld = new WeakMap<Item<Stored>, { tree: Tree; carried: Carried }>();

  constructor(project: Project, key: string, context: SuiteContext) {
    this.project = project;
    this.key = key;
    this.context = context;
  }

  /** A run that stopped at its first failure may lack tests, so such results have an entry of their own. */
  of(unit: string, bail = false): CacheEntry<Stored> {
    return this.context.cache.entry(this.key, unit, bail ? 'bail' : '');
  }

  keep(
    result: UnitResult,
    tree: Tree,
    built: Built,
    { cover, bail }: { cover: Iterable<string>; bail: boolean },
  ): void {
    const covered = [...cover].filter((file) => names(result.trace, file));
    const stored = { result, covered, built: builtInputs(result.trace, built) };
    this.of(result.unit, bail).add(tree, stored, !mayBeTheMachine(result));
    this.loadCheck.note(result, tree);
  }

  /** A stored result that holds on `tree` and answers the query. */
  async holding(unit: string, tree: Tree, built: Built, query: Query): Promise<Carried | undefined> {
    for (const entry of query.bail ? [this.of(unit, true), this.of(unit)] : [this.of(unit)]) {
      const exactFirst = entry.items.toSorted((a, b) => Number(b.treeId === tree.id) - Number(a.treeId === tree.id));
      for (const item of exactFirst.filter(({ value }) => this.answers(value, query))) {
        const isExact = item.treeId === tree.id;
        if (!isExact && item.value.built !== builtInputs(item.value.result.trace, built)) continue;
        const earlier = isExact ? tree : await this.context.cache.treeOf(item);
        if (!earlier || (this.context.full && changesBetween(earlier, tree).length > 0)) continue;
        // A tree that a probe made in another process may hold a blob that is gone.
        const carried = await this.carry(item, earlier, tree).catch(() => undefined);
        if (!carried) continue;
        entry.promote(item);
        this.loadCheck.note(item.value.result, earlier);
        return carried;
      }
    }
    return undefined;
  }

  /** A pass that this very version of the unit gave in a process of its own, which it left as it found it. */
  async tidyPass(unit: string, tree: Tree): Promise<UnitResult | undefined> {
    for (const item of this.of(unit).items) {
      const { result } = item.value;
      if (!result.tidy || result.shared || hasFailure(result)) continue;
      const earlier = await this.context.cache.treeOf(item);
      if (result.files.every(({ file }) => earlier?.entry(file)?.oid === tree.entry(file)?.oid)) return result;
    }
    return undefined;
  }

  private answers({ result, covered }: Stored, { covering = [], alone, whole }: Query): boolean {
    if (result.shared && (alone || whole || this.context.full)) return false;
    return [...covering].every((file) => covered.includes(file) || !names(result.trace, file));
  }

  /**
   * A result may come from the far end of a long range. Where it held on a tree near this one, only what differs from
   * that tree needs a look.
   */
  private async carry(item: Item<Stored>, earlier: Tree, tree: Tree): Promise<Carried | undefined> {
    const { result } = item.value;
    const last = this.lastHeld.get(item);
    const stillHolds = last && earlier !== tree && (await areAlikeTo(result, this.project, last.tree, tree));
    const carried = stillHolds ? last.carried : await carry(result, this.project, earlier, tree);
    if (carried) this.lastHeld.set(item, { tree, carried });
    return carried;
  }
}
