import type { Tree } from '../git/tree.ts';
import { WHOLE_TREE } from '../runners/failures.ts';
import type { Unit } from '../runners/session-types.ts';
import type { Project } from '../runners/types.ts';
import { unique } from '../system/collections.ts';
import { TddError } from '../system/errors.ts';
import type { BuiltListing } from './built.ts';
import type { Item } from './cache.ts';
import type { SuiteContext } from './context.ts';
import type { Worker } from './worker.ts';
import { looksLikeTest } from '../model/paths.ts';
import { listingHolds } from './selection.ts';

/** To try the listing of every tree against every other would cost more than to ask the runner. */
const LATEST_TO_TRY = 24;
const NO_TESTS: BuiltListing = { units: [], harness: [], serial: false, trace: WHOLE_TREE, built: {} };

/** What a project's runner collects on a tree. It asks the runner only where no earlier listing holds. */
export async function listTests(
  context: SuiteContext,
  key: string,
  project: Project,
  tree: Tree,
): Promise<BuiltListing> {
  const entry = context.cache.entry<BuiltListing>(key);
  const known = async (): Promise<BuiltListing | undefined> => {
    for (const item of likelyToHold(entry.items, tree)) {
      const exactOnly = context.full || Object.keys(item.value.built).length > 0;
      const earlier = item.treeId === tree.id ? tree : exactOnly ? undefined : await context.cache.treeOf(item);
      if (!earlier || !(await listingHolds(item.value, project, earlier, tree))) continue;
      entry.promote(item);
      return item.value;
    }
    return undefined;
  };
  const ask = async (worker: Worker): Promise<BuiltListing> => {
    const listed = worker.list({ tree, projects: await context.projects(tree), project });
    const listing = sharingUnits(await unlessTestless(listed, project, tree, NO_TESTS), entry.items[0]?.value);
    entry.add(tree, listing);
    return listing;
  };

  const listing =
    (await known()) ?? (await context.workers.use(async (worker) => (await known()) ?? ask(worker), tree));
  if (listing.serial) context.workers.serialise();
  return listing;
}

/** Those of this tree, those of its commit and of that commit's probes, and the latest few. */
function likelyToHold<T>(items: readonly Item<T>[], tree: Tree): Item<T>[] {
  return unique([
    ...items.filter(({ treeId }) => treeId === tree.id),
    ...items.filter(({ recipe }) => recipe.origin === tree.recipe.origin),
    ...items.slice(0, LATEST_TO_TRY),
  ]);
}

/** The listing, made of the other's units where they are equal, so that a long range holds each unit once. */
function sharingUnits(listing: BuiltListing, other: BuiltListing | undefined): BuiltListing {
  const known = new Map(other?.units.map((unit) => [unit.id, unit]));
  const shared = (unit: Unit): Unit => {
    const same = known.get(unit.id);
    return same && same.files.join('\0') === unit.files.join('\0') ? same : unit;
  };
  return { ...listing, units: listing.units.map(shared) };
}

/** Before its first test, a project's runner often cannot start: its config names a folder that is not there. */
export function unlessTestless<T>(work: Promise<T>, { dir }: Project, tree: Tree, nothing: T): Promise<T> {
  return work.catch((error: unknown) => {
    if (error instanceof TddError && !tree.paths(dir).some(looksLikeTest)) return nothing;
    throw error;
  });
}
