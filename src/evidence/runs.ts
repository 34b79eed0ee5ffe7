import type { Tree } from '../git/tree.ts';
import type { Executed } from '../replay/commands.ts';
import type { Replay } from '../replay/replay.ts';
import { runnerNamed } from '../runners/index.ts';
import type { Project } from '../runners/types.ts';
import { groupBy, unique } from '../system/collections.ts';
import { lineOf } from '../system/process.ts';
import { shellLine } from '../system/text.ts';

export interface CommandRun extends Executed {
  /** As a person would type it at the root of the repository. */
  readonly line: string;
}

/** Runs each project's own command on these test files of a tree, or on all of them. */
export async function runTests(replay: Replay, tree: Tree, files?: readonly string[]): Promise<CommandRun[]> {
  const { units } = await replay.outcomes(tree, { files });
  const wanted = units.filter((unit) => !files || unit.files.some(({ file }) => files.includes(file)));
  const runs: CommandRun[] = [];
  for (const group of groupBy(wanted, ({ project }) => JSON.stringify(project)).values()) {
    const project = group[0]?.project as Project;
    const command = runnerNamed(project.runner).command(project, files && unique(group.map(({ unit }) => unit)));
    const line = project.dir === '.' ? lineOf(command) : `cd ${shellLine([project.dir])} && ${lineOf(command)}`;
    const hang = group.flatMap((unit) => unit.files).find(({ failure }) => failure?.neverEnded)?.failure;
    const executed = hang ? stopped(hang.message) : await replay.execute(tree, command, project);
    runs.push({ ...executed, line });
  }
  return runs;
}

/** A command that is known never to end is not run. */
function stopped(output: string): Executed {
  return { code: undefined, output, timedOut: true, missing: false };
}
