import path from 'node:path';
import { entryFile } from '../../system/package.ts';
import { reportedSession } from '../javascript/reported-session.ts';
import { runnerCrashed } from '../failures.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import { cleanMessage } from '../messages.ts';
import type { Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { LAUNCHERS } from './launchers.ts';

const DROPPED =
  /^--(watch\w*|update-?[sS]napshot|coverage|collectCoverage|reporters|onlyChanged|changedSince|shard|bail)\b|^-[uob]$/;
const TAKES_VALUE = /^--(reporters|changedSince|shard)$/;
const OWN = ['--ci', '--coverage=false', '--bail=0', '--watchAll=false', '--watchman=false'];

/** Jest's own command, or that of a launcher such as `react-scripts test`. */
export function coldSession(project: JavaScriptProject, workspace: Workspace): Session {
  const { args: given, launcher = 'jest' } = project.settings;
  const kept = given.filter((word, at) => !DROPPED.test(word) && !TAKES_VALUE.test(given[at - 1] ?? ''));
  const args = [...launcher.split(' ').slice(1), ...kept, ...OWN];
  return reportedSession(project, workspace, {
    program: LAUNCHERS[launcher] ?? 'jest',
    args: [...args, '--forceExit', `--reporters=${entryFile('jest-reporter.cjs')}`],
    async list(call) {
      const { code, output } = await call([...args, '--listTests']);
      if (code !== 0) throw runnerCrashed(project, cleanMessage(output, workspace.root));
      const files = output.split('\n').filter((line) => line.startsWith(workspace.root));
      return files.map((file) => path.relative(workspace.root, file));
    },
  });
}
