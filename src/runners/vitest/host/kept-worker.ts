import type { ChildProcess } from 'node:child_process';
import { EventEmitter } from 'node:events';

const ANSWERS = { start: 'started', stop: 'stopped' };

/** A worker that outlasts its runs. Vitest takes each loan for a new process, and the worker sees one file after another. */
export class KeptWorker {
  private readonly process: ChildProcess;
  private loan: EventEmitter | undefined;

  constructor(worker: ChildProcess) {
    this.process = worker;
    for (const event of ['message', 'exit']) worker.on(event, (value: unknown) => this.loan?.emit(event, value));
    worker.on('error', () => this.kill());
    for (const stream of [worker.stdout, worker.stderr]) stream?.resume();
  }

  lend(): ChildProcess {
    const [loan, answered] = [new EventEmitter(), this.loan ? ['start', 'stop'] : ['stop']];
    const emit = (event: string, value?: unknown): void => void setImmediate(() => loan.emit(event, value));
    this.loan = loan;
    if (!this.process.connected) emit('exit');
    return Object.assign(loan, {
      send: (message: { type?: keyof typeof ANSWERS }) => {
        const { type } = message;
        if (type && answered.includes(type)) emit('message', { __vitest_worker_response__: true, type: ANSWERS[type] });
        else this.process.send(message, () => {});
      },
      kill: () => emit('exit'),
    }) as unknown as ChildProcess;
  }

  kill(): void {
    this.process.kill('SIGKILL');
  }
}
