import { randomUUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import { type Command, type Running, start, type StartOptions, type TimedExit, wordsOf } from './process.ts';
import { shellLine } from './text.ts';

/**
 * Runs one command after another in the same sandbox. A daemon that one of them starts is there for the next, and ends
 * with `close`. With `run`, it would end together with its command.
 */
export class Shell {
  private readonly options: Pick<StartOptions, 'sandbox' | 'cwd' | 'env'>;
  private open: { running: Running; input: PassThrough } | undefined;
  private onOutput: (text: string) => void = () => {};

  constructor(options: Shell['options']) {
    this.options = options;
  }

  /** Calls never overlap. A timeout ends the daemons too, and the next call starts afresh. */
  async run(command: Command, { cwd, timeoutSeconds }: { cwd: string; timeoutSeconds: number }): Promise<TimedExit> {
    const { running, input } = (this.open ??= this.start());
    const marker = randomUUID();
    const ending = new RegExp(`${marker} (\\d+)\\n`);
    let timer: NodeJS.Timeout | undefined;
    const outcome = await new Promise<number | 'late' | 'died'>((resolve) => {
      let tail = '';
      this.onOutput = (text) => {
        tail = tail.slice(-100) + text;
        const [, code] = ending.exec(tail) ?? [];
        if (code !== undefined) resolve(Number(code));
      };
      timer = setTimeout(resolve, timeoutSeconds * 1000, 'late');
      void running.exit.then(() => resolve('died'));
      input.write(
        `(cd ${shellLine([cwd])} && exec ${shellLine(wordsOf(command))}) </dev/null 2>&1; echo "${marker} $?"\n`,
      );
    });
    clearTimeout(timer);
    if (typeof outcome === 'number') {
      const output = running.takeOutput().replace(ending, '');
      return { code: outcome, missing: outcome === 127, timedOut: false, output };
    }
    await this.close();
    return { code: undefined, missing: false, timedOut: outcome === 'late', output: (await running.exit).output };
  }

  async close(): Promise<void> {
    const running = this.open?.running;
    this.open = undefined;
    running?.kill();
    await running?.exit;
  }

  private start(): NonNullable<Shell['open']> {
    const input = new PassThrough();
    return { input, running: start(['/bin/sh'], { ...this.options, input, onOutput: (text) => this.onOutput(text) }) };
  }
}
