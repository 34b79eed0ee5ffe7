import type { CommitFacts } from '../../trail/facts.ts';
import type { TestRun, Test } from '../../ledger/types.ts';
import { isCode } from '../../model/paths.ts';
import type { Replay } from '../../replay/replay.ts';
import { mayUse } from '../../replay/selection.ts';
import { languageOf } from '../../syntax/index.ts';
import { startsWith } from '../../syntax/kit/tokens.ts';
import { remember } from '../../system/collections.ts';
import { functionChanges, outermost, type SourceFunction } from '../../history/functions.ts';
import { type Hollow, hollowTests } from './index.ts';
import { idleTests } from './idle.ts';
import { weigh } from './look-alikes.ts';
import { failedExactly } from '../../probes/failed-checks.ts';

export interface GreenStubRun {
  readonly commit: CommitFacts;
  readonly functions: readonly SourceFunction[];
  readonly hollow: readonly Hollow[];
  /** Every test that the commit closed is hollow, beyond doubt. */
  readonly proven: boolean;
  readonly unchecked: string | undefined;
}

const stubRuns = new WeakMap<CommitFacts, Promise<GreenStubRun>>();

/** The stub-run of a green, or of a commit with a derived red. Undefined for any other commit. */
export async function stubRunOf(replay: Replay, commit: CommitFacts): Promise<GreenStubRun | undefined> {
  const { editPhase, edits } = commit;
  const isDue = (editPhase === 'green' || editPhase === 'combined') && edits.source.behaviour;
  return isDue ? remember(stubRuns, commit, () => runOnStubs(replay, commit)) : undefined;
}

/** Runs the tests that a commit closed, with stubs in place of the functions that it wrote. */
async function runOnStubs(replay: Replay, commit: CommitFacts): Promise<GreenStubRun> {
  const { edits, tree } = commit;
  const reds = redsOf(commit);
  const changed = (await functionChanges(edits)).filter((change) => change.changed);
  const functions = outermost(changed.map(({ after }) => after));
  const idle = await idleTests(replay, commit, functions, reds);
  const due = [...reds]
    .filter(([test, red]) => !failedExactly(red) && !idle.some((one) => one.test === test))
    .map(([test]) => test);
  const nothing = { commit, functions, hollow: idle, proven: idle.length === reds.size };

  // A test that passes the stubs may rest on changed code that has none.
  const opaque = unstubbable(commit, due);
  if (opaque !== undefined) return { ...nothing, unchecked: `No stub can be written for ${opaque}.` };
  const { hollow, unchecked } = await hollowTests(replay, tree, functions, due);

  const changes = changed.filter(({ after }) => functions.includes(after) || after.exported);
  const weights = await Promise.all(hollow.map((one) => weigh(one, reds.get(one.test) as TestRun, { edits, changes })));
  const suspects = [...idle, ...hollow.filter((_, index) => weights[index] === 'hollow')];
  // A test with subtests passes whatever becomes of them, so it is as sound as they are.
  const sound = [...reds.keys()].filter((test) => !suspects.some((one) => one.test === test));
  const all = suspects.filter(({ test }) => !sound.some((other) => isSubtestOf(other, test)));
  return { commit, functions, hollow: all, proven: all.length === reds.size, unchecked };
}

function isSubtestOf(inner: TestRun, outer: TestRun): boolean {
  return outer.file === inner.file && inner.name.length > outer.name.length && startsWith(inner.name, outer.name);
}

/** Each test that the commit made pass, with its failure. */
function redsOf({ moves, closed, derived }: CommitFacts): Map<Test, TestRun> {
  return new Map(
    moves.flatMap(({ before, after, backRun }) => {
      const counts = closed.length > 0 ? after && closed.includes(after) : backRun && derived.includes(backRun);
      const red = backRun && backRun.outcome !== 'passed' ? backRun : before;
      return counts && after && red ? [[after, red] as const] : [];
    }),
  );
}

/** A changed file of code that the tests may run, and that is in an unknown language or is made by a build. */
function unstubbable({ edits, ledger }: CommitFacts, tests: readonly TestRun[]): string | undefined {
  const traces = tests.flatMap(({ file }) => ledger.outcomes.files.get(file)?.unit.trace ?? []);
  return edits.files.find(({ path, kind, after }) =>
    kind === 'source'
      ? after && !languageOf(path) && traces.some((trace) => mayUse(trace, path))
      : kind === 'exempt' && isCode(path) && traces.some(({ loads }) => loads.includes(path)),
  )?.path;
}
