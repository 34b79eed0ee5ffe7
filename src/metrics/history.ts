import { claimOf } from '../history/claims.ts';
import type { Claim } from '../model/report.ts';
import type { Policy } from '../config/schema.ts';
import { FOUND_PREFIX } from '../explore/findings.ts';
import type { DatedCommit, Tag } from '../git/timeline.ts';
import { groupBy } from '../system/collections.ts';
import type { Count, Occurrence } from './types.ts';

const TICKETS_AND_EMOJI = /\b[a-z][a-z\d]*-\d+|(?<!\w):\w+:/gi;
const FIX = /^[^\p{L}]*(?:bug|hot)?fix(?:e[sd])?(?![\w-])/iu;
const VERSION = /\d+\.\d+|^v\d+$/;

/**
 * A `found` commit mends what the explorer found before a merge, so it counts as neither a feature nor an escaped
 * issue.
 */
type Work = 'feature' | 'fix' | 'found';

/** What the commits delivered. Each is dated by the mainline commit that brought it in. */
export function deliveries(
  commits: readonly DatedCommit[],
  subjects: Policy['subjects'],
  proven: ReadonlySet<string>,
): Occurrence[] {
  const lastClaim = new Map<string | undefined, Claim | null>();
  const works = new Map<DatedCommit, Work>();
  for (const commit of commits) {
    const claim = claimOf(commit.subject, subjects);
    lastClaim.set(commit.sha, claim ?? lastClaim.get(commit.parents[0]) ?? null);
    const work = workOf(commit.subject, claim);
    if (work) works.set(commit, work);
  }

  return [...landings(commits)].flatMap(([{ at }, landed]) => {
    const greens = landed.filter((commit) => works.has(commit));
    const own = greens.filter(({ parents }) => parents.length < 2);
    // A merge's subject repeats its branch, and counts only where the branch says nothing.
    const counted = own.length > 0 ? own : greens.slice(-1);
    const firstFeature = counted.findIndex((commit) => works.get(commit) === 'feature');
    return counted.flatMap((commit, index) => {
      const holds: Partial<Record<Count, boolean>> = {
        greens: true,
        features: works.get(commit) === 'feature',
        escapedIssues: works.get(commit) === 'fix' && (firstFeature < 0 || index < firstFeature),
        greensAfterRed: lastClaim.get(commit.parents[0]) === 'red',
        provenGreens: proven.has(commit.sha),
      };
      return (Object.keys(holds) as Count[]).filter((count) => holds[count]).map((count) => ({ count, at }));
    });
  });
}

/** One for each of the commits that has a version tag. */
export function releases(commits: readonly DatedCommit[], tags: readonly Tag[]): Occurrence[] {
  const versions = groupBy(
    tags.filter(({ name }) => VERSION.test(name)),
    ({ sha }) => sha,
  );
  return commits.flatMap(({ sha }) => {
    const times = versions.get(sha)?.map(({ at }) => at);
    return times ? [{ count: 'releases', at: Math.min(...times) }] : [];
  });
}

function workOf(subject: string, claim: Claim | null): Work | undefined {
  if (claim === 'green' && subject.includes(`(${FOUND_PREFIX}`)) return 'found';
  if ((claim ?? 'green') === 'green' && FIX.test(subject.replaceAll(TICKETS_AND_EMOJI, ''))) return 'fix';
  return claim === 'green' ? 'feature' : undefined;
}

/** Each commit of the first-parent line, with all that it brought in. Parents come first, here and in `commits`. */
function landings(commits: readonly DatedCommit[]): Map<DatedCommit, DatedCommit[]> {
  const bySha = new Map<string | undefined, DatedCommit>(commits.map((commit) => [commit.sha, commit]));
  const mainline: DatedCommit[] = [];
  for (let at = commits.at(-1); at; at = bySha.get(at.parents[0])) mainline.push(at);

  const landedBy = new Map<DatedCommit, DatedCommit>();
  for (const landing of mainline.reverse()) {
    const pending = [landing];
    for (let commit = pending.pop(); commit; commit = pending.pop()) {
      if (landedBy.has(commit)) continue;
      landedBy.set(commit, landing);
      pending.push(...commit.parents.flatMap((parent) => bySha.get(parent) ?? []));
    }
  }
  return groupBy(commits, (commit) => landedBy.get(commit) ?? commit);
}
