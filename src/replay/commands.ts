import path from 'node:path';
import { commandEnv } from '../runners/commands.ts';
import type { Workspace } from '../runners/types.ts';
import { type Command, type Exit, run } from '../system/process.ts';
import { shellLine } from '../system/text.ts';

// Commands other than a runner's session, such as the policy's `prepare` and `checks`.

export type Executed = Exit & { timedOut: boolean };

/** Runs a command in a checkout's folder `dir`, with the tests' environment or its `own`. No scratch path is left in its output. */
export async function runCommand(
  command: Command,
  dir: string,
  workspace: Workspace,
  own?: Record<string, string>,
): Promise<Executed> {
  const { root, userRoot, sandbox, timeouts } = workspace;
  const env = { ...(own ?? (await commandEnv(dir, describeCommand(command), workspace))), NO_COLOR: '1' };
  const result = await run(command, { sandbox, cwd: path.join(root, dir), env, timeoutSeconds: timeouts.run });
  const output = result.output
    .replaceAll(`${root}/`, '')
    .replaceAll(root, '.')
    .replaceAll(path.dirname(root), '…')
    .replaceAll(workspace.env['TMPDIR'] ?? root, '…/tmp')
    .replaceAll(`${userRoot}/`, '');
  return { ...result, output };
}

export function describeCommand(command: Command): string {
  return `\`${typeof command === 'string' ? command : shellLine(command)}\``;
}
