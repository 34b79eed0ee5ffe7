import { changesProduct, type Edits, readEdits } from '../history/edits.ts';
import { testsIn } from '../ledger/ledger.ts';
import { isFailing } from '../ledger/observe.ts';
import type { Test, TestRun, Transition } from '../ledger/types.ts';
import { isCode } from '../model/paths.ts';
import { crossRun } from '../probes/cross-run.ts';
import { droppedBy } from '../probes/dropped.ts';
import type { Renames } from '../probes/mapping.ts';
import { swapsRow } from '../proofs/replaced.ts';
import { type Following, howItFollows } from '../proofs/same-values.ts';
import { TddError } from '../system/errors.ts';
import type { BrokenLater, CommitFacts } from './facts.ts';
import type { Tools } from './walk.ts';

type GivenUp = BrokenLater['move'];

/** Runs on the head every version of a test that a commit edited, deleted or reverted while it still passed. */
export async function brokenLater(tools: Tools, commits: readonly CommitFacts[]): Promise<BrokenLater[]> {
  const lastChange = commits.findLastIndex(mayBreakTests);
  const found = commits.slice(0, Math.max(lastChange, 0)).map(async (commit, index) => {
    const moves = await givenUpBy(commit);
    return moves.length === 0 ? [] : follow(tools, commit, moves, commits.slice(index + 1));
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

function changesSetup({ testing }: Edits): boolean {
  return testing.some(({ kind, path }) => kind === 'harness' && isCode(path));
}

/** Those of `moves` that fail at the head, each with the commit that broke it. */
async function follow(
  tools: Tools,
  commit: CommitFacts,
  moves: GivenUp[],
  later: readonly CommitFacts[],
): Promise<BrokenLater[]> {
  const atHead = await failuresAfter(tools, commit, moves, later);
  const found: BrokenLater[] = [];
  const due = new Set(atHead.keys());
  for (const [index, brokenBy] of later.entries()) {
    if (due.size === 0) break;
    if (!mayBreakTests(brokenBy)) continue;
    // The other tests of a file show where it has moved to.
    const files = new Set([...due].map(({ before }) => before.file));
    const asked = moves.filter(({ before }) => files.has(before.file));
    const failures = await failuresAfter(tools, commit, asked, later.slice(0, index + 1));
    for (const [move, there] of failures) {
      const wasDue = due.delete(move);
      if (!wasDue) continue;
      const follows = await followsAhead(tools, { commit, move, brokenBy, there });
      found.push({ commit, move, atHead: atHead.get(move) as TestRun, brokenBy, there, follows });
    }
  }
  return found;
}

/** An edit may follow an interface that only a later commit brings, as when a red adds `await`. */
async function followsAhead(
  { replay, kinds }: Tools,
  { commit, move, brokenBy, there }: Omit<BrokenLater, 'atHead' | 'follows'>,
): Promise<Following | undefined> {
  const heir = brokenBy.ledger.files.get(move.after?.file ?? '')?.find(({ id }) => id === move.before.id);
  const net = await readEdits(kinds, commit.edits.before, brokenBy.tree);
  const edits = { ...net, source: brokenBy.edits.source };
  const whole = { ...move, after: heir };
  return (await droppedBy(whole, [], edits)).length === 0 ? howItFollows(replay, whole, there, edits) : undefined;
}

/** Runs the tests as they were before `commit` on the source of the last of `later`. */
async function failuresAfter(
  { replay, kinds }: Tools,
  commit: CommitFacts,
  moves: readonly GivenUp[],
  later: readonly CommitFacts[],
): Promise<Map<GivenUp, TestRun>> {
  const { tree, ledger } = later.at(-1) as CommitFacts;
  const net = await readEdits(kinds, commit.edits.before, tree);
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
