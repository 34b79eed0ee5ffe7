import { attempt, recordRejection } from '../turns/attempt.ts';
import { isSmall } from '../changes.ts';
import { commandsOnRealCode } from '../turns/commands.ts';
import { accept, propose, requirePass, requireTestsUntouched } from '../gates/judging.ts';
import { messageOf } from '../messages.ts';
import { moveOn } from '../transitions.ts';
import { Rejection } from '../rejection.ts';
import type { Run } from '../run.ts';
import type { Step } from '../state.ts';
import { briefOf, diffOf, findingsOf } from './brief.ts';
import { readWorkAnswer } from './work-answer.ts';

const MAY_EDIT = { kinds: ['source', 'exempt'], frozen: [] } as const;
const DEFAULT_TURNS = 3;

/** By default a small green goes straight to its review, which can still ask for the refactorer. */
export async function hasRefactoringToDo(run: Run, step: Step): Promise<boolean> {
  return step.findings.length > 0 || (await refactorsUnasked(run, step));
}

/** Takes one checked change a turn, until there is none. A change that fails is dropped, and the green stands. */
export async function refactorer(run: Run, step: Step): Promise<void> {
  const { maxRefactors = DEFAULT_TURNS } = run.policy.execution;
  const isAsked = step.findings.length > 0;
  // A change that a review asked for is tried again as often as any other work, with the reason why it failed.
  const turns = isAsked ? Math.max(maxRefactors, run.policy.antiCheat.maxRetries + 1) : maxRefactors;
  while (step.tries < turns) {
    try {
      const hasChanged = await refactorOnce(run, step);
      if (!hasChanged || isAsked) break;
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      recordRejection(run, step, 'refactorer', error, step);
    }
  }
  step.findings = [];
  moveOn(run, step, 'review', 'refactored');
}

async function refactorsUnasked(run: Run, step: Step): Promise<boolean> {
  const { maxRefactors } = run.policy.execution;
  return maxRefactors === undefined ? !(await isSmall(run, step)) : maxRefactors > 0;
}

async function refactorOnce(run: Run, step: Step): Promise<boolean> {
  const before = await run.treeOf(step);
  const sections = {
    ...(await briefOf(run, step)),
    'The cycle': await diffOf(run, step),
    'What the review wants changed: do all of it in this turn': findingsOf(step),
  };
  const commands = await commandsOnRealCode(run, run.repoOf(step), before);
  // Only a rejected turn calls for a stronger model, and `step.tries` also counts the accepted ones.
  const tries = { tries: step.feedback === undefined ? 0 : 1, feedback: step.feedback };
  const { text, tree } = await attempt(run, step, { role: 'refactorer', sections, mayEdit: MAY_EDIT, commands }, tries);
  const [changed] = before.changesTo(tree);
  if (!changed) return false;

  const message = messageOf('refactor', step.id, readWorkAnswer(text).summary ?? `tidy ${changed.path}`);
  const candidate = await propose(run, step, tree, { ...message, role: 'refactorer' });
  requirePass(candidate);
  requireTestsUntouched(candidate);
  await accept(run, step, candidate);
  step.tries += 1;
  step.feedback = undefined;
  run.save();
  return true;
}
