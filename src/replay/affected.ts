import type { Tree } from '../git/tree.ts';
import type { Trace } from '../runners/result-types.ts';
import type { Unit } from '../runners/session-types.ts';
import { unique } from '../system/collections.ts';
import { isProse, isTestName } from '../model/paths.ts';
import { changesBetween } from './changes.ts';
import { effectOf } from './selection.ts';
import type { Suite } from './suite.ts';

const NOTHING: Trace = { loads: [], reads: [], lists: [], beyond: 'nothing' };

/**
 * The test files that a change is likely to affect: by their traces on the earlier tree, or else by older traces and
 * `related`, the runner's import graph. It may miss some, so it serves quick feedback and never the audit.
 */
export async function affectedFiles(
  suite: Suite,
  earlier: Tree,
  later: Tree,
  related: (paths: string[]) => Promise<string[] | undefined>,
): Promise<string[]> {
  const changes = changesBetween(earlier, later);
  const paths = changes.map(({ path }) => path);
  const touches = (trace: Trace): boolean =>
    changes.some((change) => {
      const known: Trace = isProse(change.path) && trace.beyond !== 'nothing' ? { ...trace, beyond: 'nothing' } : trace;
      return effectOf(change, known, suite.project, earlier, later) !== 'none';
    });

  // Prose alone starts no runner: it affects the tests that have been seen to read it.
  if (paths.every(isProse)) {
    const units = new Map(suite.pastListings().flatMap((listing) => listing.units.map((unit) => [unit.id, unit])));
    const readers = [...units.values()].filter(
      ({ id, files }) =>
        files.every((file) => later.has(file)) &&
        (files.some((file) => paths.includes(file)) || suite.pastRuns(id).some(({ trace }) => touches(trace))),
    );
    return filesOf(readers);
  }

  const { units, harness } = await suite.listing(later);
  if (touches(NOTHING) || paths.some((path) => harness.includes(path))) return filesOf(units);
  const tests = new Set(units.flatMap(({ files }) => files));
  const imported = paths.filter((path) => !isProse(path) && !(tests.has(path) && isTestName(path)));
  let importers: Promise<string[] | undefined> | undefined;
  const isAffected = async ({ id, files }: Unit): Promise<boolean> => {
    if (files.some((file) => paths.includes(file))) return true;
    const current = await traceOn(suite, id, earlier);
    if (current) return touches(current);
    if (suite.pastRuns(id).some(({ trace }, index) => index === 0 && touches(trace))) return true;
    if (files.length === 0) return true;
    return imported.length > 0 && ((await (importers ??= related(imported)))?.includes(id) ?? true);
  };
  const affected = await Promise.all(units.map(isAffected));
  return filesOf(units.filter((_, index) => affected[index]));
}

/** The trace of a run that nothing since has touched. Any other may lack an import that was added later. */
async function traceOn(suite: Suite, unit: string, tree: Tree): Promise<Trace | undefined> {
  for (const run of suite.pastRuns(unit)) {
    const ranOn = await run.tree();
    const holds =
      ranOn &&
      changesBetween(ranOn, tree).every((change) => effectOf(change, run.trace, suite.project, ranOn, tree) === 'none');
    if (holds) return run.trace;
  }
  return undefined;
}

function filesOf(units: readonly Unit[]): string[] {
  return unique(units.flatMap(({ id, files }) => (files.length > 0 ? files : [id])));
}
