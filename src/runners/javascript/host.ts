import { TddError } from '../../system/errors.ts';
import { type Running, start } from '../../system/process.ts';
import { runnerCrashed, RunTimeout } from '../failures.ts';
import type { Project } from '../types.ts';
import type { Call, Methods, Reply } from './serve.ts';

/** A warm process that runs a project's runner. Its entry file passes `Api` to `serve`. */
export interface HostProcess<Api extends Methods<Api>> {
  /** Calls never overlap. After a `RunTimeout` or a crash, the process is gone. */
  call<Name extends keyof Api & string>(
    method: Name,
    input: Parameters<Api[Name]>[0],
    timeoutSeconds: number,
  ): Promise<Awaited<ReturnType<Api[Name]>>>;
  readonly alive: boolean;
  /** Kills it, with all that it started. */
  close(): Promise<void>;
}

export function startHost<Api extends Methods<Api>>(
  project: Project,
  command: readonly string[],
  options: { cwd: string; env: Record<string, string | undefined> },
): HostProcess<Api> {
  const running = start(command, { ...options, ipc: true });
  const watchdog = watch(running, options.env);
  let alive = true;
  let settle: ((outcome: Reply | 'ended') => void) | undefined;
  running.child.on('message', (message: Partial<Reply> | null) => {
    if (message?.tddReply) settle?.(message as Reply);
  });
  const ended = running.exit.then(async () => {
    alive = false;
    settle?.('ended');
    watchdog.kill();
    await watchdog.exit;
  });

  const close = async (): Promise<void> => {
    if (alive) running.kill();
    await ended;
  };

  const ask = (call: Call, seconds: number): Promise<Reply | 'ended' | 'late'> => {
    if (!alive) return Promise.resolve('ended');
    let timer: NodeJS.Timeout;
    return new Promise<Reply | 'ended' | 'late'>((resolve) => {
      settle = resolve;
      timer = setTimeout(resolve, seconds * 1000, 'late');
      // A message that cannot be sent means that the process is ending, which `ended` reports.
      if (running.child.connected) running.child.send(call, () => {});
    }).finally(() => clearTimeout(timer));
  };

  return {
    get alive() {
      return alive;
    },
    close,
    async call(method, input, timeoutSeconds) {
      const reply = await ask({ method, input }, timeoutSeconds);
      if (typeof reply === 'object' && reply.tddReply === 'value') {
        running.takeOutput();
        return reply.value as never;
      }
      if (typeof reply === 'object' && reply.tddReply === 'refusal') {
        throw new TddError(reply.message, reply.remedy, reply.output);
      }
      await close();
      const { output } = await running.exit;
      if (reply === 'late') throw new RunTimeout(project, timeoutSeconds, output);
      throw runnerCrashed(project, reply === 'ended' ? output : `${output}${reply.stack}`);
    },
  };
}

/**
 * Kills the host's process group once this process is gone, even by SIGKILL. The host cannot see to that itself, as a
 * test may hold it in an endless loop. The shell waits on its message channel, which closes when this process ends.
 */
function watch({ child }: Running, env: Record<string, string | undefined>): Running {
  return start(`read _ <&"$NODE_CHANNEL_FD"; kill -s KILL -- -${child.pid}`, { cwd: '/', env, ipc: true });
}
