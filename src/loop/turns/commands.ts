import type { Tree } from '../../git/tree.ts';
import { packageScripts } from '../../runners/commands.ts';
import { runnerNamed } from '../../runners/index.ts';
import type { Project, Workspace } from '../../runners/types.ts';
import { unique } from '../../system/collections.ts';
import { TddError } from '../../system/errors.ts';
import { type Command, lineOf } from '../../system/process.ts';
import type { Repo, Run } from '../run.ts';

/** A command that an agent is told it may run. */
export interface AllowedCommand {
  readonly command: Command;
  /** It runs in this project's folder, or else at the root. */
  readonly project?: Project;
  /** It is the command of the project's runner, which knows how to run it in a checkout. */
  readonly isRunner?: boolean;
}

const TYPE_CHECK_SCRIPT = /^((check|lint|test)[:-]?)?(type-?check|types|tsc)$/;
/** By runner: a command that compiles the tests, and does not run them. */
const COMPILE_TESTS: Record<string, Command> = {
  go: ['go', 'vet', './...'],
  cargo: ['cargo', 'check', '--tests'],
};

/** For a role that sees the real code: the tests, the type check, and the policy's own commands. */
export async function commandsOnRealCode(run: Run, repo: Repo, tree: Tree): Promise<AllowedCommand[]> {
  const tests: AllowedCommand[] = [];
  for (const project of await repo.judge.replay.projects(tree)) {
    tests.push(...(await scriptsOf(tree, project, /^test$/)));
    tests.push({ command: runnerNamed(project.runner).command(project), project, isRunner: true });
  }
  return [...tests, ...(await checksOf(repo, tree)), ...allowedBy(run)];
}

/** No test can pass on hidden bodies. The tester gets those checks that do pass on its checkout. */
export async function commandsOnStrippedCode(run: Run, repo: Repo, stripped: Tree): Promise<AllowedCommand[]> {
  const working: AllowedCommand[] = [];
  try {
    for (const check of await checksOf(repo, stripped)) {
      const { code } = await repo.judge.replay.execute(stripped, check.command, check.project);
      if (code === 0) working.push(check);
    }
  } catch (error) {
    // The project's own build may fail on hidden bodies, and then so would each command.
    if (!(error instanceof TddError)) throw error;
  }
  return [...working, ...allowedBy(run)];
}

export interface PlacedCommands {
  readonly lines: string[];
  /** The lines for the prompt, each with its folder. */
  readonly described: string[];
  /** What the agent's environment needs for them to work. */
  readonly env: Record<string, string>;
}

/** The commands as they must be run in one checkout: with its own virtual environment, for example. */
export async function placeCommands(
  allowed: readonly AllowedCommand[],
  workspace: Workspace | undefined,
): Promise<PlacedCommands> {
  const result: PlacedCommands = { lines: [], described: [], env: {} };
  for (const { command: given, project, isRunner } of allowed) {
    const canPlace = isRunner && project && workspace;
    const placed = canPlace ? await runnerNamed(project.runner).place?.(project, given, workspace) : undefined;
    const line = lineOf(placed?.command ?? given);
    result.lines.push(line);
    result.described.push(project && project.dir !== '.' ? `\`${line}\`, in ${project.dir}` : `\`${line}\``);
    // The rest is the environment of replayed tests, with a home in which the agent is not signed in.
    const added = Object.entries(placed?.env ?? {}).filter(([name, value]) => workspace?.env[name] !== value);
    Object.assign(result.env, Object.fromEntries(added));
  }
  return { ...result, lines: unique(result.lines), described: unique(result.described) };
}

async function checksOf({ judge }: Repo, tree: Tree): Promise<AllowedCommand[]> {
  const allowed: AllowedCommand[] = judge.policy.checks.map((command) => ({ command }));
  for (const project of await judge.replay.projects(tree)) {
    const command = COMPILE_TESTS[project.runner];
    if (command) allowed.push({ command, project });
    allowed.push(...(await scriptsOf(tree, project, TYPE_CHECK_SCRIPT)));
  }
  return allowed;
}

async function scriptsOf(tree: Tree, project: Project, wanted: RegExp): Promise<AllowedCommand[]> {
  const commands = await packageScripts(tree, project.dir, wanted);
  return commands.map((command) => ({ command, project }));
}

function allowedBy({ policy }: Run): AllowedCommand[] {
  return policy.agent.allow.map((command) => ({ command }));
}
