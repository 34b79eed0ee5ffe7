import { changesProduct, type Edits, readEdits } from '../history/edits.ts';
import type { Kinds } from '../history/kinds.ts';
import { isFailing } from '../ledger/observe.ts';
import type { TestRun, Transition } from '../ledger/types.ts';
import { isProse } from '../model/paths.ts';
import { backRun, crossRun, runOnSourceOf } from '../probes/cross-run.ts';
import { droppedBy, droppedInSupport } from '../probes/dropped.ts';
import { reallyDropped } from '../proofs/moved-check.ts';
import { howItFollows } from '../proofs/same-values.ts';
import { keepsMeaning } from '../proofs/slip.ts';
import type { Replay } from '../replay/replay.ts';
import { isLiteral } from '../syntax/kit/tokens.ts';
import type { Check } from '../syntax/types.ts';
import { groupBy, subtract } from '../system/collections.ts';
import { inBackground } from '../system/promises.ts';
import type { Move, Probed } from './facts.ts';

export interface ProbeTools {
  readonly replay: Replay;
  readonly kinds: Kinds;
}

/** The facts of a commit that needs no probe: a revert, or one that is replayed only for its ledger. */
export function unprobed(transitions: readonly Transition[]): Probed {
  const moves = transitions.map((move) => ({ ...move, dropped: [], bent: false, slip: false, follows: undefined }));
  return {
    moves,
    closed: moves.flatMap(({ event, after }) => (event === 'fixed' && after) || []),
    derived: [],
    supportChecks: [],
  };
}

/** Runs each version of the tests that a commit edits on the other side's source, where the commit calls for that. */
export async function probe(
  tools: ProbeTools,
  edits: Edits,
  transitions: readonly Transition[],
  newInterfaceIsRed: boolean,
): Promise<Probed> {
  if (edits.testing.length + edits.inline.length === 0) return unprobed(transitions);
  const { replay } = tools;
  const changesOther = edits.testing.length < edits.files.length;
  startBackRun(replay, edits, transitions);
  const crossed = changesOther
    ? await crossRun(
        replay,
        edits,
        transitions.filter((move) => needsCrossRun(move, edits)),
      )
    : undefined;
  const compared = await Promise.all(
    transitions.map(async (move) => {
      // With nothing else changed, the earlier version has already run on this source.
      const earlier = crossed ? crossed.get(move) : move.before;
      const failsEarlier = earlier !== undefined && earlier.outcome !== 'passed';
      const dropped = await droppedChecksOf(replay, move, transitions, edits);
      const follows = dropped.length === 0 ? await howItFollows(replay, move, earlier, edits) : undefined;
      // One that only follows an interface fails on the earlier source, but asks for no new behaviour.
      const mayBeRed = follows === undefined || (failsEarlier && newInterfaceIsRed);
      return { move, earlier, failsEarlier, dropped, follows, mayBeRed, bent: move.event === 'fixed' && failsEarlier };
    }),
  );

  const closing = compared.filter(({ move, bent }) => move.event === 'fixed' && (!bent || edits.source.behaviour));
  const isInDoubt = compared.some(
    ({ move, failsEarlier, dropped, mayBeRed }) =>
      move.event !== 'fixed' && mayBeRed && (failsEarlier || dropped.length > 0),
  );
  // A green has its red, so only its new tests are tried without it.
  const isWanted = ({ before }: Transition): boolean => closing.length === 0 || isInDoubt || !before;
  const written = compared
    .filter(({ move, mayBeRed }) => mayBeRed && isNewlyPassing(move) && isWanted(move))
    .map(({ move }) => move);
  const changesInput =
    changesProduct(edits) || edits.files.some(({ kind, path }) => kind === 'exempt' && !isProse(path));
  const bentUnderChange = compared
    .filter(({ move, bent }) => bent && (changesInput || move.before?.open?.sourceChanged))
    .map(({ move }) => move);
  const [onParent, atOpening] = await Promise.all([
    backRun(replay, edits, changesProduct(edits) ? written : []),
    runAtOpening(tools, edits, bentUnderChange),
  ]);

  const moves = compared.map(async ({ move, earlier, dropped, bent, follows }): Promise<Move> => {
    const again = atOpening.get(move);
    const stillNeedsGreen = earlier !== undefined && again !== undefined && again.outcome !== 'passed';
    const slip = stillNeedsGreen && (await keepsMeaning(move, earlier, edits));
    return { ...move, crossRun: earlier, backRun: again ?? onParent.get(move), dropped, bent, slip, follows };
  });
  return {
    moves: await Promise.all(moves),
    closed: closing.flatMap(({ move }) => move.after ?? []),
    derived: derivedReds(onParent, edits),
    supportChecks: await droppedInSupport(edits),
  };
}

