import { land } from './landing.ts';
import { moveOn, startOver, takeBackRed } from './transitions.ts';
import { Escalation } from './rejection.ts';
import { diffOf } from './roles/brief.ts';
import { cover } from './roles/cover.ts';
import { explorer } from './roles/explorer.ts';
import { implementer } from './roles/implementer.ts';
import { refactorer } from './roles/refactorer.ts';
import { review } from './roles/reviewers.ts';
import { revision } from './roles/revision.ts';
import { tester } from './roles/tester.ts';
import type { Run } from './run.ts';
import type { Step } from './state.ts';

/** `skipped`: it is rejected, and the run goes on without it. */
export type Ending = 'done' | 'paused' | 'skipped' | 'escalated';

const STAGES: Record<Step['next'], (run: Run, step: Step) => Promise<void>> = {
  tester: (run, step) => (run.state.mode === 'cover' ? cover : tester)(run, step),
  approval,
  implementer,
  revision,
  refactorer,
  review,
  explorer,
  landing: land,
};

/** Does whatever is due, until the step has landed or needs a person. */
export async function workThrough(run: Run, step: Step): Promise<Ending> {
  const { state, session } = run;
  run.emit('step_started', step, { title: step.title });
  while (step.status !== 'done') {
    step.start = run.startOf(step);
    if (step.next === 'approval' && state.options.reviewTests && !session.person && !session.yes) {
      step.paused = true;
      run.emit('step_paused', step, { commit: run.headOf(step) });
      return 'paused';
    }
    try {
      await STAGES[step.next](run, step);
    } catch (error) {
      if (!(error instanceof Escalation)) throw error;
      const ending = await escalate(run, step, error.message);
      if (ending) return ending;
    }
  }
  return 'done';
}

/** Gives a rejected step a fresh set of tries. */
export function retry(run: Run, step: Step, advice?: string): void {
  const { mode } = run.state;
  startOver(step, [step.reason, advice && `A person adds: ${advice}`].filter(Boolean).join('\n\n'));
  step.rounds = 0;
  if (mode === 'tests') moveOn(run, step, 'implementer', 'red', step.feedback);
}

async function approval(run: Run, step: Step): Promise<void> {
  const { person } = run.session;
  const change = run.state.options.reviewTests
    ? await person?.reviewTests(step.id, await diffOf(run, step))
    : undefined;
  if (change === undefined) return moveOn(run, step, 'implementer', 'red', step.feedback);
  takeBackRed(run, step, `A person read the tests, and asks: ${change}`);
}

/** Resolves to undefined where a person asks for another try. */
async function escalate(run: Run, step: Step, reason: string): Promise<Ending | undefined> {
  Object.assign(step, { status: 'rejected', reason });
  run.save();
  run.emit('step_escalated', step, { reason });
  const choice = run.state.options.skipFailed ? 'skipped' : await run.session.person?.decide(step.id);
  if (typeof choice !== 'object') return choice ?? 'escalated';
  retry(run, step, choice.advice);
  return undefined;
}
