import type { Judge, Judgement } from '../audit/judge.ts';
import { authorOf, commitTree } from '../git/write.ts';
import { isWip } from '../history/wip.ts';
import { blocks, type Report } from '../model/report.ts';
import { digest } from '../system/digest.ts';
import { remember, unique } from '../system/collections.ts';
import { TddError } from '../system/errors.ts';
import { onError } from '../system/promises.ts';
import type { CommitFacts } from '../trail/facts.ts';
import { sortChange } from './change.ts';
import { independentGroups } from './groups.ts';
import { type Layout, LAYOUTS, pairsOf } from './pairs.ts';
import { commitsOfPairs, type NewCommit, withMessageOf } from './new-commits.ts';

export type Split =
  /** `head` ends a trail with the range's final tree. It is the range's own head where that needed no split. */
  | { kind: 'trail'; head: string; report: Report }
  /** The change is not proven even as one commit. */
  | { kind: 'unproven'; report: Report }
  /** The change passes as one commit, and no way of cutting it does. The report is that of the last try. */
  | { kind: 'inseparable'; report: Report };

const SOURCE_DOUBTS: readonly string[] = ['unverified-change', 'behaviour-changed'];

/**
 * Makes a trail of red and green commits that ends in the tree of `head`. It writes commits, and moves no ref.
 *
 * Where mixed commits are the only fault, it cuts those and keeps the others. Otherwise it cuts the change as a whole.
 */
export async function splitRange(judge: Judge, head: string): Promise<Split> {
  const asMade = await unlessUnverifiable(judge.audit({ head, squash: false }));
  if (asMade && !asMade.report.commits.some(({ subject }) => isWip(subject))) {
    const errors = asMade.report.findings.filter(blocks);
    const isMixed = asMade.report.commits.some(({ phase }) => phase === 'combined');
    const hasNothingToCut = errors.length === 0 && !isMixed;
    if (hasNothingToCut && lacksProof(asMade.report)) return { kind: 'unproven', report: asMade.report };
    if (hasNothingToCut) return { kind: 'trail', head, report: asMade.report };
    const isLinear = asMade.trail.commits.every(({ parents }) => parents.length === 1);
    if (isLinear && errors.every(({ rule }) => rule === 'combined-commit')) {
      const cut = await cutCommits(judge, asMade);
      if (cut.kind === 'trail' || asMade.report.commits.length === 1) return cut;
    }
  }
  const whole = await judge.audit({ head, squash: true });
  const isUnproven = whole.report.verdict === 'fail' || lacksProof(whole.report);
  return isUnproven ? { kind: 'unproven', report: whole.report } : cutCommits(judge, whole);
}

/** Source changes in a way that only a person could accept, and no test fails without it. */
function lacksProof({ findings, summary }: Report): boolean {
  const doubtsSource = findings.some(({ rule, severity }) => severity === 'review' && SOURCE_DOUBTS.includes(rule));
  return doubtsSource && summary.failWithout.length === 0;
}

/** Tries each layout in turn, and gives the first whose trail passes the audit. */
async function cutCommits(judge: Judge, { report, trail }: Judgement): Promise<Split> {
  const [first] = trail.commits as [CommitFacts];
  const [start, ...merged] = first.parents;
  if (start.sha === null || merged.length > 0) {
    throw new TddError(
      'This range does not grow from one commit of its base.',
      'Rebase it on the base, or name a later base.',
    );
  }
  const groups = new Map<CommitFacts, Promise<string[][]>>();
  const cut = async (commit: CommitFacts, layout: Layout): Promise<NewCommit[]> => {
    const proving = unique(commit.derived.map(({ file }) => file));
    if (commit.phase !== 'combined' && report.squashed)
      return [withMessageOf(commit, commit.tree, subjectOfWhole(commit))];
    if (commit.phase !== 'combined') return [{ tree: commit.tree, message: commit.message, origin: commit.sha }];
    const change = sortChange(commit.edits, proving);
    const files = layout.grouped
      ? await remember(groups, commit, () => independentGroups(judge.replay, change))
      : [[...proving, ...commit.edits.inline]];
    return commitsOfPairs(commit, await pairsOf(change, files, layout));
  };

  let best: Split = { kind: 'inseparable', report };
  const tried = new Set<string>();
  for (const layout of LAYOUTS) {
    const newCommits = (await Promise.all(trail.commits.map((commit) => cut(commit, layout)))).flat();
    const key = digest(newCommits.map(({ tree }) => start.tree.changesTo(tree)));
    if (tried.has(key)) continue;
    tried.add(key);

    const head = await writeCommits(judge, start.sha, newCommits, report.squashed ? [] : trail.commits);
    const [made, wanted] = await Promise.all([head, trail.head.sha].map((sha) => judge.repository.treeOf(sha)));
    if (made?.id !== wanted?.id)
      throw new TddError(
        'The files of this range cannot be written again as they are.',
        'Check for a file name that is not UTF-8.',
      );
    const result = await unlessUnverifiable(judge.report({ head, squash: false }));
    if (!result) continue;
    const passes = result.verdict !== 'fail' && !result.commits.some(({ phase }) => phase === 'combined');
    // If this cut needs a review that the uncut change did not, a coarser one is tried.
    if (passes && result.review.length <= report.review.length) return { kind: 'trail', head, report: result };
    if (best.kind !== 'trail')
      best = passes ? { kind: 'trail', head, report: result } : { kind: 'inseparable', report: result };
  }
  return best;
}

function subjectOfWhole({ subject }: CommitFacts): string {
  return isWip(subject) ? 'Bring the branch in as one commit' : subject;
}

/** Writes the commits, and returns the last. The commits before the first cut stay the very same. */
async function writeCommits(
  { repository }: Judge,
  start: string,
  newCommits: readonly NewCommit[],
  originals: readonly CommitFacts[],
): Promise<string> {
  let head = start;
  for (const { tree, message, origin } of newCommits) {
    const original = originals.find(({ sha }) => sha === origin);
    const isAsMade =
      original?.parents[0].sha === head &&
      original.message === message &&
      (await repository.treeOf(origin)).equals(tree);
    head = isAsMade ? origin : await commitTree(repository, head, tree, message, await authorOf(repository, origin));
  }
  return head;
}

/** A commit in between may fail to install. That rules out this way of cutting, but not the others. */
function unlessUnverifiable<T>(judging: Promise<T>): Promise<T | undefined> {
  return judging.catch(onError(TddError, () => undefined));
}
