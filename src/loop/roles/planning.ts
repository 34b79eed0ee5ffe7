import { plannerAnswer } from '../../config/plan.ts';
import { TddError } from '../../system/errors.ts';
import { onError } from '../../system/promises.ts';
import { askFor, attempt, withRetries } from '../turns/attempt.ts';
import { titleOf } from '../messages.ts';
import { earlierNotes, keepNotes } from '../notes.ts';
import { Escalation } from '../rejection.ts';
import { repoProblem, withRepoName } from '../repos.ts';
import type { Run } from '../run.ts';
import { newStep } from '../state.ts';
import { contractOf } from './brief.ts';

const EARLIER_NOTES = 'Notes from the last run here: keep what still holds';

/** The run cannot do without a plan. */
const stopRun = onError(Escalation, ({ message }) => {
  throw new TddError(message, 'Mend the specification or the agent and run again, or give a plan with --plan.');
});

/** Turns the specification into steps. `change` is what a person wants changed in the last plan. */
export async function plan(run: Run, change?: string): Promise<void> {
  const { state } = run;
  const sections = {
    Specification: state.spec,
    Design: state.design,
    [EARLIER_NOTES]: earlierNotes(run),
    'Your last plan': state.steps.map(contractOf).join('\n\n'),
    'What to change in it': change,
  };
  const { steps, title, notes } = await askFor(
    run,
    undefined,
    { role: 'planner', sections },
    { key: 'steps', schema: plannerAnswer, problemIn: (answer) => repoProblem(answer.steps, state.repos) },
  ).catch(stopRun);
  state.steps = steps.map((step) => newStep(withRepoName(step, state.repos)));
  if (title) state.title = titleOf(title);
  if (notes) keepNotes(run, notes);
}

/** Notes on the repository, for every later role. The planner has usually written them, and the run can do without. */
export async function research(run: Run): Promise<void> {
  const { state } = run;
  if (state.research) return;
  const sections = {
    Specification: state.spec,
    Design: state.design,
    Plan: state.steps.map(contractOf).join('\n\n'),
    [EARLIER_NOTES]: earlierNotes(run),
  };
  try {
    const { text } = await withRetries(run, undefined, 'research', (tries) =>
      attempt(run, undefined, { role: 'research', sections }, tries),
    );
    if (text !== '') keepNotes(run, text);
  } catch (error) {
    if (!(error instanceof Escalation)) throw error;
    run.skip('research', error.message);
  }
}
