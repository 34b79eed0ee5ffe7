import path from 'node:path';
import { POLICY_FILE } from '../config/parse.ts';
import { isAncestor, isBranchName, listBranches, uncommittedIn } from '../git/branches.ts';
import { Repository } from '../git/repository.ts';
import { TddError } from '../system/errors.ts';
import { conduct, EXIT_CODES } from './conduct.ts';
import { withCrew } from './crew.ts';
import { addGivenTests, coverSteps } from './given.ts';
import { lockRuns } from './lock.ts';
import { Person } from './person.ts';
import { freeName, slug } from './plan.ts';
import { type Asked, readRequest, type Request } from './request.ts';
import { hasSeveralComponents } from './roles/design.ts';
import { release, Run } from './run.ts';
import { loadState, newState, newStep, type State } from './state.ts';
import { retry } from './step.ts';

export interface RunOptions extends Asked {
  cwd: string;
  /** The flags that a resumed run keeps, unless they are given again. */
  kept: State['options'];
  branch?: string | undefined;
  resume?: boolean | undefined;
  restart?: boolean | undefined;
  yes: boolean;
  json: boolean;
}

/** `tdd run`: starts a run or resumes one, and resolves to the exit code. */
export async function startRun(options: RunOptions): Promise<number> {
  const { cwd, yes, json } = options;
  const repository = await Repository.open(cwd);
  const request = await readRequest(options, repository.root);
  const unlock = lockRuns(repository);
  try {
    const earlier = earlierState(repository, options);
    const resumes = earlier !== undefined && (await shouldResume(earlier, request, options));
    const state = resumes ? earlier : await freshState(repository, request, options);
    const given = Object.entries(options.kept).filter(([, value]) => value !== undefined);
    Object.assign(state.options, Object.fromEntries(given));
    if (state.options.config !== undefined) state.options.config = path.resolve(state.options.config);

    return await withCrew({ ...state.options, cwd, yes, json, base: state.base }, async (crew) => {
      const run = new Run(crew, state);
      if (resumes) await resume(run);
      else await begin(run, request, earlier);
      return EXIT_CODES[await conduct(run)];
    });
  } finally {
    unlock();
    repository.close();
  }
}

function earlierState({ root }: Repository, { restart }: RunOptions): State | undefined {
  try {
    return loadState(root);
  } catch (error) {
    if (restart) return undefined;
    throw error;
  }
}

/** Nobody may be there to ask. The same request then resumes, and another must say that it sets the run aside. */
async function shouldResume(earlier: State, request: Request | undefined, options: RunOptions): Promise<boolean> {
  const isSame = request === undefined || request.id === earlier.request;
  if (options.restart) return false;
  if (options.resume && isSame) return true;
  const hasBegun = earlier.next === 'research' || earlier.next === 'steps';
  if (earlier.status === 'done' || (!hasBegun && !options.resume)) return false;
  if (Person.isPresent() && !options.yes) return new Person((work) => work()).offerResume(earlier);
  const isOpen = earlier.status !== 'failed';
  if (request && !options.resume && (isSame || !isOpen || options.yes)) {
    return isSame && isOpen && (options.branch ?? earlier.branch) === earlier.branch;
  }
  throw new TddError(
    `An unfinished run, "${earlier.title}", is on the branch ${earlier.branch}.`,
    'Go on with `tdd run --resume`, or set it aside with --restart. Its finished steps stay on that branch.',
  );
}

async function freshState(repository: Repository, request: Request | undefined, options: RunOptions): Promise<State> {
  if (!request) {
    throw new TddError(
      options.resume ? 'There is no run to resume.' : 'There is nothing to work on.',
      'Give a specification, as in `tdd run "add rate limiting"`, or one of --spec, --plan, --tests and --cover.',
    );
  }
  const base = await repository.findCommit('HEAD');
  if (base === undefined)
    throw new TddError('This repository has no commit.', 'Commit the project with its test runner first.');
  const spec = request.mode === 'spec' ? request.spec : undefined;
  const designs = spec !== undefined && (options.kept.design ?? hasSeveralComponents(spec));
  return newState({
    mode: request.mode,
    request: request.id,
    title: request.title,
    spec,
    options: {},
    base,
    branch: await resultBranch(repository, base, request.title, options.branch),
    next: designs ? 'designer' : spec === undefined ? 'confirmation' : 'planner',
    steps: request.mode === 'plan' ? request.steps.map((step) => newStep(step)) : [],
  });
}

/** A branch that holds any work is never taken over. */
async function resultBranch(
  repository: Repository,
  base: string,
  title: string,
  wanted: string | undefined,
): Promise<string> {
  const branches = await listBranches(repository);
  const isTaken = (name: string): boolean => {
    const branch = branches.get(name);
    return branch !== undefined && (branch.sha !== base || branch.worktree !== undefined);
  };
  const name = wanted ?? freeName(`tdd/${slug(title)}`, isTaken);
  const clash = [...branches.keys()].find((other) => name.startsWith(`${other}/`) || other.startsWith(`${name}/`));
  if (clash === undefined && !isTaken(name) && (await isBranchName(repository, name))) return name;
  const why =
    clash === undefined
      ? isTaken(name)
        ? 'it exists already'
        : 'git does not allow that name'
      : `there is a branch ${clash}`;
  throw new TddError(`The result cannot go to a branch named ${name}: ${why}.`, 'Choose a new name with --branch.');
}

async function begin(run: Run, request: Request | undefined, earlier: State | undefined): Promise<void> {
  const { state, policy, judge, repository } = run;
  const uncommitted = state.mode === 'tests' ? [] : await uncommittedIn(repository, ['.']);
  run.emit('run_started', undefined, {
    mode: state.mode,
    base: state.base,
    uncommitted: uncommitted.filter((file) => file !== POLICY_FILE).length,
    agent: state.options.agent ?? policy.agent.kind,
  });
  if (request?.mode === 'cover') state.steps = await coverSteps(judge, request.paths);
  if (request?.mode === 'tests') await addGivenTests(run, request.paths);
  if (earlier) await release(repository, earlier);
}

async function resume(run: Run): Promise<void> {
  const { state, repository } = run;
  // The branch may be ahead of the state, by a step that landed just before a kill or by a person's commits.
  const tip = (await listBranches(repository)).get(state.branch)?.sha ?? (await repository.findCommit(state.tip));
  if (tip === undefined || !(await isAncestor(repository, state.tip, tip))) {
    throw new TddError(
      `The branch ${state.branch} no longer holds the steps that were finished.`,
      `Put it back with \`git branch -f ${state.branch} ${state.tip}\`, or start anew with --restart.`,
    );
  }
  state.tip = tip;
  run.emit('run_resumed', undefined, { branch: state.branch });
  for (const step of state.steps) {
    if (step.status === 'rejected') retry(run, step);
    // Resuming a run that paused for its tests to be read approves them.
    else if (step.paused) Object.assign(step, { next: 'implementer', paused: undefined });
  }
}
