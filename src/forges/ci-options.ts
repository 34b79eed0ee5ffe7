import type { Range } from '../audit/judge.ts';
import type { AuditOptions } from '../model/options.ts';
import { defaultBranch, listCommits, mergeBase } from '../git/history.ts';
import type { Repository } from '../git/repository.ts';
import { withRepository } from '../git/with-repository.ts';
import { TddError } from '../system/errors.ts';
import { isAccepted } from './acceptance.ts';
import { githubEvent } from './github.ts';
import { gitlabEvent } from './gitlab.ts';
import { rulesForQueue } from './queue.ts';
import type { CiEvent } from './types.ts';

/** The options of a judge and of its range, in one. A null `base` means none. */
export type CiOptions = Omit<AuditOptions, 'base'> & Range & { base?: string | null; event?: CiEvent };

/** `options`, with what they leave open taken from the CI event, if there is one. */
export async function withCiEvent(options: AuditOptions, env: NodeJS.ProcessEnv): Promise<CiOptions> {
  const event = (await githubEvent(env)) ?? gitlabEvent(env);
  const resolved = event
    ? await withRepository(options.cwd ?? process.cwd(), (repository) => fillIn(repository, event, options))
    : options;
  // A text that cannot be read is refused now, and not after the replay.
  if (resolved.pullRequest?.text)
    (await import('../evidence/pull-request.ts')).readPullRequest(resolved.pullRequest.text);
  return resolved;
}

/** An edit or a label also starts a run on a closed pull request, whose branch may have been deleted. */
export async function isClosedAndGone(options: AuditOptions, env: NodeJS.ProcessEnv): Promise<boolean> {
  // The audit reports a damaged event.
  const event = await githubEvent(env).catch(() => undefined);
  if (!event?.closed || options.head !== undefined) return false;
  return withRepository(options.cwd ?? process.cwd(), async (repository) => !(await repository.findCommit(event.head)));
}

async function fillIn(repository: Repository, event: CiEvent, options: AuditOptions): Promise<CiOptions> {
  if (!(await isAbout(repository, event, options))) return options;
  const findRange = event.push ? rangeOfPush : rangeOfRequest;
  const ranged = { ...options, ...(options.base === undefined && (await findRange(repository, event))) };
  return {
    ...ranged,
    ...(event.queued && { rules: { ...(await rulesForQueue(repository, event)), ...options.rules } }),
    head: options.head ?? event.head,
    pullRequest: options.pullRequest ?? event.pullRequest,
    acceptWaivers: options.acceptWaivers || (await isAccepted(repository, event, ranged)),
    // The working tree is the branch's: its install scripts and attributes can make its policy look uncommitted.
    committedPolicy: event.pullRequest !== undefined,
    event,
  };
}

/** A range that the caller names is the event's only if it ends at the event's head, or at the forge's merge of it. */
async function isAbout(repository: Repository, event: CiEvent, { base, head }: AuditOptions): Promise<boolean> {
  if (base === undefined && head === undefined) return true;
  const sha = await repository.findCommit(head ?? 'HEAD');
  const [last] = sha ? await listCommits(repository, ['--max-count=1', sha]) : [];
  return sha === event.head || last?.parents[1] === event.head;
}

/**
 * The event may name an old base commit, whose policy may be looser. So the base branch's tip is used, unless the head
 * has been merged into it.
 */
async function rangeOfRequest(repository: Repository, { base, branch, head }: CiEvent): Promise<CiOptions> {
  const tip = branch && (await repository.findCommit(`refs/remotes/origin/${branch}`));
  if (!tip || !base) return { base };
  const [withBase, withHead] = await Promise.all([mergeBase(repository, tip, base), mergeBase(repository, tip, head)]);
  return { base: withBase === base && withHead !== head ? tip : base };
}

/** The commits that a push adds. On another branch than the default, the policy is still the default branch's. */
async function rangeOfPush(repository: Repository, { push, branch, head }: CiEvent): Promise<CiOptions> {
  if (/^0+$/.test(head)) {
    throw new TddError('This push deletes a branch, so there is nothing to audit.', 'Skip the job for such a push.');
  }
  const name = branch ?? (await defaultBranch(repository))?.replace(/^origin\//, '');
  const isNew = /^0*$/.test(push?.before ?? '');
  const before = isNew ? undefined : await repository.findCommit(push?.before ?? '');
  const isSideBranch = name !== undefined && name !== push?.branch;
  const tip = isSideBranch
    ? ((await repository.findCommit(`origin/${name}`)) ?? (await repository.findCommit(name)))
    : undefined;
  if (tip) return { base: tip, from: before ? [tip, before] : [tip] };
  if (before) return { base: before };
  if (isNew && !isSideBranch) return { base: null };
  throw new TddError(
    `This clone lacks ${isNew ? `the default branch, ${name}` : 'the commit that the branch was at before the push'}.`,
    'Set `fetch-depth: 0` (GitHub) or `GIT_DEPTH: 0` (GitLab). After a forced push, name the base with --base.',
  );
}
