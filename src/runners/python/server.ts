import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { writeInside } from '../../sandbox/files.ts';
import { type Running, start } from '../../system/process.ts';
import { runnerCrashed, RunTimeout } from '../failures.ts';
import type { Workspace } from '../types.ts';
import type { Launch } from './launch.ts';
import { writeStandIns } from './place.ts';
import type { Event, PythonProject, Visit } from './types.ts';

const HOST = import.meta.glob<string>(['./host/*.py', '!**/survey.py'], {
  eager: true,
  query: '?raw',
  import: 'default',
});
const FILES = {
  'main.py': 'from tdd_host.server import main\n\nif __name__ == "__main__":\n    main()\n',
  'tdd_host/__init__.py': '',
  ...Object.fromEntries(Object.entries(HOST).map(([file, text]) => [`tdd_host/${path.basename(file)}`, text])),
};

export interface Request {
  readonly args: readonly string[];
  /** The absolute paths of the files to run. Null lists the files instead. */
  readonly files: readonly string[] | null;
  /** pytest starts once, and forks for each file. Otherwise the files share one process. */
  readonly fork: boolean;
  /** The runner finds the files itself, as it does for the project's own command. */
  readonly whole: boolean;
  readonly cover: readonly string[];
  readonly bail: boolean;
}

/** The major versions of pytest whose private members the host is tested with. They are the same from 7.0 to 9.2. */
const TESTED_MAJORS = [7, 8, 9];

/** Whether pytest may be kept loaded and forked. Any other is started afresh for each file, by its public hooks. */
export function canFork({ runner }: PythonProject, { pytestVersion = '' }: Launch): boolean {
  return runner === 'pytest' && TESTED_MAJORS.includes(Number.parseInt(pytestVersion));
}

/** The process of host/server.py. */
export class Server {
  private readonly project: PythonProject;
  private readonly events: string;
  /** What every request says. */
  private readonly always: object;
  private readonly requests = new PassThrough();
  private readonly running: Running;
  private answer: (code: number | 'ended') => void = () => {};

  constructor(project: PythonProject, launch: Launch, workspace: Workspace) {
    const { temp, env, paths } = writeStandIns(launch, workspace, FILES);
    const token = randomUUID();
    const { root, userRoot, buildCache } = workspace;
    const { names, copies, python } = launch;
    const settings = {
      root,
      userRoot,
      temp,
      token,
      paths,
      names,
      copies,
      bytecode: path.join(buildCache, 'bytecode'),
      warm: canFork(project, launch),
    };
    const ended = new RegExp(`^${token} (-?\\d+)\\n`, 'm');
    let tail = '';
    this.project = project;
    this.events = path.join(temp, 'events.jsonl');
    this.always = { framework: project.runner, knowsPytest: settings.warm, events: this.events };
    this.running = start([python, path.join(temp, 'main.py'), JSON.stringify(settings)], {
      sandbox: workspace.sandbox.with({ read: launch.folders }),
      cwd: path.join(root, project.dir),
      env,
      input: this.requests,
      onOutput: (text, stream) => {
        if (stream !== 'stdout') return;
        const [, code] = ended.exec((tail += text)) ?? [];
        tail = code === undefined ? tail.slice(-100) : '';
        if (code !== undefined) this.answer(Number(code));
      },
    });
    void this.running.exit.then(() => {
      this.requests.end();
      this.answer('ended');
    });
  }

  /** Starts the runner once, in a fork. `limit` is the time allowed in all, of which `secondsLeft` remain. */
  async visit(request: Request, limit: number, secondsLeft = limit): Promise<Visit> {
    writeInside(this.events, '');
    let timer: NodeJS.Timeout | undefined;
    const code = await new Promise<number | 'ended' | 'late'>((resolve) => {
      if (this.requests.writableEnded) return resolve('ended');
      this.answer = resolve;
      timer = setTimeout(resolve, secondsLeft * 1000, 'late');
      this.requests.write(`${JSON.stringify({ ...request, ...this.always })}\n`);
    });
    clearTimeout(timer);
    const output = this.running.takeOutput().replace(/^[\da-f-]{36} -?\d+$/m, '');
    if (code === 'late') throw new RunTimeout(this.project, limit, output);
    if (code === 'ended') throw runnerCrashed(this.project, output + (await this.running.exit).output);
    const lines = fs.readFileSync(this.events, 'utf8').split('\n').slice(0, -1);
    return { code, output, events: lines.map((line) => JSON.parse(line) as Event) };
  }

  /** At the end of its input the server kills any run, which has a process group of its own, and exits. */
  async close(): Promise<void> {
    this.requests.end();
    const timer = setTimeout(this.running.kill, 2000);
    await this.running.exit;
    clearTimeout(timer);
  }
}
