import path from 'node:path';
import { TddError } from '../system/errors.ts';
import { type Command, type Exit, type TimedExit, run, type StartOptions } from '../system/process.ts';
import { runnerCrashed, runnerMissing, RunTimeout } from './failures.ts';
import { cleanMessage } from './messages.ts';
import type { Project, Workspace } from './types.ts';

// The one place that turns the way a runner's program ended into an error.

interface Owner {
  readonly project: Project;
  readonly workspace: Workspace;
}

/** Whose program it is, and how long it has. */
export interface Job extends Owner {
  readonly limit: TimeLimit;
  /** The remedy where the program is missing. Without one, the caller deals with that. */
  readonly install?: string | undefined;
}

export interface LaunchOptions extends Job, Pick<StartOptions, 'env' | 'onOutput'> {
  /** From the root of the repository. By default, the project's folder. */
  readonly dir?: string | undefined;
}

/** Several programs may share one. */
export interface TimeLimit {
  readonly seconds: number;
  secondsLeft(): number;
}

/** How a shell reports a program that got SIGKILL. */
const KILLED = 128 + 9;
const STREAM_LIMIT = 64_000_000;

export function timeLimit(seconds: number): TimeLimit {
  const deadline = performance.now() + seconds * 1000;
  return { seconds, secondsLeft: () => (deadline - performance.now()) / 1000 };
}

/** Runs a program in the checkout. Throws where it is missing or passes the time limit. */
export async function launch(command: Command, options: LaunchOptions): Promise<Exit> {
  const { project, workspace, limit, env, onOutput, dir = project.dir } = options;
  const cwd = path.join(workspace.root, dir);
  const exit = await run(command, {
    sandbox: workspace.sandbox,
    cwd,
    env,
    onOutput,
    timeoutSeconds: limit.secondsLeft(),
  });
  return checkExit(exit, options);
}

/** As `launch`, and gives each stream whole. `output` has its middle cut out where it is long. */
export async function launchForStreams(
  command: Command,
  options: Omit<LaunchOptions, 'onOutput'>,
): Promise<Exit & { stdout: string; stderr: string }> {
  const streams = { stdout: '', stderr: '' };
  const onOutput: StartOptions['onOutput'] = (text, stream) => {
    if (streams[stream].length < STREAM_LIMIT) streams[stream] += text;
  };
  return { ...(await launch(command, { ...options, onOutput })), ...streams };
}

/** The checks of `launch`, for a program that was started in another way. */
export function checkExit(exit: TimedExit, { project, workspace, limit, install }: Job): Exit {
  if (exit.timedOut) throw new RunTimeout(project, limit.seconds, cleanMessage(exit.output, workspace.root));
  // A shell says 127 of a missing program, but a runner's exit code may also be its count of failures.
  const isAbsent = exit.missing && (exit.code === undefined || /: (command )?not found$/m.test(exit.output));
  if (isAbsent && install !== undefined) throw runnerMissing(project, install, exit.output || undefined);
  return exit;
}

/** Throws where something else ended the program, as the kernel does when memory runs out. That is no test's failure. */
export function requireNotKilled({ code, output }: Pick<Exit, 'code' | 'output'>, owner: Owner): void {
  if (code === undefined || code === KILLED) throw runnerKilled(owner, output);
}

export function runnerKilled({ project, workspace }: Owner, output: string): TddError {
  return runnerCrashed(project, `It was killed.\n${cleanMessage(output, workspace.root)}`);
}

/** Throws unless a step that runs no test has succeeded. `step` begins a sentence: "Downloading the modules". */
export function requireSuccess({ code, timedOut, output }: TimedExit, step: string, remedy: string): void {
  if (code !== 0) throw new TddError(`${step} ${timedOut ? 'timed out' : 'failed'}.`, remedy, output);
}
