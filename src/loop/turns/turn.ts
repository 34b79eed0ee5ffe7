import { setTimeout as sleep } from 'node:timers/promises';
import { TddError } from '../../system/errors.ts';
import { AgentUnavailable } from '../../agents/index.ts';
import type { Role, Turn, TurnResult } from '../../agents/types.ts';
import { tierFor } from '../../agents/models.ts';
import type { Run } from '../run.ts';
import { costOf, type Step } from '../state.ts';

const BACKOFF_SECONDS = 2;

export interface TurnRequest extends Pick<Turn, 'prompt' | 'cwd' | 'permissions' | 'schema' | 'mcpServers' | 'env'> {
  readonly role: Role;
  /** How many tries at the same task were rejected. */
  readonly rejected: number;
}

/** One turn of the agent within the run's caps, counted and logged. */
export async function takeTurn(run: Run, step: Step | undefined, request: TurnRequest): Promise<TurnResult> {
  const { policy, state } = run;
  const { role, rejected, prompt } = request;
  const left = allowance(run);
  const { attempts } = step ?? state;
  const attempt = (attempts[role] = (attempts[role] ?? 0) + 1);
  const tier = tierFor(policy, role, step, rejected);
  run.save();
  run.emit('agent_started', step, { role, attempt });

  const timeoutSeconds = Math.min(policy.agent.timeoutSeconds, Math.ceil(left.seconds));
  const limits = { timeoutSeconds, budget: left.budget };
  const result = await run.session.agent.take({ ...request, ...limits, step: step?.id, attempt, tier });
  const { cost, seconds, model, output, failure } = result;
  const spent = (state.spent[role] ??= { turns: 0, seconds: 0, cost: 0, unpriced: 0 });
  spent.turns += 1;
  spent.seconds += seconds;
  spent.cost += cost ?? 0;
  spent.unpriced += Number(cost === undefined);
  const log = run.writeLog(step, 'agent', `${role}-${attempt}`, `${prompt}\n\n===== output =====\n\n${output}`);
  run.save();
  run.emit('agent_turn', step, { role, attempt, model: model ?? null, seconds, cost: cost ?? null, log });

  // A turn that a cap of the run cut short is no fault of the agent's.
  if (failure) allowance(run);
  if (failure?.kind === 'rate-limited') await sleep(1000 * BACKOFF_SECONDS * 2 ** Math.min(rejected, 5));
  return result;
}

/** What is left to spend. It throws where nothing is, or where the run has been stopped. */
function allowance({ halt, policy, state, started }: Run): { budget: number | undefined; seconds: number } {
  halt.signal.throwIfAborted();
  const { maxMinutes = Infinity } = policy.execution;
  const seconds = maxMinutes * 60 - (Date.now() - started) / 1000;
  if (seconds <= 0) {
    throw new TddError(`The run reached its limit of ${maxMinutes} minutes.`, 'Go on with `tdd run --resume`.');
  }
  const cap = state.options.budget ?? policy.execution.budget;
  const budget = cap === undefined ? undefined : cap - costOf(state);
  if (budget === undefined || budget > 1e-6) return { budget, seconds };
  throw new AgentUnavailable(
    `The run has spent $${costOf(state).toFixed(2)}, and its budget is $${cap}.`,
    'Go on with `tdd run --resume --budget` and a larger amount.',
  );
}
