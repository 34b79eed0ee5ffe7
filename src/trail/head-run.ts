import type { Tree } from '../git/tree.ts';
import { changesProduct, type Edits, readEdits } from '../history/edits.ts';
import { testsIn } from '../ledger/ledger.ts';
import { isFailing } from '../ledger/observe.ts';
import type { Test, TestRun, Transition } from '../ledger/types.ts';
import { isCode } from '../model/paths.ts';
import { crossRun } from '../probes/cross-run.ts';
import { droppedBy } from '../probes/dropped.ts';
import type { Renames } from '../probes/mapping.ts';
import { withOnlyChecks } from '../probes/only-checks.ts';
import { swapsRow } from '../proofs/replaced.ts';
import { changesInterface, type Following, howItFollows } from '../proofs/same-values.ts';
import { groupBy } from '../system/collections.ts';
import { TddError } from '../system/errors.ts';
import { type BrokenLater, checksDroppedFrom, type CommitFacts, type SetAside } from './facts.ts';
import type { Tools } from './walk.ts';

type GivenUp = BrokenLater['move'];

/** Tests that one commit gave up, and the tree that holds them. */
interface Batch {
  readonly commit: CommitFacts;
  readonly from: Tree;
  readonly moves: readonly GivenUp[];
}

/** Runs on the head every version of a test that a commit edited, deleted or reverted while it still passed. */
export async function brokenLater(
  tools: Tools,
  commits: readonly CommitFacts[],
  setAside: readonly SetAside[],
): Promise<BrokenLater[]> {
  const lastChange = commits.findLastIndex(mayBreakTests);
  const found = commits.slice(0, Math.max(lastChange, 0)).map(async (commit, index) => {
    const later = commits.slice(index + 1);
    const own = { commit, from: commit.edits.before, moves: await givenUpBy(commit) };
    const batches = [own, ...droppedByMerge(commit, setAside)].filter(({ moves }) => moves.length > 0);
    return (await Promise.all(batches.map((batch) => follow(tools, batch, later)))).flat();
  });
  return (await Promise.all(found)).flat();
}

function mayBreakTests({ edits, phase }: CommitFacts): boolean {
  return changesProduct(edits) || phase === 'merge';
}

async function givenUpBy(commit: CommitFacts): Promise<GivenUp[]> {
  const { moves, ledgerBefore, edits } = commit;
  // A revert is not cross-run. One that takes source back takes its tests with it.
  if (commit.reverts !== undefined && changesProduct(edits)) return [];
  const passed = (test: Test | undefined): test is Test => test?.lastSeen === 'passed' && !test.open && !test.flaky;
  const own = moves.filter((move) => {
    const { event, edited, before, after, crossRun: earlier } = move;
    const wasGivenUp =
      event === 'removed' || swapsRow(move) || (edited && event === 'kept' && after?.lastSeen === 'passed');
    return (
      wasGivenUp && passed(before) && (earlier === before || earlier === undefined || earlier.outcome === 'passed')
    );
  }) as GivenUp[];
  if (!changesSetup(edits)) return own;

  // A setup file is part of every test.
  const all = await Promise.all([...ledgerBefore.outcomes.files.keys()].map((file) => testsIn(ledgerBefore, file)));
  const taken = new Set(
    moves.flatMap(({ event, edited, before }) => (edited || event !== 'kept' ? (before?.id ?? []) : [])),
  );
  const others = all.flat().filter((test) => passed(test) && !taken.has(test.id));
  return [...own, ...others.map((before) => ({ event: 'kept', before, after: before, edited: false }) as const)];
}

/** The tests of a side that a merge left out, although they pass on its source. */
function droppedByMerge(commit: CommitFacts, setAside: readonly SetAside[]): Batch[] {
  const lost = setAside.filter(
    (one) => one.commit === commit && one.fate === 'deleted' && one.run.outcome === 'passed',
  );
  return [...groupBy(lost, ({ test }) => test.tree)].map(([from, some]) => ({
    commit,
    from,
    moves: some.map(({ test }) => ({ event: 'removed', before: test, after: undefined, edited: false })),
  }));
}

function changesSetup({ testing }: Edits): boolean {
  return testing.some(({ kind, path }) => kind === 'harness' && isCode(path));
}

