import { claimOf } from '../../history/claims.ts';
import { defaultPolicy } from '../../config/parse.ts';
import { isSquashSubject } from '../../forges/queue.ts';
import type { Repository } from '../../git/repository.ts';
import { recentChanges, recentMerges } from '../../git/timeline.ts';
import { isCode, looksLikeTest } from '../../model/paths.ts';

const COMMITS_READ = 200;
/** Fewer commits than this show no habit: a project's first commit often holds a bit of everything. */
const FEWEST = 3;

export interface CommitStyle {
  /** Commits that change tests together with source, and are no red. */
  combined: number;
  /** Commits that claim red, or change tests and no source. */
  separate: number;
  suggestsCombined: boolean;
  /** Commits that a forge made by squashing a pull request. */
  squashed: number;
  suggestsSquash: boolean;
}

/** How the project's recent commits bring tests, by their paths and subjects alone. */
export async function readCommitStyle(repository: Repository): Promise<CommitStyle> {
  const { subjects } = defaultPolicy();
  const recent = await recentChanges(repository, COMMITS_READ);
  const withTests = recent.filter(({ files }) => files.some(looksLikeTest));
  const combined = withTests.filter(
    ({ subject, files }) =>
      claimOf(subject, subjects) !== 'red' && files.some((file) => isCode(file) && !looksLikeTest(file)),
  ).length;
  const separate = withTests.length - combined;
  const squashed = recent.filter(({ subject }) => isSquashSubject(subject)).length;
  // A subject may also end in the number of an issue. Where pull requests are merged, their merges outnumber those.
  const merged = await recentMerges(repository, COMMITS_READ);
  return {
    combined,
    separate,
    suggestsCombined: combined >= FEWEST && combined > separate,
    squashed,
    // Releases and small fixes are often pushed directly, so a third is enough.
    suggestsSquash: squashed >= FEWEST && squashed > merged && squashed * 3 >= recent.length,
  };
}
