import path from 'node:path';
import { expandedArguments } from '../arguments.ts';
import { ownTestFiles } from '../detect/layout.ts';
import { projectEnv } from '../environment.ts';
import { findProgram, nodeProgram } from '../node.ts';
import type { JavaScriptProject } from '../types.ts';
import type { Session } from '../../session-types.ts';
import type { Workspace } from '../../types.ts';
import { commandSession } from '../../command/session.ts';
import type { TapRunnerSpec } from './define.ts';

export function tapSession(spec: TapRunnerSpec, project: JavaScriptProject, workspace: Workspace): Session {
  const { name, dropped } = spec;
  return commandSession(project, workspace, async () => {
    const { major, script } = findProgram(name, project, workspace.root);
    const given = (await expandedArguments(project, workspace)).filter((word) => !dropped?.test(word));
    const tests = ownTestFiles(workspace.tree, project.dir).map((file) => path.posix.relative(project.dir, file));
    const args = spec.argumentsFor(given, { major, tests });
    const env = projectEnv(project, workspace);
    return {
      command: [nodeProgram(env), ...project.settings.nodeArgs, script, ...args],
      env,
      report: { format: 'tap' },
    };
  });
}
