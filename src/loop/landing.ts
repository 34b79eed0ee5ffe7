import type { Judgement } from '../audit/judge.ts';
import { writeEvidence } from '../forges/evidence/write.ts';
import { isAncestor } from '../git/branches.ts';
import { applyChange } from '../git/merge.ts';
import type { Tree } from '../git/tree.ts';
import { commitTree } from '../git/write.ts';
import { onError } from '../system/promises.ts';
import { accept, judgeFrom, requirePass } from './gates/judging.ts';
import { fullMessage } from './messages.ts';
import { countRound, moveOn, startOver } from './transitions.ts';
import { blameTurn, Rejection } from './rejection.ts';
import { advanceBranch } from './result-branch.ts';
import { diffOf } from './roles/brief.ts';
import type { Repo, Run } from './run.ts';
import { isPlanned, type Step, type StepCommit } from './state.ts';
import { gateFirstTests } from './gates/tests.ts';

const CONFLICT = 'This step conflicts with work that reached the result branch first';

/** Rebases a finished step onto the result, and judges it again there. What no longer holds goes back to be redone. */
export async function land(run: Run, step: Step): Promise<void> {
  const { repository, state } = run.repoOf(step);
  const landing = run.oneAtATime(async () => {
    // A kill may have come between the move of the branch and the record of it.
    if (!(await isAncestor(repository, run.headOf(step), state.tip))) await rebaseAndAdvance(run, step);
    step.heldOut = {};
    moveOn(run, step, 'landing', 'done');
    run.emit('step_done', step, { commit: run.headOf(step) });
  });
  await landing.catch(onError(Rejection, (rejection) => redo(run, step, rejection)));
}

async function rebaseAndAdvance(run: Run, step: Step): Promise<void> {
  const repo = run.repoOf(step);
  const { base, tip } = repo.state;
  const commits = step.start === tip ? step.commits : await rebase(repo, step);
  const head = commits.at(-1)?.sha ?? tip;
  // A person's commits are on their own branch already.
  if (run.state.mode === 'watch' && commits.every(({ role }) => role === undefined)) return;
  const judgement = await judgeFrom(run, repo, base, head).catch(blameTurn);
  await requirePassOnResult(run, repo, judgement);
  if (commits !== step.commits) await run.keep(repo, head);
  Object.assign(step, { start: tip, commits });
  run.save();
  await advanceBranch(run, repo, head);
  if (run.policy.reporting.generateReport) run.inBackground(gatherOutputs(repo, judgement, commits));
}

/** A person's commit on the result branch may break a rule. No agent can mend that, so it waits for the final audit. */
async function requirePassOnResult(run: Run, repo: Repo, judgement: Judgement): Promise<void> {
  const { base, tip } = repo.state;
  const isInherited =
    judgement.report.verdict !== 'pass' &&
    tip !== base &&
    (await judgeFrom(run, repo, base, tip)).report.verdict !== 'pass';
  requirePass(isInherited ? await judgeFrom(run, repo, tip, judgement.trail.head.sha).catch(blameTurn) : judgement);
}

/** The report quotes the runner's own command on each red and green. */
function gatherOutputs({ judge }: Repo, { report, trail }: Judgement, own: readonly StepCommit[]): Promise<unknown> {
  const commits = trail.commits.filter(({ sha }) => own.some((commit) => commit.sha === sha));
  return writeEvidence(judge, { report, trail: { ...trail, commits } });
}

async function rebase(repo: Repo, step: Step): Promise<StepCommit[]> {
  const rebased: StepCommit[] = [];
  for (const commit of step.commits) {
    const parent = rebased.at(-1)?.sha ?? repo.state.tip;
    const tree = await applyCommit(repo, step, commit, await repo.repository.treeOf(parent));
    if (!tree) throw new Rejection('gate', 'It changes the same lines as a step that finished first.');
    rebased.push({ ...commit, sha: await commitTree(repo.repository, parent, tree, fullMessage(commit)) });
  }
  return rebased;
}

/** Two steps often add tests or stubs at the same place in a file. Both are kept, and the judge says if that holds. */
async function applyCommit(repo: Repo, step: Step, commit: StepCommit, onto: Tree): Promise<Tree | undefined> {
  const { repository } = repo;
  const parent = step.commits[step.commits.indexOf(commit) - 1]?.sha ?? step.start ?? null;
  const [before, after] = await Promise.all([repository.treeOf(parent), repository.treeOf(commit.sha)]);
  return applyChange(repository, before, after, onto, commit.role === 'tester');
}

/** Starts the step again on the result. Its tests are kept where they still pass their gate there. */
async function redo(run: Run, step: Step, { message, detail }: Rejection): Promise<void> {
  const repo = run.repoOf(step);
  const { tip } = repo.state;
  run.emit('step_conflict', step, { message });
  // Any other conflict is caused by a step that has landed. Each step lands once, so these retries end.
  if (step.start === tip) countRound(run, step, `It does not pass on the result branch. ${message}`);
  const discarded = `The checkout now holds that work. The discarded change was:\n\n${await diffOf(run, step, { heldOut: false })}`;
  const forImplementer = `${CONFLICT}. ${detail}\n\n${discarded}`;

  let tests = await repo.repository.treeOf(tip);
  for (const commit of step.commits.filter(({ role, heldOut }) => role === 'tester' && !heldOut)) {
    tests = (await applyCommit(repo, step, commit, tests)) ?? tests;
  }
  const again: Step = { ...step, start: tip, commits: [] };
  const gating = isPlanned(run.state) ? gateFirstTests(run, again, tests, step.heldOut) : undefined;
  const kept = await gating?.catch(onError(Rejection, () => undefined));
  if (kept) {
    await accept(run, step, kept.candidate);
    Object.assign(step, { start: tip, heldOut: kept.heldOut, findings: [] });
    if (kept.kind === 'already-met') return moveOn(run, step, 'review', 'green');
    return moveOn(run, step, 'implementer', 'red', forImplementer);
  }
  startOver(step, `${CONFLICT}, so its tests are written again. ${message}`);
  if (run.state.mode === 'tests') moveOn(run, step, 'implementer', 'red', forImplementer);
  else run.save();
}
