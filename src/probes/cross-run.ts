import type { Tree } from '../git/tree.ts';
import type { Edits } from '../history/edits.ts';
import { editInFile } from '../ledger/edited.ts';
import type { TestRun, Transition } from '../ledger/types.ts';
import { belongsToTests } from '../model/paths.ts';
import type { Replay } from '../replay/replay.ts';
import { manifestOf } from '../runners/manifests.ts';
import { TddError } from '../system/errors.ts';
import { type Crossing, runAcross, type Subject } from './across.ts';

/** Runs the earlier version of these tests, with the earlier support and harness, on the commit's source. */
export async function crossRun(
  replay: Replay,
  edits: Edits,
  moves: readonly Transition[],
): Promise<Map<Transition, TestRun>> {
  const subjects = moves.flatMap((move) => (move.before ? { move, test: move.before, other: move.after } : []));
  const { renamed, moved } = edits.source;
  // A test that passed before imported the right thing, so any new import of its follows the source.
  const mapping = moved || renamed.size > 0 || subjects.some(({ test }) => !test.open) ? renamed : undefined;
  const crossing = { tests: edits.before, source: edits.after, model: edits.after, changed: edits, mapping };
  const results = await runAcross(replay, crossing, subjects);
  for (const [move, run] of await withEarlierPackages(replay, crossing, subjects, results)) results.set(move, run);
  for (const [move, run] of await amongLaterNeighbours(replay, crossing, subjects, results)) results.set(move, run);
  return results;
}

/**
 * A test that is just as it was may be hidden only because its neighbours no longer compile. It runs again among their
 * later versions, with the earlier support and harness.
 */
async function amongLaterNeighbours(
  replay: Replay,
  crossing: Crossing,
  subjects: readonly Subject[],
  results: ReadonlyMap<Transition, TestRun>,
): Promise<Map<Transition, TestRun>> {
  const { changed } = crossing;
  const unchanged: Transition[] = [];
  for (const { move, test, other } of subjects) {
    const isHidden = results.get(move)?.outcome === 'hidden';
    if (isHidden && other?.case && !(await editInFile(test, other, changed))) unchanged.push(move);
  }
  const others = { ...changed, testing: changed.testing.filter(({ kind }) => kind !== 'test'), inline: [] };
  return runAcross(replay, { ...crossing, changed: others, mapping: undefined }, laterVersions(unchanged));
}

/** A library that only tests import goes with them. Where they miss one, they run again with the earlier manifests. */
async function withEarlierPackages(
  replay: Replay,
  crossing: Crossing,
  subjects: readonly Subject[],
  results: ReadonlyMap<Transition, TestRun>,
): Promise<[Transition, TestRun][]> {
  const { tests, source, changed } = crossing;
  const manifests = changed.files.filter(({ path, before }) => before && declaresPackages(path));
  if (manifests.length === 0) return [];
  const lacking = subjects.filter(({ move, test }) => {
    const { kind, file = test.file } = results.get(move)?.failure ?? {};
    return kind === 'missing' && belongsToTests(file);
  });
  const paths = manifests.map(({ path }) => path);
  const again = await runAcross(replay, { ...crossing, source: source.withFrom(tests, paths) }, lacking).catch(
    (error: unknown) => {
      // The earlier manifests may not fit the later source at all.
      if (error instanceof TddError) return [];
      throw error;
    },
  );
  return [...again].filter(([, run]) => run.failure?.kind !== 'missing');
}

function declaresPackages(file: string): boolean {
  const manifest = manifestOf(file);
  return manifest !== undefined && !manifest.namesSource;
}

/** Runs the later version of these tests on the parent's source, with this commit's dependencies. */
export function backRun(replay: Replay, edits: Edits, moves: readonly Transition[]): Promise<Map<Transition, TestRun>> {
  const { renamed, moved } = edits.source;
  // An older test may only have taken a new way to the same code, such as an index file.
  const follows = moved || renamed.size > 0 || moves.some(({ before }) => before);
  const mapping = follows ? new Map([...renamed].map(([old, now]) => [now, old])) : undefined;
  const manifests = edits.files.filter(
    ({ path, before, after }) => declaresPackages(path) && after && (before || !path.includes('/')),
  );
  const source = edits.before.withFrom(
    edits.after,
    manifests.map(({ path }) => path),
  );
  return runAcross(
    replay,
    { tests: edits.after, source, model: edits.before, changed: edits, mapping, mayFail: true },
    laterVersions(moves),
  );
}

/** Runs the later version of these tests on the source of any earlier tree. */
export function runOnSourceOf(
  replay: Replay,
  tests: Tree,
  changed: Edits,
  moves: readonly Transition[],
): Promise<Map<Transition, TestRun>> {
  return runAcross(
    replay,
    { tests, source: changed.before, model: changed.before, changed, mapping: undefined },
    laterVersions(moves),
  );
}

function laterVersions(moves: readonly Transition[]): Subject[] {
  return moves.flatMap((move) => (move.after ? { move, test: move.after, other: undefined } : []));
}
