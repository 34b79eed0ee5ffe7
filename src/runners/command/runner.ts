import path from 'node:path';
import type { ProjectSettings } from '../../config/schema.ts';
import { TddError } from '../../system/errors.ts';
import { isWithin, joinFolder } from '../../system/folders.ts';
import { shellLine } from '../../system/text.ts';
import { offerManager } from '../javascript/dependencies/build.ts';
import { fingerprint } from '../javascript/dependencies/fingerprint.ts';
import { scriptEnv } from '../javascript/environment.ts';
import { manifestOf } from '../javascript/harness.ts';
import { hasPackage } from '../javascript/packages.ts';
import type { Runner } from '../types.ts';
import type { CommandProject } from './types.ts';

/** Any command that writes JUnit XML or TAP. Nothing traces it, so it runs whole on every tree. */
export const runner: Runner = {
  name: 'command',
  detect: async () => [],
  configure: async (settings) => configure(settings),
  isHarness: () => false,
  manifest: manifestOf([]),
  reaches: () => true,
  fingerprint,
  command: (project) => (project as CommandProject).settings.command,

  async provide(project, workspace) {
    if (!hasPackage(workspace.tree, project.dir)) return;
    const { command } = (project as CommandProject).settings;
    const { provide } = await import('../javascript/dependencies/provide.ts');
    await provide(project, [], undefined, workspace);
    await offerManager(project.dir, typeof command === 'string' ? command : shellLine(command), workspace);
  },

  async start(project, workspace) {
    const { commandSession } = await import('./session.ts');
    const { dir, settings } = project as CommandProject;
    return commandSession(project, workspace, async () => ({ ...settings, env: scriptEnv(dir, 'test', workspace) }));
  },
};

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
