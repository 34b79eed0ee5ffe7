import path from 'node:path';
import { isAncestor, listBranches } from '../git/branches.ts';
import { TddError } from '../system/errors.ts';
import { setAside } from './own-files.ts';
import { Person } from './terminal/person.ts';
import type { Request } from './request.ts';
import type { Repo, Run } from './run.ts';
import { loadState, type State, STATE_FILE } from './state.ts';
import { retry } from './step.ts';

/** The flags that say what becomes of an unfinished run. */
export interface ResumeFlags {
  branch?: string | undefined;
  resume?: boolean | undefined;
  restart?: boolean | undefined;
  yes: boolean;
}

export function earlierState(home: string, { restart }: ResumeFlags): State | undefined {
  try {
    return loadState(home);
  } catch (error) {
    if (!restart) throw error;
    setAside(path.join(home, STATE_FILE));
    return undefined;
  }
}

/** A person at the terminal is asked. With nobody there, the same request resumes, and another needs --restart or --yes. */
export async function shouldResume(
  earlier: State,
  request: Request | undefined,
  options: ResumeFlags,
): Promise<boolean> {
  const { branch } = earlier.repos[0];
  const isSame = request === undefined || request.id === earlier.request;
  if (options.restart) return false;
  if (options.resume && isSame) return true;
  const hasBegun = earlier.next === 'research' || earlier.next === 'steps';
  if (earlier.status === 'done' || (!hasBegun && !options.resume)) return false;
  if (Person.isPresent() && !options.yes) return new Person((work) => work()).offerResume(earlier);
  const isOpen = earlier.status !== 'failed';
  const needsNoFlag = isSame || !isOpen || options.yes;
  const isSameBranch = (options.branch ?? branch) === branch;
  if (request && !options.resume && needsNoFlag) return isSame && isOpen && isSameBranch;
  throw new TddError(
    `An unfinished run, "${earlier.title}", is on the branch ${branch}.`,
    'Go on with `tdd run --resume`, or set it aside with --restart. Its finished steps stay on that branch.',
  );
}

/** Brings the state up to date with the result branches, and gives rejected steps a fresh set of tries. */
export async function resume(run: Run): Promise<void> {
  const { state } = run;
  for (const repo of run.repos) await catchUp(repo);
  run.emit('run_resumed', undefined, { branch: run.first.state.branch });
  for (const step of state.steps) {
    if (step.status === 'rejected') retry(run, step);
    // Resuming a run that paused for its tests to be read approves them.
    else if (step.paused) Object.assign(step, { next: 'implementer', paused: undefined });
  }
}

/** The branch may be ahead of the state, by a step that landed just before a kill or by a person's commits. */
async function catchUp({ repository, state }: Repo): Promise<void> {
  const tip = (await listBranches(repository)).get(state.branch)?.sha ?? (await repository.findCommit(state.tip));
  if (tip === undefined || !(await isAncestor(repository, state.tip, tip))) {
    throw new TddError(
      `The branch ${state.branch} of ${state.name} no longer holds the steps that were finished.`,
      `Keep what it holds now under another name, and put it back with \`git branch -f ${state.branch} ${state.tip}\`. Or start anew with --restart.`,
    );
  }
  state.tip = tip;
}
