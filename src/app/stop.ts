import { spawn, spawnSync } from 'node:child_process';
import { atExit, signalGroup } from '../system/cleanup.ts';
import type { Command, Running } from '../system/process.ts';

const GRACE = 3000;

// Once tdd is killed, another may sweep its folders away. The teardown then runs in the data folder, made anew.
const KEEPER = 'read -r line; cd "$1" || { mkdir -p "$2" && cd "$2"; } || exit; shift 2; exec "$@"';

/** Lets a program close its files before it is killed. */
export async function stopGently(running: Running): Promise<void> {
  const { exitCode, signalCode, pid } = running.child;
  if (exitCode === null && signalCode === null) signalGroup(pid, 'SIGTERM');
  const timer = setTimeout(running.kill, GRACE);
  await running.exit;
  clearTimeout(timer);
}

/** Has `teardown` run if tdd ends with the app still up. Returns a function that withdraws it. */
export function ensureTeardown(
  teardown: Command,
  { cwd, env, data, seconds }: { cwd: string; env: NodeJS.ProcessEnv; data: string; seconds: number },
): () => void {
  const [program = '', ...args] = typeof teardown === 'string' ? ['/bin/sh', '-c', teardown] : teardown;
  // tdd cannot act on SIGKILL, and what `start` starts dies with it. This shell lives on, and sees its pipe close.
  const keeper = spawn('/bin/sh', ['-c', KEEPER, 'sh', cwd, data, program, ...args], {
    env,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const withdraw = atExit(() => {
    keeper.kill('SIGKILL');
    // A process that is exiting waits only for what is synchronous.
    spawnSync(program, args, { cwd, env, stdio: 'ignore', timeout: seconds * 1000, killSignal: 'SIGKILL' });
  });
  return () => {
    withdraw();
    keeper.kill('SIGKILL');
  };
}