/** Those of a batch that fail at the head, each with the commit that broke it. */
async function follow(tools: Tools, batch: Batch, later: readonly CommitFacts[]): Promise<BrokenLater[]> {
  const atHead = await failuresAfter(tools, batch, later);
  const found: BrokenLater[] = [];
  const due = new Set(atHead.keys());
  for (const [index, brokenBy] of later.entries()) {
    if (due.size === 0) break;
    if (!mayBreakTests(brokenBy)) continue;
    // The other tests of a file show where it has moved to.
    const files = new Set([...due].map(({ before }) => before.file));
    const moves = batch.moves.filter(({ before }) => files.has(before.file));
    for (const [move, there] of await failuresAfter(tools, { ...batch, moves }, later.slice(0, index + 1))) {
      if (!due.delete(move)) continue;
      const broken = { commit: batch.commit, move, atHead: atHead.get(move) as TestRun, brokenBy, there };
      const follows = await followsAhead(tools, broken);
      found.push({ ...broken, follows, droppedAlone: await failureOfDropped(tools, broken, later) });
    }
  }
  return found;
}

type Broken = Omit<BrokenLater, 'follows' | 'droppedAlone'>;

/** A red that rewrites one check of a test says nothing of those that were dropped before, so they run alone. */
async function failureOfDropped(
  tools: Tools,
  { commit, move, brokenBy }: Broken,
  later: readonly CommitFacts[],
): Promise<TestRun | undefined> {
  const dropped = checksDroppedFrom({ commit, move });
  const wasRewritten = brokenBy.closed.some(({ id }) => id === move.before.id);
  const from = wasRewritten && dropped.length > 0 && (await withOnlyChecks(commit.edits.before, move.before, dropped));
  return from ? (await failuresAfter(tools, { commit, from, moves: [move] }, later)).get(move) : undefined;
}

/** An edit may follow an interface that only a later commit brings, as when a red adds `await`. */
async function followsAhead(
  { replay, kinds }: Tools,
  { commit, move, brokenBy, there }: Broken,
): Promise<Following | undefined> {
  const heir = brokenBy.ledger.files.get(move.after?.file ?? '')?.find(({ id }) => id === move.before.id);
  if (!heir || !changesInterface(brokenBy.edits)) return undefined;
  const net = await readEdits(kinds, commit.edits.before, brokenBy.tree);
  const edits = { ...net, source: brokenBy.edits.source };
  const whole = { ...move, after: heir };
  return (await droppedBy(whole, [], edits)).length === 0 ? howItFollows(replay, whole, there, edits) : undefined;
}

/** Runs the tests as they were before `commit` on the source of the last of `later`. */
async function failuresAfter(
  { replay, kinds }: Tools,
  { commit, from, moves }: Batch,
  later: readonly CommitFacts[],
): Promise<Map<GivenUp, TestRun>> {
  const { tree, ledger } = later.at(-1) as CommitFacts;
  const net = await readEdits(kinds, from, tree);
  const edits = {
    ...net,
    // The later source may need the later harness, so that goes back only where the commit itself changed it.
    testing: net.testing.filter(({ kind }) => kind !== 'harness' || changesSetup(commit.edits)),
    source: { ...net.source, renamed: new Map([...net.source.renamed, ...renamesOver([commit, ...later])]) },
  };
  const heirs = new Map([...ledger.files.values()].flat().map((test) => [test.id, test]));
  const asked = new Map<Transition, GivenUp>(
    moves.map((move) => [{ ...move, after: heirs.get(move.before.id), edited: true }, move]),
  );
  try {
    const failures = [...(await crossRun(replay, edits, [...asked.keys()]))].filter(([, run]) => isFailing(run));
    return new Map(failures.map(([move, run]) => [asked.get(move) as GivenUp, run]));
  } catch (error) {
    // Earlier files may no longer fit the runner at all, which says nothing of the source.
    if (error instanceof TddError) return new Map();
    throw error;
  }
}

/** The renames of several commits, as one. */
function renamesOver(commits: readonly CommitFacts[]): Renames {
  const renames = new Map<string, string>();
  for (const { renamed } of commits.map(({ edits }) => edits.source)) {
    for (const [old, now] of renames) renames.set(old, renamed.get(now) ?? now);
    for (const [old, now] of renamed) if (!renames.has(old)) renames.set(old, now);
  }
  return renames;
}
