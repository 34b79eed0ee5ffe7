import type { Tree } from '../git/tree.ts';
import type { Outcomes } from '../replay/outcomes.ts';
import { belongsToTests, isProse } from '../model/paths.ts';
import type { Replay } from '../replay/replay.ts';
import { sameTokens } from '../syntax/kit/tokens.ts';
import { groupBy, unique } from '../system/collections.ts';
import type { Edits } from '../history/edits.ts';
import type { Claim } from '../model/report.ts';
import { editOf, supportEdit } from './edited.ts';
import { opening, seenAgain, testsIn, touchedFiles } from './ledger.ts';
import { replayMarked } from './marks.ts';
import { codeOf, isFailing, isMarked, labelOf, observe } from './observe.ts';
import { type Pair, pairUp } from './pairing.ts';
import { type Circumstances, transition } from './transition.ts';
import type { Ledger, Opening, Test, Transition } from './types.ts';

export interface ReplayedCommit {
  readonly sha: string;
  readonly claim: Claim | null;
  readonly reverts: string | undefined;
  readonly edits: Edits;
  readonly outcomes: Outcomes;
}

/** The ledger after a commit, and what became of each test that the commit may have touched. `flaky` holds labels. */
export async function advance(
  replay: Replay,
  ledger: Ledger,
  replayed: ReplayedCommit,
  flaky: ReadonlySet<string>,
): Promise<{ ledger: Ledger; transitions: Transition[] }> {
  const { edits, outcomes } = replayed;
  const both = [ledger.outcomes, outcomes];
  const editsHarness =
    edits.testing.some(({ kind }) => kind === 'harness') && edits.testing.length < edits.files.length;
  const supported =
    edits.testing.length === 0
      ? []
      : [...outcomes.files.keys()].filter((file) => editsHarness || supportEdit(file, edits, both));
  const files = unique([...touchedFiles(ledger, outcomes), ...supported]);
  const pairs = await pairFiles(replay, ledger, outcomes, files);

  const withNewRed = new Set(pairs.flatMap(({ before, after }) => (!before && isFailing(after) ? after.file : [])));
  const changed = new Set(edits.files.map(({ path }) => path));
  const commit: Circumstances = {
    ...replayed,
    changesCode: edits.source.beyondStubs.length > 0,
    addsRedTo: (file) => withNewRed.has(file),
    changes: (file) => changed.has(file),
  };
  const decide = async (pair: Pair): Promise<Transition> => {
    const { before, after } = pair;
    const edit = after && (before ? await editOf(before, after, edits, both) : supportEdit(after.file, edits, both));
    const decided = transition(pair, edit, commit);
    if (!decided.after || decided.event === 'disabled' || !flaky.has(labelOf(decided.after))) return decided;
    return { ...decided, event: before ? 'kept' : 'added', after: { ...decided.after, open: undefined, flaky: true } };
  };
  const transitions = age(blameHiding(await Promise.all(pairs.map(decide)), commit, outcomes), commit, edits);
  const tests = transitions.flatMap(({ after }) => after ?? []);
  const deleted = transitions.flatMap(({ event, before }) => (event === 'removed' && before?.open ? before.id : []));
  return {
    ledger: { ...record(ledger, outcomes, files, tests), deleted: [...ledger.deleted, ...deleted] },
    transitions,
  };
}

/** `ledger` on a later tree, where `tests` are now all that `files` hold. */
export function record(ledger: Ledger, outcomes: Outcomes, files: readonly string[], tests: readonly Test[]): Ledger {
  const counted = tests.filter(
    ({ outcome, name }) => outcome !== 'absent' && (name.length > 0 || outcome === 'failed'),
  );
  const byFile = groupBy(counted, ({ file }) => file);
  return {
    ...ledger,
    outcomes,
    lost: ledger.lost.filter((red) => !counted.some((test) => bringsBack(test, red))),
    files: new Map([...ledger.files, ...files.map((file) => [file, byFile.get(file) ?? []] as const)]),
  };
}

