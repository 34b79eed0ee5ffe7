import { NOT_THE_AUTHOR } from './acceptance.ts';
import type { Acceptance, CiEvent } from './types.ts';

const DESCRIPTION_LIMIT = 2700;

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
  const acceptance = isAccepted ? byStarter(env) : undefined;

  if (!base) {
    const push = { branch: env['CI_COMMIT_BRANCH'], before: env['CI_COMMIT_BEFORE_SHA'] };
    const howToAccept = `A maintainer accepts it by running a new pipeline with TDD_ACCEPT=${id}. ${NOT_THE_AUTHOR}`;
    return push.before ? { head, branch: env['CI_DEFAULT_BRANCH'], push, acceptance, howToAccept } : undefined;
  }

  const text = env['CI_MERGE_REQUEST_DESCRIPTION'] ?? '';
  const cut = env['CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED'];
  return {
    head,
    base,
    branch: env['CI_MERGE_REQUEST_TARGET_BRANCH_NAME'],
    pullRequest: { text, truncated: cut ? cut === 'true' : text.length >= DESCRIPTION_LIMIT },
    acceptance,
    howToAccept: `A maintainer accepts it by adding the label ${label}, then running a new pipeline. ${NOT_THE_AUTHOR}`,
  };
}

/** A pipeline does not say who added a label either, so whoever started the pipeline counts as accepting. */
function byStarter(env: NodeJS.ProcessEnv): Acceptance {
  const names = ['GITLAB_USER_NAME', 'GITLAB_USER_EMAIL', 'GITLAB_USER_LOGIN'].flatMap((name) => env[name] || []);
  return { by: 'person', names };
}
