import type { ChildProcess } from 'node:child_process';
import { EventEmitter } from 'node:events';

interface Request {
  readonly type?: string;
  readonly context?: { readonly environment: unknown; readonly config: { readonly name?: string } };
}

interface Kept {
  readonly process: ChildProcess;
  /** The project and the environment that it was started for. It serves no other. */
  readonly purpose: string;
  /** What Vitest holds in its place, while a file runs in it. */
  standIn: EventEmitter | undefined;
}

/**
 * Workers that outlast their test files. Vitest asks for a new process for each file, and gets a stand-in for one of
 * these. The worker then sees one file after another, and evaluates the project's modules anew for each.
 */
export class KeptWorkers {
  private readonly all: Kept[] = [];

  /** `start` makes a real process, where none is free. */
  lend(start: () => ChildProcess): ChildProcess {
    const standIn = new EventEmitter();
    const emit = (event: string, value?: unknown): void => void setImmediate(() => standIn.emit(event, value));
    const answer = (type: string): void => emit('message', { __vitest_worker_response__: true, type });
    let worker: Kept | undefined;

    const send = (request: Request): void => {
      if (request.type === 'stop') {
        if (worker) worker.standIn = undefined;
        worker = undefined;
        return answer('stopped');
      }
      if (request.type === 'start') {
        const purpose = JSON.stringify([request.context?.config.name, request.context?.environment]);
        const free = this.all.find((one) => one.purpose === purpose && !one.standIn && one.process.connected);
        worker = free ?? this.add(start(), purpose);
        worker.standIn = standIn;
        if (free) return answer('started');
      }
      worker?.process.send(request, () => {});
    };
    return Object.assign(standIn, { send, kill: () => emit('exit') }) as unknown as ChildProcess;
  }

  kill(): void {
    for (const { process } of this.all) process.kill('SIGKILL');
  }

  private add(process: ChildProcess, purpose: string): Kept {
    const worker: Kept = { process, purpose, standIn: undefined };
    for (const event of ['message', 'exit']) process.on(event, (value: unknown) => worker.standIn?.emit(event, value));
    process.on('error', () => process.kill('SIGKILL'));
    for (const stream of [process.stdout, process.stderr]) stream?.resume();
    this.all.push(worker);
    return worker;
  }
}
