import type { CiEvent } from './types.ts';

const DESCRIPTION_LIMIT = 2700;

/** The merge request or push that started this GitLab pipeline. */
export function gitlabEvent(env: NodeJS.ProcessEnv): CiEvent | undefined {
  // A merged-results pipeline checks out a merge of its own, and names the real head apart.
  const head = env['CI_MERGE_REQUEST_SOURCE_BRANCH_SHA'] || env['CI_COMMIT_SHA'];
  const base = env['CI_MERGE_REQUEST_DIFF_BASE_SHA'];
  if (!head) return undefined;
  if (!base) {
    const push = { branch: env['CI_COMMIT_BRANCH'], before: env['CI_COMMIT_BEFORE_SHA'] };
    return push.before ? { head, branch: env['CI_DEFAULT_BRANCH'], push } : undefined;
  }

  const text = env['CI_MERGE_REQUEST_DESCRIPTION'] ?? '';
  const cut = env['CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED'];
  // No pipeline says when a label was added, so the label names the head. A shorter id could be forged.
  const label = `tdd-accept:${head.slice(0, 12)}`;
  return {
    head,
    base,
    branch: env['CI_MERGE_REQUEST_TARGET_BRANCH_NAME'],
    pullRequest: { text, truncated: cut ? cut === 'true' : text.length >= DESCRIPTION_LIMIT },
    accepted: env['CI_MERGE_REQUEST_LABELS']?.split(',').includes(label) ?? false,
    howToAccept: `A maintainer accepts it by adding the label ${label}, then running a new pipeline.`,
  };
}
