import type { Judgement } from '../audit/judge.ts';
import { signsCommits } from '../git/write.ts';
import { isFailing, labelOf } from '../ledger/observe.ts';
import { TddError } from '../system/errors.ts';
import { filterAsync } from '../system/promises.ts';
import { judgeFrom, testsIn } from './gates/judging.ts';
import { writeReport } from './report/write.ts';
import { advanceBranch } from './result-branch.ts';
import { design } from './roles/design.ts';
import { documenter } from './roles/documenter.ts';
import { plan, research } from './roles/planning.ts';
import { releaseCommits, type Repo, type Run } from './run.ts';
import { schedule } from './scheduler.ts';
import { costOf, isPlanned, type State } from './state.ts';

export const EXIT_CODES: Record<State['status'], number> = { done: 0, failed: 1, running: 2, paused: 3 };

/** Takes a run from wherever its state stands to its end. What it throws leaves the run ready to resume. */
export async function drive(run: Run): Promise<State['status']> {
  const { state } = run;
  state.status = 'running';
  run.save();
  const audits = new Map<Repo, Judgement>();
  let status: State['status'] = 'running';
  let report: string | undefined;
  try {
    if (state.mode !== 'watch') await prepare(run);
    status = await workThroughPlan(run, audits);
  } finally {
    await run.finishBackground();
    if (state.next === 'steps') report = await writeReport(run, status, audits);
    if (status === 'done' || state.mode === 'watch') {
      for (const { repository } of run.repos) await releaseCommits(repository, state);
    }
    // Saved last, so that a kill before this point leaves a run that can be resumed.
    state.status = status;
    run.save();
  }

  const signing = await Promise.all(run.changedRepos().map(({ repository }) => signsCommits(repository)));
  run.emit('run_finished', undefined, {
    status,
    branch: run.first.state.branch,
    cost: costOf(state),
    seconds: (Date.now() - run.started) / 1000,
    unsigned: signing.includes(true),
    report,
  });
  return status;
}

async function workThroughPlan(run: Run, audits: Map<Repo, Judgement>): Promise<State['status']> {
  const { steps } = run.state;
  const endings = await schedule(run);
  const isComplete = steps.every(({ status }) => status === 'done');
  for (const repo of run.changedRepos()) {
    if (isComplete) await documenter(run, repo);
    audits.set(repo, await verify(run, repo));
  }
  if (isComplete && run.changedRepos().every(({ state }) => state.final?.verdict === 'pass')) return 'done';
  return endings.includes('paused') && steps.every(({ status }) => status !== 'rejected') ? 'paused' : 'failed';
}

/** The stages before the first step. */
async function prepare(run: Run): Promise<void> {
  const { state } = run;
  const ifDue = async (stage: State['next'], work: (run: Run) => Promise<void>, next: State['next']): Promise<void> => {
    if (state.next !== stage) return;
    await work(run);
    state.next = next;
    run.save();
  };

  const tested = await filterAsync(run.repos, hasRunner);
  if (tested.length === 0) throw noRunner(run.first);
  // The suites run while the first roles work. One that cannot run stops the run before it costs a step's tries.
  const baseline = Promise.all(tested.map((repo) => runSuite(repo).catch((error: unknown) => run.halt.abort(error))));
  await ifDue('designer', design, 'planner');
  await ifDue('planner', plan, 'confirmation');
  const untested = run.repos.find((repo) => run.stepsIn(repo).length > 0 && !tested.includes(repo));
  if (untested) throw noRunner(untested);
  await ifDue('confirmation', confirm, isPlanned(state) ? 'research' : 'steps');
  await ifDue('research', research, 'steps');
  await baseline;
  run.halt.signal.throwIfAborted();
}

async function hasRunner({ judge, repository, state }: Repo): Promise<boolean> {
  return (await judge.replay.projects(await repository.treeOf(state.tip))).length > 0;
}

async function runSuite({ judge, repository, state }: Repo): Promise<void> {
  await judge.replay.outcomes(await repository.treeOf(state.tip));
}

function noRunner({ state }: Repo): TddError {
  return new TddError(
    `No test runner was found in the last commit of ${state.name}.`,
    'Commit a test script that runs a known runner, or name the command under `framework` in .tdd.config.json.',
  );
}

async function confirm(run: Run): Promise<void> {
  const { state, session } = run;
  for (;;) {
    const change = await session.person?.confirmPlan(state);
    if (change === undefined) break;
    await plan(run, change);
    run.save();
  }
  for (const repo of run.repos) {
    if (run.stepsIn(repo).length > 0) await advanceBranch(run, repo, repo.state.tip);
  }
  run.emit('plan_accepted', undefined, { steps: state.steps.map(({ id }) => id), branch: run.first.state.branch });
}

/** Audits the whole result, and runs the whole suite afresh. A test that failed at the base may still fail. */
async function verify(run: Run, repo: Repo): Promise<Judgement> {
  const { base, tip, name } = repo.state;
  const judgement = await judgeFrom(run, repo, base, tip);
  const { tree, ledger } = judgement.trail.head;
  const audited = await testsIn(ledger.outcomes);
  const afresh = await testsIn(await repo.judge.replay.outcomes(tree, { fresh: true }));

  const knownToFail = new Set(audited.filter(isFailing).map(labelOf));
  const failing = afresh.filter(isFailing).map(labelOf);
  const unexpected = failing.filter((test) => !knownToFail.has(test));
  const verdict = unexpected.length > 0 ? 'fail' : judgement.report.verdict;
  const passed = afresh.filter(({ outcome }) => outcome === 'passed').length;
  repo.state.final = { verdict, passed, failed: failing.length, unexpected };
  run.emit('final_audit', undefined, { repo: run.repos.length > 1 ? name : undefined, head: tip, ...repo.state.final });
  return judgement;
}
