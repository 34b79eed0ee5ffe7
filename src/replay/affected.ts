import type { Tree } from '../git/tree.ts';
import type { Listing, Trace } from '../runners/types.ts';
import { isProse } from './paths.ts';
import { effectOf } from './selection.ts';
import type { Suite } from './suite.ts';

const NOTHING: Trace = { loads: [], reads: [], lists: [], beyond: 'nothing' };

/**
 * The test files that a change is likely to affect: by their latest traces, or else by `related`, the runner's import
 * graph. It may miss some, so it serves quick feedback and never the audit. Prose alone starts no runner.
 */
export async function affectedFiles(
  suite: Suite,
  earlier: Tree,
  later: Tree,
  related: (paths: string[]) => Promise<string[] | undefined>,
): Promise<string[]> {
  const changes = earlier.changesTo(later);
  const paths = changes.map(({ path }) => path);
  const onlyProse = paths.every(isProse);
  const listing: Listing | undefined = onlyProse ? suite.latestListing() : await suite.listing(later);
  const touches = (trace: Trace): boolean =>
    changes.some((change) => {
      const known: Trace = isProse(change.path) && trace.beyond !== 'nothing' ? { ...trace, beyond: 'nothing' } : trace;
      return effectOf(change, known, suite.project, earlier, later) !== 'none';
    });

  const everything = touches(NOTHING) || paths.some((path) => listing?.harness.includes(path));
  const files: string[] = [];
  let imported: Promise<string[] | undefined> | undefined;
  for (const unit of listing?.units ?? []) {
    const trace = suite.latestResult(unit.id)?.trace;
    const affected =
      everything ||
      unit.files.some((file) => paths.includes(file)) ||
      (trace ? touches(trace) : !onlyProse && ((await (imported ??= related(paths)))?.includes(unit.id) ?? true));
    if (affected) files.push(...(unit.files.length > 0 ? unit.files : [unit.id]));
  }
  return files;
}
