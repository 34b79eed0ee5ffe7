import { spawn, spawnSync } from 'node:child_process';
import { atExit } from '../system/cleanup.ts';
import { type Command, type Running, type StartOptions, wordsOf } from '../system/process.ts';
import { pipesThatDelayRemoval } from '../system/reaper.ts';

const GRACE = 3000;

// Once tdd is killed, another may sweep its folders away. The teardown then runs in the data folder, made anew.
const AFTER_INPUT_CLOSES = 'read -r line; command -p mkdir -p "$1"; shift; exec "$@"';
const ENTER = 'cd "$1" || cd "$2" || exit; shift 2; exec "$@"';

type TeardownOptions = Pick<StartOptions, 'sandbox' | 'cwd' | 'env'> & { data: string; seconds: number };

/** Lets a program close its files before it is killed. */
export async function stopGently(running: Running): Promise<void> {
  running.askToStop();
  const timer = setTimeout(running.kill, GRACE);
  await running.exit;
  clearTimeout(timer);
}

/** Has `teardown` run if tdd ends with the app still up. Returns a function that withdraws it. */
export function ensureTeardown(teardown: Command, options: TeardownOptions): () => void {
  const { sandbox, cwd, data, seconds } = options;
  const entering = ['/bin/sh', '-c', ENTER, 'sh', cwd, data, ...wordsOf(teardown)];
  const { command, env } = sandbox.wrap({ command: entering, cwd: '/', env: options.env });
  const [program = '', ...args] = command;
  // tdd cannot react to SIGKILL. This detached shell outlives it, and runs the teardown once its input closes.
  const watcher = spawn('/bin/sh', ['-c', AFTER_INPUT_CLOSES, 'sh', data, ...command], {
    env,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore', ...pipesThatDelayRemoval()],
  });
  const withdraw = atExit(() => {
    watcher.kill('SIGKILL');
    // A process that is exiting waits only for what is synchronous.
    spawnSync(program, args, { env, stdio: 'ignore', timeout: seconds * 1000, killSignal: 'SIGKILL' });
  });
  return () => {
    withdraw();
    watcher.kill('SIGKILL');
  };
}
