import { onExit } from 'signal-exit';

const tasks = new Set<() => void>();
let removeHandler: (() => void) | undefined;

/**
 * Runs `task` when this process exits or is signalled, the latest first.
 * Returns a function that withdraws it.
 */
export function atExit(task: () => void): () => void {
  removeHandler ??= onExit((_code, signal) => {
    for (const pending of [...tasks].reverse()) pending();
    // The lock library also listens, and would end the process only after more work had run without its folders.
    if (signal) process.nextTick(() => process.emit(signal, signal));
  });
  tasks.add(task);
  return () => {
    tasks.delete(task);
    if (tasks.size > 0) return;
    removeHandler?.();
    removeHandler = undefined;
  };
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export function signalGroup(pid: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (pid !== undefined) process.kill(-pid, signal);
  } catch {
    // The group has already ended.
  }
}
