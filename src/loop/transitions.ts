import type { Status } from '../config/plan.ts';
import { Escalation } from './rejection.ts';
import type { Run } from './run.ts';
import type { Step } from './state.ts';

/** Says which stage is due, with a fresh count of tries, and saves. `feedback` is for that stage's first turn. */
export function moveOn(
  run: Run,
  step: Step,
  next: Step['next'],
  status: Status = step.status,
  feedback?: string,
): void {
  Object.assign(step, { next, status, tries: 0, reviewedBy: [], feedback });
  run.save();
}

/** Counts one return to an earlier role, and escalates where there have been too many. */
export function countRound(run: Run, step: Step, reason: string): void {
  step.rounds += 1;
  if (step.rounds > run.policy.antiCheat.maxRetries) throw new Escalation(reason);
}

/** Drops the tester's last commit, and has it written again. */
export function takeBackRed(run: Run, step: Step, feedback: string | undefined): void {
  step.commits.pop();
  if (step.commits.length === 0) {
    step.heldOut = {};
    return moveOn(run, step, 'tester', 'pending', feedback);
  }
  // Without a review, the commit was the tester's answer to an objection, on top of a person's red.
  if (step.reviews.length === 0) return moveOn(run, step, 'revision', 'red', feedback);
  step.findings = step.reviews.findLast(({ approved }) => !approved)?.findings ?? [];
  moveOn(run, step, 'tester', 'green', feedback);
}

/** Takes the step back to where its work began. A person's commits stay. */
export function startOver(step: Step, feedback: string | undefined): void {
  const commits = step.commits.filter(({ role }) => role === undefined);
  const hasPersonsRed = commits.length > 0;
  const due = hasPersonsRed
    ? { next: 'implementer', status: 'red' }
    : { next: 'tester', status: 'pending', start: undefined };
  const cleared = { tries: 0, findings: [], heldOut: {}, reviewedBy: [], objection: undefined, reason: undefined };
  Object.assign(step, { ...due, ...cleared, commits, feedback });
}