/** Starts the back-run of the tests that will most likely need one, so that it does not wait for the cross-run. */
function startBackRun(replay: Replay, edits: Edits, transitions: readonly Transition[]): void {
  const { renamed, moved } = edits.source;
  const mayOnlyFollow = moved || renamed.size > 0 || transitions.some(({ event }) => event === 'fixed');
  const likely = transitions.filter((move) => isNewlyPassing(move) && !(move.before && mayOnlyFollow));
  if (changesProduct(edits)) void inBackground(backRun(replay, edits, likely));
}

function isNewlyPassing({ event, edited, after }: Transition): boolean {
  return edited && event !== 'fixed' && after?.outcome === 'passed' && !after.flaky;
}

async function droppedChecksOf(
  replay: Replay,
  move: Transition,
  all: readonly Transition[],
  edits: Edits,
): Promise<Check[]> {
  const { before, after, edited } = move;
  if (!before || !after || !edited) return [];
  const dropped = await reallyDropped(replay, await droppedBy(move, all, edits), { before, after, edits });
  const staysRed = before.open?.cause === 'red' && after.open !== undefined && before.failure?.kind !== 'syntax';
  if (dropped.length > 0 || !staysRed) return dropped;

  // Neither version of a red that stays open passes, so no run shows that it now asks for something else.
  const valuesOf = ({ subject, expected }: Check): string[] => [...subject, ...expected].filter(isLiteral);
  const isKept = (check: Check): boolean =>
    after.case?.checks.some((later) => subtract(valuesOf(check), valuesOf(later)).length === 0) ?? true;
  return before.case?.checks.filter((check) => !isKept(check)) ?? [];
}

function needsCrossRun({ event, before, after }: Transition, edits: Edits): boolean {
  if (!before || before.flaky || after?.flaky || before.lastSeen === 'skipped') return false;
  if (event === 'removed' || event === 'fixed') return true;
  const passed = before.lastSeen === 'passed' && !before.open;
  return changesProduct(edits) && passed && (after?.outcome === 'passed' || event === 'opened');
}

function derivedReds(onParent: ReadonlyMap<Transition, TestRun>, edits: Edits): TestRun[] {
  const isDerived = ([{ before, after }, run]: [Transition, TestRun]): boolean => {
    // Tests inside a new source file have no parent's source to fail on.
    if (run.outcome === 'absent') return edits.inline.includes(run.file) && !before;
    // An older test that a new one's missing import hides has shown no failure of its own.
    const unchanged = before?.case && before.case.body.join() === after?.case?.body.join();
    return isFailing(run) && !(run.outcome === 'hidden' && unchanged);
  };
  return [...onParent].filter(isDerived).map(([, run]) => run);
}

/** Runs each test as it now is on the source as it was when the test was opened. */
async function runAtOpening(
  { replay, kinds }: ProbeTools,
  edits: Edits,
  moves: readonly Transition[],
): Promise<Map<Transition, TestRun>> {
  const runs = [...groupBy(moves, ({ before }) => before?.open?.source ?? edits.before)].map(
    async ([source, group]) => {
      return [...(await runOnSourceOf(replay, edits.after, await readEdits(kinds, source, edits.after), group))];
    },
  );
  return new Map((await Promise.all(runs)).flat());
}
