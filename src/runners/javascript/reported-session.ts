import fs from 'node:fs';
import path from 'node:path';
import { runnerCrashed } from '../failures.ts';
import { installedVersion } from './dependencies/installed.ts';
import { projectEnv } from './environment.ts';
import { findProgram, nodeProgram } from './node.ts';
import type { JavaScriptProject } from './types.ts';
import { cleanMessage } from '../messages.ts';
import type { FileResult } from '../result-types.ts';
import type { RunRequest, Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { coldSession, type Ended, type Launch } from '../cold/session.ts';

/**
 * A runner's own command, with a reporter that writes a `FileResult[]` to TDD_REPORT, for the project TDD_DIR in
 * TDD_ROOT. It uses nothing private, so it serves the versions that a warm host was not tested on.
 */
export interface ReportedRunner {
  /** The package whose program is started. */
  readonly program: string;
  args(request: RunRequest): string[];
  list(call: (args: readonly string[]) => Promise<Ended>): Promise<string[]>;
}

export function reportedSession(project: JavaScriptProject, workspace: Workspace, runner: ReportedRunner): Session {
  const { root } = workspace;
  const version = installedVersion(root, project.dir, runner.program);
  const call = (launch: Launch, args: readonly string[], report?: string): Promise<Ended> => {
    const { folder, script } = findProgram(runner.program, project, root);
    // It looks for its peers from the project, and pnpm's launcher would have put their folder on NODE_PATH.
    const modules = folder.slice(0, -runner.program.length - 1);
    const env = { NODE_PATH: modules, ...projectEnv(project, workspace), NO_COLOR: '1' };
    const command = [nodeProgram(env), ...project.settings.nodeArgs, script, ...args];
    return launch(command, { ...env, TDD_REPORT: report, TDD_ROOT: root, TDD_DIR: project.dir });
  };

  const session = coldSession(project, workspace, {
    install: 'Install Node, and put it on PATH.',
    list: async (launch) => ({ files: await runner.list((args) => call(launch, args)) }),
    async attempt({ launch, folder, request }) {
      const report = path.join(folder, 'report.json');
      const { output } = await call(launch, runner.args(request), report);
      if (!fs.existsSync(report)) throw runnerCrashed(project, cleanMessage(output, root));
      return { files: JSON.parse(fs.readFileSync(report, 'utf8')) as FileResult[] };
    },
  });
  return { ...session, update: async () => installedVersion(root, project.dir, runner.program) === version };
}
