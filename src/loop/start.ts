import fs from 'node:fs';
import path from 'node:path';
import { POLICY_FILE } from '../config/parse.ts';
import { withRepository } from '../git/with-repository.ts';
import { uncommittedIn } from '../git/working-tree.ts';
import { atExit } from '../system/cleanup.ts';
import { TddError } from '../system/errors.ts';
import { drive, EXIT_CODES } from './drive.ts';
import { addGivenTests, coverSteps } from './unplanned-steps.ts';
import { withRunLock } from './lock.ts';
import { chooseRoots, findHome, type Home, type RepoChoice, repoProblem, startRepos, withRepoName } from './repos.ts';
import { type RequestFlags, readRequest, type Request } from './request.ts';
import { earlierState, resume, type ResumeFlags, shouldResume } from './resume.ts';
import { hasSeveralComponents } from './roles/design.ts';
import { releaseCommits, Run } from './run.ts';
import { withSession } from './session.ts';
import { isPlanned, newState, newStep, type State, STATE_FILE } from './state.ts';

export interface RunOptions extends RequestFlags, ResumeFlags, Omit<RepoChoice, 'config'> {
  /** The flags that a resumed run keeps, unless they are given again. */
  kept: State['options'];
  json: boolean;
}

/** `tdd run`: starts a run or resumes one, and resolves to the exit code. */
export async function startRun(options: RunOptions): Promise<number> {
  const { cwd, repo } = options;
  const home = await findHome(cwd, repo !== undefined || fs.existsSync(path.join(cwd, STATE_FILE)));
  const request = await readRequest(options, home.folder);
  return withRunLock(home.folder, () => startLocked(home, request, options));
}

async function startLocked(home: Home, request: Request | undefined, options: RunOptions): Promise<number> {
  const { yes, json } = options;
  const earlier = earlierState(home.folder, options);
  const resumes = earlier !== undefined && (await shouldResume(earlier, request, options));
  const state = resumes ? earlier : await freshState(home, request, options);
  const given = Object.entries(options.kept).filter(([, value]) => value !== undefined);
  Object.assign(state.options, Object.fromEntries(given));
  if (state.options.config !== undefined) state.options.config = path.resolve(state.options.config);

  return withSession({ ...state.options, home: home.folder, repos: state.repos, yes, json }, async (session) => {
    const run = new Run(session, state);
    if (resumes) await resume(run);
    else await begin(run, request);
    if (earlier && !resumes) await releaseAll(home, earlier);
    const withdraw = atExit(() => console.error('\nInterrupted. To go on: tdd run --resume'));
    return EXIT_CODES[await drive(run).finally(withdraw)];
  });
}

async function freshState(home: Home, request: Request | undefined, options: RunOptions): Promise<State> {
  if (!request) {
    throw new TddError(
      options.resume ? 'There is no run to resume.' : 'There is nothing to work on.',
      'Give a specification, as in `tdd run "add rate limiting"`, or one of --spec, --plan, --tests and --cover.',
    );
  }
  if (!isPlanned(request) && options.repo) {
    throw new TddError(`--${request.mode} works in one repository.`, 'Run it there, without --repo.');
  }
  const roots = isPlanned(request)
    ? await chooseRoots(home, { ...options, config: options.kept.config })
    : [home.folder];
  const planned = request.mode === 'plan' ? request.steps : [];
  const opening = request.mode === 'spec' ? request.spec.split('\n', 1)[0] : planned[0]?.title;
  const repos = await startRepos(home, roots, opening ?? request.title, options.branch);
  const problem = repoProblem(planned, repos);
  if (problem !== undefined) throw new TddError(problem, 'Correct the plan, or give each repository with --repo.');

  const spec = request.mode === 'spec' ? request.spec : undefined;
  const needsDesign = spec !== undefined && (options.kept.design ?? hasSeveralComponents(spec));
  const firstStage = spec === undefined ? 'confirmation' : 'planner';
  return newState({
    mode: request.mode,
    request: request.id,
    title: request.title,
    spec,
    options: {},
    repos,
    next: needsDesign ? 'designer' : firstStage,
    steps: planned.map((step) => newStep(withRepoName(step, repos))),
  });
}

async function begin(run: Run, request: Request | undefined): Promise<void> {
  const { state, policy, first } = run;
  const searched = state.mode === 'tests' ? [] : run.repos;
  const uncommitted = await Promise.all(searched.map(({ repository }) => uncommittedIn(repository, ['.'])));
  run.emit('run_started', undefined, {
    mode: state.mode,
    base: first.state.base,
    uncommitted: uncommitted.flat().filter((file) => file !== POLICY_FILE).length,
    agent: state.options.agent ?? policy.agent.kind,
  });
  if (request?.mode === 'cover') state.steps = await coverSteps(first.judge, request.paths);
  if (request?.mode === 'tests') await addGivenTests(run, request.paths);
}

async function releaseAll(home: Home, earlier: State): Promise<void> {
  const folders = earlier.repos.map((repo) => path.resolve(home.folder, repo.path));
  for (const folder of folders.filter((one) => fs.existsSync(path.join(one, '.git')))) {
    await withRepository(folder, (repository) => releaseCommits(repository, earlier));
  }
}
