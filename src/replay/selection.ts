import path from 'node:path';
import { ATTRIBUTES_FILE } from '../git/attributes.ts';
import type { Change, Tree } from '../git/tree.ts';
import { runnerNamed } from '../runners/index.ts';
import type { Trace, UnitResult } from '../runners/result-types.ts';
import type { Listing } from '../runners/session-types.ts';
import type { Project } from '../runners/types.ts';
import { remember } from '../system/collections.ts';
import { foldersOf } from '../system/folders.ts';
import { changesBetween } from './changes.ts';
import { diffModule } from './module-diff.ts';
import { carryCoverage } from './narrow.ts';
import { isCode, isProse } from '../model/paths.ts';
import { goesUnnoticed } from './unnoticed.ts';

// When a result from one tree holds for another.

export interface Carried {
  result: UnitResult;
  /** Modules that differ, in functions that the run never entered. */
  narrowed: string[];
}

const indexes = new WeakMap<Trace, Record<'loads' | 'reads' | 'lists', Set<string>>>();
const carried = new WeakMap<UnitResult, Map<string, Promise<Carried | undefined>>>();

/** The result as it would be on `later`, or undefined where the unit must run again. */
export async function carry(
  result: UnitResult,
  project: Project,
  earlier: Tree,
  later: Tree,
): Promise<Carried | undefined> {
  const narrowed = await editedModules(result, project, earlier, later);
  if (!narrowed) return undefined;
  if (narrowed.length === 0) return { result, narrowed };

  // Most trees of a range share their version of a module with their neighbours.
  const known = remember(carried, result, () => new Map<string, Promise<Carried | undefined>>());
  const versions = narrowed.map((file) => `${later.entry(file)?.oid} ${file}`).join();
  return remember(known, versions, () => carryOver(result, narrowed, earlier, later));
}

/** Whether two trees are the same in all that a run depended on. */
export async function areAlikeTo(result: UnitResult, project: Project, earlier: Tree, later: Tree): Promise<boolean> {
  return (await editedModules(result, project, earlier, later))?.length === 0;
}

/** The modules that a run loaded and that differ. Undefined where anything else that it depended on differs. */
async function editedModules(
  { trace, files }: UnitResult,
  project: Project,
  earlier: Tree,
  later: Tree,
): Promise<string[] | undefined> {
  const modules: string[] = [];
  for (const change of await relevantChanges(trace, project, earlier, later)) {
    const effect = effectOf(change, trace, project, earlier, later);
    if (effect === 'whole' || files.some(({ file }) => file === change.path)) return undefined;
    if (await runnerNamed(project.runner).reachesByText?.(change.path, trace, later)) return undefined;
    if (effect === 'module') modules.push(change.path);
  }
  return modules;
}

async function carryOver(
  result: UnitResult,
  narrowed: string[],
  earlier: Tree,
  later: Tree,
): Promise<Carried | undefined> {
  const coverage = { ...result.coverage };
  for (const file of narrowed) {
    const differences = coverage[file] && (await diffModule(file, earlier, later));
    const moved = coverage[file] && differences && carryCoverage(coverage[file], differences);
    if (!moved || !(await goesUnnoticed(result, file, differences, later))) return undefined;
    coverage[file] = moved;
  }
  return { result: { ...result, coverage }, narrowed };
}

/** The changes between two trees, less those to manifests that the runner shows to be harmless to a trace. */
async function relevantChanges(trace: Trace, project: Project, earlier: Tree, later: Tree): Promise<readonly Change[]> {
  const runner = runnerNamed(project.runner);
  const changes = changesBetween(earlier, later);
  if (!runner.harmless || trace.beyond === 'tree' || trace.beyond === 'subprocess') return changes;
  const manifests = changes.filter(({ path: file }) => runner.manifest?.name.test(path.posix.basename(file)));
  if (manifests.length === 0) return changes;
  const harmless = await runner.harmless(manifests, trace, project, earlier, later);
  return changes.filter((change) => !harmless.includes(change));
}

export async function listingHolds(listing: Listing, project: Project, earlier: Tree, later: Tree): Promise<boolean> {
  const couldBeTest = (file: string): boolean =>
    !isProse(file) || listing.units.some(({ id }) => path.extname(id) === path.extname(file));
  return (await relevantChanges(listing.trace, project, earlier, later)).every(
    (change) =>
      (Boolean(change.before && change.after) || !couldBeTest(change.path)) &&
      effectOf(change, listing.trace, project, earlier, later) === 'none',
  );
}

/** `module`: it edits a module that was loaded, which may matter or not. */
export function effectOf(
  change: Change,
  trace: Trace,
  project: Project,
  earlier: Tree,
  later: Tree,
): 'none' | 'module' | 'whole' {
  const { path: file, before, after } = change;
  const mayBeUnseen = trace.beyond === 'data' ? !isCode(file) && !isProse(file) : trace.beyond !== 'nothing';
  if (mayBeUnseen && !editsUnreadFile(change, trace, project)) return 'whole';
  // A link or a submodule stands for paths that no diff lists.
  if ([before?.mode, after?.mode].some((mode) => mode === 'symlink' || mode === 'submodule')) return 'whole';

  // Attributes decide how a checkout writes other files.
  if (ATTRIBUTES_FILE.test(path.posix.basename(file))) return 'whole';

  const { loads, reads, lists } = indexOf(trace);
  if (reads.has(file) || runnerNamed(project.runner).reaches(change, trace, project)) return 'whole';
  if (before && after) return loads.has(file) ? 'module' : 'none';
  const noticed = (folder: string): boolean =>
    lists.has(folder) || (reads.has(folder) && earlier.hasFolder(folder) !== later.hasFolder(folder));
  return loads.has(file) || foldersOf(file).some(noticed) ? 'whole' : 'none';
}

/** To ask whether a file exists leaves no sign, so only an edit qualifies. An install reads its manifests elsewhere. */
function editsUnreadFile({ path: file, before, after }: Change, trace: Trace, { runner }: Project): boolean {
  if (before?.mode !== after?.mode || names(trace, file)) return false;
  if (runnerNamed(runner).manifest?.name.test(path.posix.basename(file))) return false;
  return [file, ...foldersOf(file)].some((place) => trace.unread?.includes(place));
}

/** Whether the run is known to have loaded or read a file. */
export function names(trace: Trace, file: string): boolean {
  const { loads, reads } = indexOf(trace);
  return loads.has(file) || reads.has(file);
}

/** Whether the run may have depended on a file. */
export function mayUse(trace: Trace, file: string): boolean {
  if (trace.beyond === 'tree' || trace.beyond === 'subprocess' || names(trace, file)) return true;
  return foldersOf(file).some((folder) => indexOf(trace).lists.has(folder));
}

function indexOf(trace: Trace): Record<'loads' | 'reads' | 'lists', Set<string>> {
  return remember(indexes, trace, () => ({
    loads: new Set(trace.loads),
    reads: new Set(trace.reads),
    lists: new Set(trace.lists),
  }));
}
