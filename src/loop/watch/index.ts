import { setTimeout as sleep } from 'node:timers/promises';
import { isBranchName } from '../../git/branches.ts';
import { Repository } from '../../git/repository.ts';
import { renderError } from '../../system/terminal.ts';
import { TddError } from '../../system/errors.ts';
import { AgentUnavailable } from '../../agents/index.ts';
import { withSession } from '../session.ts';
import { costOf, type State } from '../state.ts';
import { Arrivals } from './commits.ts';
import { react } from './react.ts';

const POLL_MILLISECONDS = 400;

export interface WatchOptions extends Pick<State['options'], 'config' | 'agent' | 'budget'> {
  cwd: string;
  branch?: string | undefined;
  json: boolean;
}

/** `tdd watch`: reacts to commits until it is interrupted, the budget is spent, or the agent cannot work. */
export async function watch(options: WatchOptions): Promise<never> {
  const repository = await Repository.open(options.cwd);
  const arrivals = await Arrivals.from(repository);
  if (options.branch !== undefined && !(await isBranchName(repository, options.branch))) {
    throw new TddError(`git does not allow a branch named ${options.branch}.`, 'Choose another name with --branch.');
  }
  // The person works in another window during a watch, so no question is asked.
  const repos = [{ path: '.', base: await repository.resolveCommit('HEAD') }] as const;
  return withSession({ ...options, home: repository.root, repos, yes: true }, async (session) => {
    const results = new Set<string>();
    let budget = options.budget ?? session.toolsOf(repos[0]).judge.policy.execution.budget;
    console.error('Watching for commits. Results go to a branch of their own. Press Ctrl+C to stop.');
    for (;;) {
      for (const arrival of await arrivals.take()) {
        if (results.has(arrival.head)) continue;
        const state = await react(session, arrival, { budget }, options.branch).catch(reportAndGoOn);
        if (state) results.add(state.repos[0].tip);
        if (state && budget !== undefined) budget -= costOf(state);
      }
      await sleep(POLL_MILLISECONDS);
    }
  });
}

/** One commit that cannot be verified is no reason to miss the next. */
function reportAndGoOn(error: unknown): undefined {
  if (!(error instanceof TddError) || error instanceof AgentUnavailable) throw error;
  console.error(renderError(error));
  return undefined;
}
