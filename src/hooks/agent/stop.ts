import { checkWork, optionsFor, readUncommitted } from '../../check/check.ts';
import { renderCheck } from '../../check/text.ts';
import { policyBase, withLocalJudge } from '../../cycle/local-judge.ts';
import { ownWork } from '../../cycle/own-work.ts';
import { Repository } from '../../git/repository.ts';
import { render } from '../../report/formats/text.ts';
import { toTddError } from '../../system/errors.ts';
import { renderError } from '../../system/terminal.ts';
import type { AgentEvent } from './answer.ts';

const WAY_OUT = 'If you need the user, or the task or a test is wrong, begin your message with "BLOCKED:" and say why.';
const NOT_YOURS = 'If the uncommitted changes are not yours, leave them as they are.';

/** Objects to an agent's "done" while its work fails, committed or not. An agent that admits to being stuck may stop. */
export async function guardStop(event: AgentEvent): Promise<string | undefined> {
  if (/^\W*BLOCKED\b/.test(event.last_assistant_message ?? '')) return undefined;
  // Copilot does not pass the agent's message on, so its agent could never admit to being stuck. It is told once.
  if (event.stop_hook_active && event.timestamp !== undefined && !event.last_assistant_message) return undefined;
  const repository = await Repository.open(event.cwd ?? '.').catch(() => undefined);
  if (!repository) return undefined;
  try {
    const problem = await findProblem(repository);
    return problem && `The work is not done: ${problem}\n\n${WAY_OUT}`;
  } catch (error) {
    // The agent may be unable to mend this, so it is told once.
    if (event.stop_hook_active) throw error;
    return `The work could not be verified.\n\n${renderError(toTddError(error))}\n\n${WAY_OUT}`;
  } finally {
    repository.close();
  }
}

async function findProblem(repository: Repository): Promise<string | undefined> {
  const [work, from, base] = await Promise.all([
    readUncommitted(repository),
    ownWork(repository),
    policyBase(repository),
  ]);
  const isDirty = work.changed.length > 0;
  if (!isDirty && !from) return undefined;

  // A test and its code may lie uncommitted side by side: they can still be committed in the right order.
  const options = await optionsFor(repository, work, { base });
  const lenient = { ...options, rules: { 'combined-commit': 'off' } } as const;
  const checked = isDirty && (await withLocalJudge(repository, lenient, (judge) => checkWork(judge, work, {})));
  if (checked && checked.verdict === 'fail') return `\`tdd check\` fails.\n\n${renderCheck(checked)}\n\n${NOT_YOURS}`;
  if (checked && checked.commits.some(({ opened }) => opened.length > 0)) {
    return `\`tdd check\` finds a test that does not pass yet.\n\n${renderCheck(checked)}\n\n${NOT_YOURS}`;
  }

  const report =
    from && (await withLocalJudge(repository, { ...options, jobs: undefined }, (judge) => judge.report({ from })));
  if (report?.verdict !== 'fail') return undefined;
  const commitIt = isDirty
    ? '\n\nThe audit reads only commits. Your uncommitted changes pass `tdd check`, so commit them.'
    : '';
  return `\`tdd audit\` fails.\n\n${render(report)}${commitIt}`;
}
