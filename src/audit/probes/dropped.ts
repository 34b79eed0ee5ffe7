import { droppedChecks } from '../../syntax/checks.ts';
import { outlineOf } from '../../syntax/index.ts';
import type { Check } from '../../syntax/types.ts';
import type { Edits } from '../commits/edits.ts';
import type { Probed } from '../facts.ts';
import type { Transition } from '../ledger/types.ts';
import { renameCheck } from './mapping.ts';

/** For each edited test, the checks that it loses. A check that moves to a new test or a helper is not lost. */
export async function droppedInTests(
  transitions: readonly Transition[],
  edits: Edits,
): Promise<Map<Transition, Check[]>> {
  const added = transitions.flatMap(({ event, after }) =>
    event === 'added' && after?.outcome === 'passed' ? (after.case?.checks ?? []) : [],
  );
  const dropped = new Map<Transition, Check[]>();
  for (const move of transitions) {
    const [before, after] = [move.before?.case, move.after?.case];
    if (!move.edited || !before || !after || (await outlineOf(edits.before, move.before?.file ?? ''))?.brokenAt)
      continue;
    dropped.set(move, lost(before.checks, [...after.checks, ...added], edits));
  }
  return dropped;
}

/** The checks that helpers and setup files lose, taken together, since a helper may move to another file. */
export async function droppedInSupport(edits: Edits): Promise<Probed['supportChecks']> {
  const shared = edits.testing.filter(({ kind, before, after }) => kind !== 'test' && before && after);
  if (shared.length === 0) return [];
  const later = await Promise.all(edits.testing.map(({ path }) => outlineOf(edits.after, path)));
  const kept = later.flatMap((outline) => outline?.checks ?? []);
  const found = shared.map(async ({ path: file }) => {
    const outline = await outlineOf(edits.before, file);
    return outline?.tests.length === 0 ? lost(outline.checks, kept, edits).map((check) => ({ file, check })) : [];
  });
  return (await Promise.all(found)).flat();
}

function lost(earlier: readonly Check[], later: readonly Check[], { source }: Edits): Check[] {
  const asWritten = droppedChecks(earlier, later);
  if (asWritten.length === 0 || source.renamed.size === 0) return asWritten;
  const renamed = droppedChecks(
    earlier.map((check) => renameCheck(check, source.renamed)),
    later,
  );
  return renamed.length < asWritten.length ? renamed : asWritten;
}
