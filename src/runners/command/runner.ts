import path from 'node:path';
import type { ProjectSettings } from '../../config/schema.ts';
import { TddError } from '../../system/errors.ts';
import { isWithin, joinFolder } from '../../system/folders.ts';
import { lineOf } from '../../system/process.ts';
import { commandEnv, commandPackages } from '../commands.ts';
import { defineRunner } from '../define.ts';
import type { CommandProject } from './types.ts';

/** Any command that writes JUnit XML or TAP. Nothing traces it, so it runs whole on every tree. */
export const runner = defineRunner<CommandProject>({
  name: 'command',
  detect: async () => [],
  configure,
  ...commandPackages,
  command: (project) => project.settings.command,

  async start(project, workspace) {
    const { commandSession } = await import('./session.ts');
    const { dir, settings } = project;
    const env = (): Promise<Record<string, string>> => commandEnv(dir, lineOf(settings.command), workspace);
    return commandSession(project, workspace, async () => ({ ...settings, env: await env() }));
  },
});

function configure({ dir, testRunner, testCommand, report }: ProjectSettings): CommandProject | undefined {
  if (testRunner !== 'command' && !report && (testRunner !== undefined || testCommand === undefined)) return undefined;
  if (testCommand === undefined) {
    throw new TddError(
      'The policy asks for a report from a command, and gives no `testCommand`.',
      'Add `testCommand` to .tdd.config.json: the command that runs the tests and writes JUnit XML or TAP.',
    );
  }
  // Old reports are deleted before each run, which must never happen outside the checkout.
  if (report?.path !== undefined && (path.isAbsolute(report.path) || !isWithin('.', joinFolder(dir, report.path)))) {
    throw new TddError(
      `The report path "${report.path}" is outside the repository.`,
      "Have the command write its report inside the repository, and give `report.path` from the project's folder.",
    );
  }
  return { runner: 'command', dir: joinFolder(dir), settings: { command: testCommand, report } };
}
