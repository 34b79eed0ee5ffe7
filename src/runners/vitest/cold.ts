import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { unique } from '../../system/collections.ts';
import { entryFile } from '../../system/package.ts';
import { runnerCrashed } from '../failures.ts';
import { reportedSession } from '../javascript/reported-session.ts';
import { ownTestFiles } from '../javascript/detect/layout.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import { cleanMessage } from '../messages.ts';
import type { Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { refuseUninstalled } from './uninstalled.ts';

const DROPPED = /^--(watch|ui|update|coverage|reporter|outputFile|changed|shard|bail)\b|^-[uw]$/;
const TAKES_VALUE = /^--(reporter|outputFile|shard|bail)$/;

/** Vitest's own command, for a version that is older or newer than those that are kept warm. */
export function coldSession(project: JavaScriptProject, workspace: Workspace, isNewer: boolean): Session {
  const { root, temp } = workspace;
  const given = project.settings.args;
  const args = given.filter((word, at) => !DROPPED.test(word) && !TAKES_VALUE.test(given[at - 1] ?? ''));
  const session = reportedSession(project, workspace, {
    program: 'vitest',
    args: () => ['run', ...args, '--no-coverage', '--allowOnly', `--reporter=${entryFile('vitest-reporter.mjs')}`],
    async list(call) {
      // Old versions have no `list`.
      if (!isNewer) return ownTestFiles(workspace.tree, project.dir);
      const json = path.join(mkdtempSync(path.join(temp, 'list-')), 'files.json');
      const { output } = await call(['list', ...args, '--filesOnly', `--json=${json}`]);
      if (!existsSync(json)) throw runnerCrashed(project, cleanMessage(output, root));
      const listed = JSON.parse(readFileSync(json, 'utf8')) as { file: string }[];
      return unique(listed.map(({ file }) => path.relative(root, file)));
    },
  });
  return {
    ...session,
    async run(request) {
      const results = await session.run(request);
      await refuseUninstalled(results, workspace);
      return results;
    },
  };
}
