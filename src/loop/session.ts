import path from 'node:path';
import { openAgent } from '../agents/index.ts';
import { loadPrompts, type Prompts } from '../agents/prompts.ts';
import type { Agent } from '../agents/types.ts';
import type { Judge } from '../audit/judge.ts';
import { withJudge } from '../audit/with-judge.ts';
import { excludeLocally } from '../git/ignored.ts';
import { redactorFor } from '../replay/redact.ts';
import type { Repository } from '../git/repository.ts';
import { withEach } from '../system/promises.ts';
import { Checkouts } from './turns/checkouts.ts';
import { type LoopEvent, SESSION_LOG } from './events.ts';
import { isOwnSessionLog } from './own-files.ts';
import { Person } from './terminal/person.ts';
import { type RepoState, type State, STATE_FILE } from './state.ts';
import { View } from './terminal/view.ts';

/** What is opened once for each repository. */
export interface RepoTools {
  readonly judge: Judge;
  readonly repository: Repository;
  readonly prompts: Prompts;
  readonly checkouts: Checkouts;
  readonly redact: (text: string) => string;
}

/** What is opened once, and serves every run of a process. */
export interface Session {
  /** The folder of the state file, the session log and the report. */
  readonly home: string;
  readonly toolsOf: (repo: Pick<RepoState, 'path'>) => RepoTools;
  readonly agent: Agent;
  /** Undefined where nobody can be asked. */
  readonly person: Person | undefined;
  /** Every question is answered with yes beforehand. */
  readonly yes: boolean;
  readonly logsEvents: boolean;
  readonly observe: (event: LoopEvent, state: State) => void;
}

type RepoStart = Pick<RepoState, 'path' | 'base'>;

export interface SessionOptions extends Pick<State['options'], 'config' | 'agent'> {
  home: string;
  /** Each one's policy is read at its `base`. `config` replaces that of the first. */
  repos: readonly [RepoStart, ...RepoStart[]];
  yes: boolean;
  /** Events go to standard output as JSON lines, in place of the view. */
  json: boolean;
}

/** Reads the policies and the prompts, once, and lends what a run needs. It throws where the agent is missing. */
export function withSession<T>(options: SessionOptions, use: (session: Session) => Promise<T>): Promise<T> {
  const { home, repos, yes } = options;
  const starts = repos.map(({ path: folder, base }, index) => ({
    cwd: path.resolve(home, folder),
    base,
    config: index === 0 ? options.config : undefined,
  }));
  return withEach(starts, withTools<T>, async (opened) => {
    const toolsOf: Session['toolsOf'] = (repo) => opened[repos.findIndex((one) => one.path === repo.path)] as RepoTools;
    const { repository, judge } = toolsOf(repos[0]);
    const agent = openAgent(judge.policy.agent, repository.root, options.agent);
    const logsEvents = judge.policy.reporting.generateSessionLog && mayLogIn(home);
    // The state is written through a draft with a longer name.
    if (repository.root === home)
      excludeLocally(repository, [`/${STATE_FILE}*`, ...(logsEvents ? [`/${SESSION_LOG}`] : [])]);

    const view = new View(options.json);
    const person = Person.isPresent() && !yes ? new Person((work) => view.aside(work)) : undefined;
    const observe: Session['observe'] = (event, state) => view.show(event, state);
    return use({ home, toolsOf, agent, person, yes, logsEvents, observe }).finally(() => view.close());
  });
}

function withTools<T>(
  { cwd, base, config }: { cwd: string; base: string; config: string | undefined },
  use: (tools: RepoTools) => Promise<T>,
): Promise<T> {
  return withJudge({ cwd, base, head: base, config, ownWork: true }, async (judge) => {
    const { repository, policy } = judge;
    const [prompts, redact] = await Promise.all([loadPrompts(repository.root, policy), redactorFor(judge)]);
    const checkouts = new Checkouts(judge);
    return use({ judge, repository, prompts, checkouts, redact }).finally(() => checkouts.close());
  });
}

function mayLogIn(home: string): boolean {
  if (isOwnSessionLog(home)) return true;
  console.error(`${SESSION_LOG} holds something other than tdd's events, so this run is not logged there.`);
  return false;
}
