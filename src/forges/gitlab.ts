import { readFileSync } from 'node:fs';
import * as z from 'zod/mini';
import { NOT_THE_AUTHOR } from './acceptance.ts';
import type { CiEvent } from './types.ts';

const DESCRIPTION_LIMIT = 2700;
const AUTHOR_UNKNOWN =
  'But GitLab did not say who opened the merge request, so nobody can yet. Open one, and use the job that `tdd init` now writes. ' +
  'If your GitLab does not let a job read merge requests, set "authorMayAccept" in the policy on the base, and require an approval.';

const mergeRequests = z.array(z.object({ sha: z.nullish(z.string()), author: z.object({ id: z.number() }) }));

/** The merge request or push that started this GitLab pipeline. */
export function gitlabEvent(env: NodeJS.ProcessEnv): CiEvent | undefined {
  // A merged-results pipeline checks out a merge of its own, and names the real head apart.
  const head = env['CI_MERGE_REQUEST_SOURCE_BRANCH_SHA'] || env['CI_COMMIT_SHA'];
  const base = env['CI_MERGE_REQUEST_DIFF_BASE_SHA'];
  if (!head) return undefined;
  // No pipeline says when a label was added, so the label names the head. A shorter id could be forged.
  const id = head.slice(0, 12);
  const label = `tdd-accept:${id}`;
  const isAccepted = env['CI_MERGE_REQUEST_LABELS']?.split(',').includes(label) || env['TDD_ACCEPT'] === id;
  const authors = authorsOf(head, env['TDD_MERGE_REQUESTS']);
  // Nor does it say who added the label, so whoever started the pipeline counts as accepting.
  const acceptedBy = isAccepted ? roleOf(env['GITLAB_USER_ID'], authors) : undefined;
  const whoCannot = authors.length > 0 ? NOT_THE_AUTHOR : AUTHOR_UNKNOWN;

  if (!base) {
    const push = { branch: env['CI_COMMIT_BRANCH'], before: env['CI_COMMIT_BEFORE_SHA'] };
    const howToAccept = `A maintainer accepts it by running a new pipeline with TDD_ACCEPT=${id}. ${whoCannot}`;
    return push.before ? { head, branch: env['CI_DEFAULT_BRANCH'], push, acceptedBy, howToAccept } : undefined;
  }

  const text = env['CI_MERGE_REQUEST_DESCRIPTION'] ?? '';
  const cut = env['CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED'];
  return {
    head,
    base,
    branch: env['CI_MERGE_REQUEST_TARGET_BRANCH_NAME'],
    pullRequest: { text, truncated: cut ? cut === 'true' : text.length >= DESCRIPTION_LIMIT },
    acceptedBy,
    howToAccept: `A maintainer accepts it by adding the label ${label}, then running a new pipeline. ${whoCannot}`,
  };
}

/**
 * The user ids of those who opened a merge request for `head`. No variable gives them, so the job asks GitLab's API
 * while it still has its token, and saves the answer in `file`.
 */
function authorsOf(head: string, file = ''): string[] {
  try {
    const requests = mergeRequests.parse(JSON.parse(readFileSync(file, 'utf8')));
    // A fork may have a branch of the same name.
    return requests.filter(({ sha }) => sha === head).map(({ author }) => String(author.id));
  } catch {
    return [];
  }
}

function roleOf(user: string | undefined, authors: readonly string[]): CiEvent['acceptedBy'] {
  if (!user || authors.length === 0) return 'unknown';
  return authors.includes(user) ? 'author' : 'other';
}