function bringsBack(test: Test, red: Test): boolean {
  const passesAsWritten = test.outcome === 'passed' && sameTokens(codeOf(test), codeOf(red));
  return labelOf(test) === labelOf(red) && (test.open?.cause === 'red' || passesAsWritten);
}

/** Pairs the tests in `files`, with marked reds seen as they are with the marker off. */
export async function pairFiles(
  replay: Replay,
  ledger: Ledger,
  outcomes: Outcomes,
  files: readonly string[],
): Promise<Pair[]> {
  const [from, to] = [ledger.outcomes.tree, outcomes.tree];
  let earlier = (await Promise.all(files.map((file) => testsIn(ledger, file)))).flat();
  const later = (await Promise.all(files.map((file) => observe(outcomes, file)))).flat();
  const pairs = await pairUp(earlier, later, from, to);

  const marked = pairs.flatMap(({ before, after }) =>
    after &&
    isMarked(after.case) &&
    after.case.body.length > 0 &&
    after.outcome !== 'absent' &&
    (!before || before.marked)
      ? after
      : [],
  );
  // A red may have been marked before the range, in an earlier pull request, and be unmarked by its green here.
  const released = pairs.flatMap(({ before, after }) =>
    before && !before.marked && isMarked(before.case) && after?.outcome === 'passed' && !isMarked(after.case)
      ? before
      : [],
  );
  if (marked.length + released.length === 0) return pairs;

  const failed = (await replayMarked(replay, from, released, released)).filter(isFailing);
  earlier = earlier.map((test) => {
    const run = failed.find((one) => one.case === test.case);
    return run ? { ...seenAgain(test, run), name: test.name, open: opening('base', null, run) } : test;
  });
  return pairUp(earlier, await replayMarked(replay, to, later, marked), from, to);
}

/** A red may hide older tests, and they stay excused while a red is open. Anything else that hides them broke them. */
function blameHiding(transitions: Transition[], commit: Circumstances, outcomes: Outcomes): Transition[] {
  const unitOf = (test: Test | undefined): unknown => test && outcomes.files.get(test.file)?.unit;
  const redUnits = new Set(transitions.filter(({ event }) => event === 'opened').map(({ after }) => unitOf(after)));
  const anyOpen = transitions.some(({ after }) => after?.open?.cause === 'red' || after?.open?.commit === null);
  return transitions.map((one) => {
    const { before, after } = one;
    if (after?.outcome !== 'hidden' || after.open || after.flaky || after.lastSeen !== 'passed') return one;
    const byRed = redUnits.has(unitOf(after)) || (redUnits.size > 0 && !commit.changesCode);
    // Reverting a green brings back the red that hid them.
    if (before?.outcome === 'hidden' || commit.reverts !== undefined ? anyOpen : byRed) return one;
    return { ...one, event: 'regressed', after: { ...after, open: opening('regression', commit.sha, after) } };
  });
}

/** Notes, for each test that stays open, whether source changed under it. */
function age(transitions: Transition[], commit: Circumstances, { after: tree, source }: Edits): Transition[] {
  const redFiles = new Set(transitions.filter(({ event }) => event === 'opened').map(({ after }) => after?.file));
  // Only a red may bring stubs. Elsewhere, returning a constant is an attempt at a green.
  const changesSource = redFiles.size > 0 ? commit.changesCode : source.behaviour;
  return transitions.map((one) => {
    const { before, after } = one;
    if (!before?.open || !after?.open || after.open.commit === commit.sha) return one;
    const sourceChanged = (after.open.sourceChanged || changesSource) && !isTakenBack(after.open, commit, tree);
    const fileAtRed = redFiles.has(after.file) ? tree.entry(after.file)?.oid : after.open.fileAtRed;
    const open = { ...after.open, sourceChanged, fileAtRed, source: sourceChanged ? after.open.source : tree };
    return { ...one, after: { ...after, open } };
  });
}

/** A revert has left the source as it was when this red was opened. */
function isTakenBack({ cause, source }: Opening, { reverts }: Circumstances, tree: Tree): boolean {
  if (cause !== 'red' || reverts === undefined) return false;
  return source.changesTo(tree).every(({ path }) => belongsToTests(path) || isProse(path));
}
