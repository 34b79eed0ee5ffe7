import type { Run } from './run.ts';
import type { Step } from './state.ts';
import { type Ending, workThrough } from './step.ts';

/**
 * Works through the steps in dependency order, several at once. Steps may be added meanwhile. After an escalation no
 * step starts, but those under way finish. After an error no turn starts, and the error is thrown once the running
 * turns have ended.
 */
export async function schedule(run: Run): Promise<Ending[]> {
  const { state, policy, halt } = run;
  const running = new Map<Step, Promise<void>>();
  const endings = new Map<Step, Ending>();
  const isDone = (id: string): boolean => state.steps.some((step) => step.id === id && step.status === 'done');
  const isReady = (step: Step): boolean =>
    step.status !== 'done' && !running.has(step) && !endings.has(step) && step.dependsOn.every(isDone);
  const hasEscalated = (): boolean => [...endings.values()].includes('escalated');
  const begin = async (step: Step): Promise<void> => {
    await workThrough(run, step).then(
      (ending) => endings.set(step, ending),
      (error: unknown) => halt.abort(error),
    );
    running.delete(step);
  };

  do {
    await (running.size > 0 ? Promise.race(running.values()) : undefined);
    if (halt.signal.aborted || hasEscalated()) continue;
    const room = policy.execution.maxParallelPairs - running.size;
    for (const step of state.steps.filter(isReady).slice(0, room)) running.set(step, begin(step));
  } while (running.size > 0);

  halt.signal.throwIfAborted();
  if (!hasEscalated()) skipDependants(run);
  return [...endings.values()];
}

function skipDependants(run: Run): void {
  const { steps } = run.state;
  const rejected = steps.filter(({ status }) => status === 'rejected');
  for (const { id } of rejected) {
    for (const step of steps.filter(({ status, dependsOn }) => status === 'pending' && dependsOn.includes(id))) {
      const reason = `It was skipped, because it depends on ${id}.`;
      rejected.push(Object.assign(step, { status: 'rejected', reason }));
      run.emit('step_skipped', step, { reason });
    }
  }
}
