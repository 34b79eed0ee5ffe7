import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { type Exit, OUTPUT_LIMIT, type Running, start } from '../../system/process.ts';
import { clip } from '../../system/text.ts';
import { checkExit, type Job, requireNotKilled } from '../launch.ts';

export interface Ended {
  readonly code: number | undefined;
  /** All that it printed, uncut. */
  readonly log: string;
}

const LOG_LIMIT = 64_000_000;

/** A Maven process. With `WarmMaven.java` among its extensions, it takes more jobs after its first build. */
export class MavenProcess {
  private readonly marker = randomUUID();
  private readonly input = new PassThrough();
  private readonly running: Running;
  private onOutput: (text: string) => void = () => {};
  /** Its last job has ended, and left nothing behind that another would notice. */
  isReady = false;

  constructor(command: readonly string[], env: Record<string, string>, { project, workspace }: Job) {
    this.running = start(command, {
      sandbox: workspace.sandbox,
      cwd: path.join(workspace.root, project.dir),
      env: { ...env, MAVEN_OPTS: `${env['MAVEN_OPTS']} -Dtdd.marker=${this.marker}` },
      input: this.input,
      onOutput: (text) => this.onOutput(text),
    });
    void this.running.exit.then(() => (this.isReady = false));
  }

  ask(words: readonly string[], job: Job): Promise<Ended> {
    this.input.write(`${words.join('\t')}\n`);
    return this.answer(job);
  }

  /** Waits for the job that is under way. Throws where Maven is missing, is killed or passes the time limit. */
  async answer(job: Job): Promise<Ended> {
    const ending = new RegExp(`\\n${this.marker} (\\d+) (ready|spent)\\n`);
    let [log, tail] = ['', ''];
    let timer: NodeJS.Timeout | undefined;
    this.isReady = false;
    const outcome = await new Promise<Pick<Exit, 'code' | 'missing'> | 'late'>((resolve) => {
      this.onOutput = (text) => {
        if (log.length < LOG_LIMIT) log += text;
        tail = tail.slice(-100) + text;
        const [, code, state] = ending.exec(tail) ?? [];
        if (code === undefined) return;
        this.isReady = state === 'ready';
        resolve({ code: Number(code), missing: false });
      };
      timer = setTimeout(resolve, job.limit.secondsLeft() * 1000, 'late');
      void this.running.exit.then(resolve);
    });
    clearTimeout(timer);
    this.onOutput = () => {};
    log = stripVTControlCharacters(log.replace(ending, ''));
    if (!this.isReady) await this.close();

    const timedOut = outcome === 'late';
    const { code, missing } = timedOut ? { code: undefined, missing: false } : outcome;
    requireNotKilled(checkExit({ code, missing, timedOut, output: clip(log, OUTPUT_LIMIT) }, job), job);
    return { code, log };
  }

  async close(): Promise<void> {
    this.isReady = false;
    this.running.kill();
    await this.running.exit;
  }
}
