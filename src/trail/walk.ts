import pLimit from 'p-limit';
import type { Repository } from '../git/repository.ts';
import type { Policy } from '../config/schema.ts';
import type { Tree } from '../git/tree.ts';
import type { Outcomes } from '../replay/outcomes.ts';
import { belongsToTests, isCode } from '../model/paths.ts';
import type { NotChecked } from '../model/report.ts';
import { remember } from '../system/collections.ts';
import { TddError } from '../system/errors.ts';
import { inBackground } from '../system/promises.ts';
import { shortSha } from '../system/text.ts';
import { claimOf } from '../history/claims.ts';
import { withData } from '../history/data.ts';
import { readEdits } from '../history/edits.ts';
import { treeBefore } from '../history/merges.ts';
import { revertedBy } from '../history/reverts.ts';
import type { Parent, Revision } from '../history/revision.ts';
import type { CommitFacts, Trail } from './facts.ts';
import { advance } from '../ledger/advance.ts';
import { blend } from '../ledger/blend.ts';
import { inherit } from '../ledger/ledger.ts';
import type { Ledger } from '../ledger/types.ts';
import { evidenceOf, outOfScopeIn } from './evidence.ts';
import { phaseOf } from './phase.ts';
import { probe, type ProbeTools, unprobed } from './probe-commit.ts';

/** Enough to keep the workers busy. The trees that are under way are then neighbours, with few differences. */
const TREES_AT_ONCE = 16;

export interface Tools extends ProbeTools {
  readonly repository: Repository;
  readonly policy: Policy;
}

export interface RuleTools extends Tools {
  /** Records that a language or runner cannot support a probe. */
  notChecked(entry: NotChecked): void;
}

export interface Walk {
  /** Parents first. The last is the head. */
  readonly revisions: readonly Revision[];
  /** How many of the first are replayed only for their ledger. */
  readonly leadIn: number;
  readonly scope: readonly string[] | undefined;
  onReplayed(done: number, total: number): void;
}

/** Every tree that the ledger needs, the head first: its one full run serves all the others. */
export function treesOf(revisions: readonly Revision[]): Parent[] {
  const all = [...revisions.slice(-1), ...revisions.flatMap((revision) => [...revision.parents, revision])];
  return [...new Map(all.map(({ sha, tree }) => [sha, { sha, tree }])).values()];
}

/** The files that the range changes and that are probably source. */
export function changedCode(revisions: readonly Revision[]): string[] {
  const changes = revisions.flatMap(({ parents, tree }) => parents[0].tree.changesTo(tree));
  return changes.map(({ path }) => path).filter((path) => isCode(path) && !belongsToTests(path));
}

/** Replays every tree of the range. It resolves once the head is done, with the others under way. */
export async function replayAll({ replay }: Tools, walk: Walk): Promise<(of: Parent) => Promise<Outcomes>> {
  replay.watch(changedCode(walk.revisions));
  const trees = treesOf(walk.revisions);
  const asked = new Map<Tree, Promise<Outcomes>>();
  const isWholeSuite = walk.scope === undefined;
  let done = 0;
  const outcomesOf = ({ sha, tree }: Parent): Promise<Outcomes> =>
    remember(asked, tree, async () => {
      // The whole suite at the head must pass as the project runs it.
      const alone = tree === trees[0]?.tree && isWholeSuite;
      const outcomes = await replay
        .outcomes(tree, { files: walk.scope, alone })
        .catch((error: unknown) => rethrowAt(sha, walk, error));
      walk.onReplayed(Math.min(++done, trees.length), trees.length);
      return outcomes;
    });
  walk.onReplayed(0, trees.length);
  const [head, base] = trees;
  // While the head runs, another checkout can install and build.
  if (head && base && isWholeSuite) void inBackground(replay.listings(head.tree).then(() => replay.warmUp(base.tree)));
  if (head) await outcomesOf(head);
  // A failure is reported by whoever waits for that tree, in the order of the commits.
  void pLimit(TREES_AT_ONCE).map(trees, (tree) => outcomesOf(tree).catch(() => {}));
  return outcomesOf;
}

