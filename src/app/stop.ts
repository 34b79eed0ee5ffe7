import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { signalGroup } from '../system/cleanup.ts';
import type { Command, Running } from '../system/process.ts';

const GRACE = 3000;

/** What is left to undo when tdd itself ends with the app still up. */
export interface Remains {
  /** The leader of the app's process group. */
  pid?: number | undefined;
  teardown: Command | undefined;
  cwd: string;
  data: string;
  seconds: number;
}

/** Lets a program close its files before it is killed. */
export async function stopGently(running: Running): Promise<void> {
  const { exitCode, signalCode, pid } = running.child;
  if (exitCode === null && signalCode === null) signalGroup(pid, 'SIGTERM');
  const timer = setTimeout(running.kill, GRACE);
  await running.exit;
  clearTimeout(timer);
}

/** It is synchronous, because a process that is exiting waits for nothing else. */
export function removeRemains({ pid, teardown, cwd, data, seconds }: Remains, env: NodeJS.ProcessEnv): void {
  signalGroup(pid, 'SIGKILL');
  if (teardown !== undefined) {
    const [program = '', ...args] = [teardown].flat();
    const shell = typeof teardown === 'string';
    spawnSync(program, args, { cwd, env, shell, stdio: 'ignore', timeout: seconds * 1000, killSignal: 'SIGKILL' });
  }
  fs.rmSync(data, { recursive: true, force: true, maxRetries: 3 });
}
