import childProcess, { type ChildProcess, type ForkOptions } from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { deferCertificates } from '../worker/certificates.ts';

/**
 * Starting a worker is most of what a small test file costs. With `ahead`, the next one starts while this one runs.
 * It loads only Vitest and waits for its first message, so it is as fresh as one that is started on demand.
 */
export function hastenForks(preload: string, ahead: boolean): void {
  const { fork } = childProcess;
  let spare: ChildProcess | undefined;
  let lastKey: string | undefined;

  const forkWorker = (entry: string, args: string[], options: ForkOptions): ChildProcess => {
    const create = (): ChildProcess => fork(entry, args, { ...options, env: deferCertificates(options.env) });
    const key = JSON.stringify([entry, args, options]);
    const repeated = key === lastKey;
    lastKey = key;
    if (!repeated) spare?.kill('SIGKILL');
    const worker = repeated && spare?.connected ? spare : create();
    // A run of one file, as in a hook, would never use a spare.
    spare = ahead && repeated ? create().on('error', () => {}) : undefined;
    return worker;
  };

  childProcess.fork = new Proxy(fork, {
    apply(target, self, given: [string, string[], ForkOptions?]) {
      const [entry, args, options] = given;
      const isWorker = options?.execArgv?.includes(`--require=${preload}`);
      return options && isWorker ? forkWorker(entry, args, options) : Reflect.apply(target, self, given);
    },
  });
  syncBuiltinESMExports();
}
