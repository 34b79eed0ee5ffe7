import type { ChildProcess } from 'node:child_process';
import { Readable } from 'node:stream';
import { execa } from 'execa';
import { atExit, signalGroup } from './cleanup.ts';
import { reapAtDeath } from './reaper.ts';
import { clip, shellLine } from './text.ts';

/** Characters of a program's output that are kept: half from its start and half from its end. */
export const OUTPUT_LIMIT = 200_000;

/** Arguments, or one line for the shell. */
export type Command = string | readonly string[];

export interface Invocation {
  /** The program and its arguments. */
  readonly command: readonly string[];
  readonly cwd: string;
  readonly env: Record<string, string | undefined>;
}

/** What it takes to run a program confined. `src/sandbox` makes these. */
export interface Confinement {
  wrap(invocation: Invocation): Invocation;
  /** How the program ended, given how the sandbox around it did. */
  readExit(exit: Exit): Exit;
  /** Sends SIGTERM to all that runs in a process that was started so. */
  askToStop(pid: number): void;
}

/** Only for a program that no branch can choose or configure, such as `ps`, or `go version` in the user's checkout. */
export const UNCONFINED: Confinement = {
  wrap: (invocation) => invocation,
  readExit: (exit) => exit,
  askToStop: (pid) => signalGroup(pid, 'SIGTERM'),
};

export interface StartOptions {
  /** `workspace.sandbox` for whatever a branch can make us run. */
  sandbox: Confinement;
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: Record<string, string | undefined>;
  input?: string | Readable;
  /** Opens a message channel, which carries structured clones. */
  ipc?: boolean;
  /** Sees all output, before any is cut. */
  onOutput?: (text: string, stream: 'stdout' | 'stderr') => void;
}

export interface Exit {
  /** Undefined where the program was killed or did not start. */
  code: number | undefined;
  /** The program does not exist or cannot be run. */
  missing: boolean;
  /** Both streams, in order, within `OUTPUT_LIMIT`. */
  output: string;
}

export interface TimedExit extends Exit {
  /** It was killed for passing its time limit. */
  timedOut: boolean;
}

export const NOT_STARTED: Exit = { code: undefined, missing: true, output: '' };

export interface Running {
  readonly child: ChildProcess;
  /** Settles once the program has ended and its descendants are killed. It never rejects. */
  readonly exit: Promise<Exit>;
  /** The output since the last call. */
  takeOutput(): string;
  /** Sends SIGTERM, so that it can close its files. */
  askToStop(): void;
  kill(): void;
}

/** Starts a program in a process group of its own, which ends with it or with this process. */
export function start(command: Command, options: StartOptions): Running {
  const { sandbox } = options;
  const wrapped = sandbox.wrap({ command: wordsOf(command), cwd: options.cwd, env: options.env });
  const [program = '', ...args] = wrapped.command;
  const child = execa(program, args, {
    cwd: wrapped.cwd,
    env: wrapped.env,
    extendEnv: false,
    stdin: options.input === undefined ? 'ignore' : 'pipe',
    ipc: options.ipc ?? false,
    buffer: false,
    reject: false,
    detached: true,
  });
  // A program need not read its input.
  if (child.stdin) Readable.from(options.input ?? '').pipe(child.stdin.on('error', () => {}));

  let output = '';
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.setEncoding('utf8').on('data', (text: string) => {
      options.onOutput?.(text, stream);
      output += text;
      if (output.length > 4 * OUTPUT_LIMIT) output = clip(output, OUTPUT_LIMIT);
    });
  }
  const takeOutput = (): string => {
    const taken = clip(output, OUTPUT_LIMIT);
    output = '';
    return taken;
  };

  const kill = (): void => signalGroup(child.pid, 'SIGKILL');
  const withdrawals = [atExit(kill), reapAtDeath(child.pid)];
  child.once('exit', () => {
    kill();
    // A descendant that left the group may hold the pipes open for ever.
    setTimeout(() => child.stdio.forEach((stream) => stream?.destroy()), 2000).unref();
  });
  const exit = child.then(({ exitCode: code }): Exit => {
    for (const withdraw of withdrawals) withdraw();
    if (child.pid === undefined) return NOT_STARTED;
    return sandbox.readExit({ code, missing: code === 127, output: takeOutput() });
  });
  const askToStop = (): void => {
    const isRunning = child.exitCode === null && child.signalCode === null;
    if (isRunning && child.pid !== undefined) sandbox.askToStop(child.pid);
  };
  return { child, exit, takeOutput, askToStop, kill };
}

export function wordsOf(command: Command): readonly string[] {
  return typeof command === 'string' ? ['/bin/sh', '-c', command] : command;
}

export function lineOf(command: Command): string {
  return typeof command === 'string' ? command : shellLine(command);
}

/** Runs a program to its end, or to the timeout. */
export async function run(command: Command, options: StartOptions & { timeoutSeconds: number }): Promise<TimedExit> {
  const running = start(command, options);
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    running.kill();
  }, options.timeoutSeconds * 1000);
  const exit = await running.exit;
  clearTimeout(timer);
  return { ...exit, timedOut };
}
