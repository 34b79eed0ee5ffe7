import { sourceFiles } from '../history/edits.ts';
import { nameOf } from '../history/functions.ts';
import type { Place } from '../history/places.ts';
import type { Difference } from '../model/report.ts';
import { unique } from '../system/collections.ts';
import type { CommitFacts } from '../trail/facts.ts';

const LISTED = 4;

export function listPlaces(places: readonly Place[]): string {
  const describe = ({ kind, fn, file, line }: Place): string => {
    if (kind === 'removed-branch') return `a branch that it takes out of ${fn ? nameOf(fn) : file}`;
    if (kind === 'module') return file;
    return kind === 'function' && fn?.name ? nameOf(fn) : `${file}:${line}`;
  };
  const all = unique(places.map(describe));
  return all.slice(0, LISTED).join(', ') + (all.length > LISTED ? ` and ${all.length - LISTED} more` : '');
}

/** Where to look first in a commit's change to source. */
export function placeOfChange({ edits, evidence }: CommitFacts): {
  file: string | undefined;
  line: number | undefined;
} {
  const [stub] = edits.source.beyondStubs;
  // A difference may show only in a caller, whose file is as it was.
  const difference = evidence?.differences.find(({ file }) => sourceFiles(edits).includes(file));
  const found = difference ?? evidence?.unexecuted[0] ?? (stub && { file: stub.path, line: stub.line });
  return { file: found?.file ?? edits.data[0] ?? sourceFiles(edits)[0], line: found?.line };
}

/** How to turn a difference into the test that is missing. */
export function testFor({ call, after }: Difference): string {
  return `Commit a failing test that \`${call}\` ${after}, and then this change.`;
}