/** The facts of each commit: commits → ledger → probes. */
export async function recordFacts(
  tools: Tools,
  walk: Walk,
  outcomesOf: (of: Parent) => Promise<Outcomes>,
  known: Pick<Trail, 'flaky' | 'squashes'>,
  onFacts: (commit: CommitFacts) => void,
): Promise<CommitFacts[]> {
  const { repository, replay, kinds, policy } = tools;
  const ledgers = new Map<string | null, Promise<Ledger>>();
  const ledgerOf = (parent: Parent): Promise<Ledger> =>
    remember(ledgers, parent.sha, () => outcomesOf(parent).then(inherit));
  const flakyLabels = new Set(known.flaky.keys());
  const looking = { scope: walk.scope, flakyFiles: [...known.flaky.values()].map(({ file }) => file) };
  const start = (walk.revisions[0] as Revision).parents[0].tree;
  const facts = new Map<string | null, Promise<CommitFacts>>();

  for (const [index, revision] of walk.revisions.entries()) {
    const {
      sha,
      tree,
      parents: [first, ...others],
    } = revision;
    const isMerge = others.length > 0;
    const { before, whole } = await treeBefore(repository, revision);
    const ledgerBefore = isMerge
      ? await blend(
          replay,
          [await ledgerOf(first), ...(await Promise.all(others.map(ledgerOf)))],
          await outcomesOf({ sha, tree: before }),
          whole,
        )
      : await ledgerOf(first);
    const outcomes = await outcomesOf(revision);
    const edits = await withData(await readEdits(kinds, before, tree), [ledgerBefore.outcomes, outcomes]);
    const reverts = (await revertedBy(repository, revision, walk.revisions.slice(0, index)))?.sha;
    const claim = isMerge || reverts ? null : claimOf(revision.subject, policy.subjects);
    const { ledger, transitions } = await advance(
      replay,
      ledgerBefore,
      { sha, claim, reverts, edits, outcomes },
      flakyLabels,
    );
    ledgers.set(sha, Promise.resolve(ledger));

    // No ledger waits for a probe, so the probes of all commits share the workers.
    const finish = async (): Promise<CommitFacts> => {
      const isProbed = !reverts && index >= walk.leadIn;
      const newInterfaceIsRed = claim === 'green' || (known.squashes && claim !== 'refactor');
      const probed = isProbed ? await probe(tools, edits, transitions, newInterfaceIsRed) : unprobed(transitions);
      const evidence = isProbed ? await evidenceOf(replay, { edits, outcomes, probed, start }, looking) : undefined;
      const editPhase = reverts ? 'revert' : phaseOf(edits, claim, probed, evidence);
      const opened = transitions.flatMap(({ event, after }) => (event === 'opened' && after) || []);
      const parent = await facts.get(first.sha);
      const commit: CommitFacts = {
        ...revision,
        ...probed,
        claim,
        editPhase,
        phase: isMerge ? 'merge' : editPhase,
        reverts,
        parent,
        edits,
        ledgerBefore,
        ledger,
        opened,
        evidence,
        outOfScope: await outOfScopeIn(edits, evidence),
      };
      if (index >= walk.leadIn) onFacts(commit);
      return commit;
    };
    facts.set(sha, inBackground(finish().catch((error: unknown) => rethrowAt(sha, walk, error))));
  }
  return (await Promise.all(facts.values())).slice(walk.leadIn);
}

function rethrowAt(sha: string | null, { revisions }: Walk, error: unknown): never {
  if (!(error instanceof TddError) || sha === null || /^0+$/.test(sha)) throw error;
  const subject = revisions.find((revision) => revision.sha === sha)?.subject;
  const place = subject === undefined ? `the base, ${shortSha(sha)}` : `${shortSha(sha)} (${subject})`;
  throw new TddError(`At ${place}: ${error.message}`, error.remedy, error.output);
}
