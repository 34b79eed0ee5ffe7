import { graft } from '../probes/graft.ts';
import type { FileOutcome, Outcomes } from '../replay/outcomes.ts';
import type { Replay } from '../replay/replay.ts';
import { unique } from '../system/collections.ts';
import { TddError } from '../system/errors.ts';
import { onError } from '../system/promises.ts';
import type { MixedChange } from './change.ts';

/** Each part costs a run of the tests that it affects. Past this many, the change stays one group. */
const MOST_PARTS = 40;

/**
 * The files of a change, in groups that do not depend on each other. Each holds a test file that fails without it.
 * To find out, it takes each part out of the change in turn, and sees which test files then fail.
 */
export async function independentGroups(replay: Replay, change: MixedChange): Promise<string[][]> {
  const { proving, parts } = change;
  if (proving.length < 2 || parts.length > MOST_PARTS) return [[...proving]];
  const withAll = await replay.outcomes(change.edits.after);
  const links = await Promise.all(
    parts.map(async (part) => [part, ...(await brokenWithout(replay, change, part, withAll))]),
  );

  let groups = proving.map((file) => [file]);
  for (const linked of links) {
    const touches = (group: readonly string[]): boolean => group.some((file) => linked.includes(file));
    const first = groups.findIndex(touches);
    const joined = unique([...groups.filter(touches).flat(), ...linked]);
    groups = groups.filter((group) => !touches(group)).toSpliced(first < 0 ? groups.length : first, 0, joined);
  }
  return groups.filter((group) => group.some((file) => proving.includes(file)));
}

/** The test files that do worse once `part` is put back as it was. */
async function brokenWithout(
  replay: Replay,
  { edits, proving }: MixedChange,
  part: string,
  withAll: Outcomes,
): Promise<readonly string[]> {
  const inline = edits.inline.filter((file) => file === part);
  const tree = await graft(edits.after, edits.after.withFrom(edits.before, [part]), { testing: [], inline });
  const without = await replay.outcomes(tree).catch(onError(TddError, () => undefined));
  // The runner does not even start without this part, so every test needs it.
  if (!without) return proving;
  return [...withAll.files.keys()].filter((file) => passes(without.files.get(file)) < passes(withAll.files.get(file)));
}

function passes(outcome: FileOutcome | undefined): number {
  return outcome?.tests.filter(({ status }) => status === 'passed').length ?? 0;
}
