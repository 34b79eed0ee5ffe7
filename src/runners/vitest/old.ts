import fs from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../system/collections.ts';
import { entryFile } from '../../system/package.ts';
import { coldSession } from '../cold/session.ts';
import { runnerCrashed } from '../failures.ts';
import { ownTestFiles } from '../javascript/detect/layout.ts';
import { projectEnv } from '../javascript/environment.ts';
import { toFailure } from '../javascript/failure.ts';
import { nodeProgram } from '../javascript/node.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import { cleanMessage } from '../messages.ts';
import type { Failure, Session, Workspace } from '../types.ts';
import type { FileTask } from './host/api.ts';
import { fileResult } from './host/results.ts';
import { oldVitest } from './launch.ts';
import { refuseUninstalled } from './uninstalled.ts';

// Vitest before 1.6 lacks what the warm host needs, and long histories begin with it. Its own command runs instead.

const DROPPED = /^--(watch|ui|update|coverage|reporter|outputFile|changed|shard|bail)\b|^-[uw]$/;
const TAKES_VALUE = /^--(reporter|outputFile|shard|bail)$/;

export function oldSession(project: JavaScriptProject, workspace: Workspace, vitest: string): Session {
  const { dir, settings } = project;
  const { root } = workspace;
  const args = settings.args.filter(
    (word, at) => !DROPPED.test(word) && !TAKES_VALUE.test(settings.args[at - 1] ?? ''),
  );
  const describe = (error: unknown): Failure => toFailure(error, root, dir);

  const session = coldSession(project, workspace, {
    install: 'Install Node, and put it on PATH.',
    list: async () => ({ files: ownTestFiles(workspace.tree, dir) }),
    async attempt({ launch, folder }) {
      // It looks for Vite from the project, where pnpm's launcher would have put its own folder on NODE_PATH.
      const NODE_PATH = path.dirname(fs.realpathSync(vitest));
      const env = {
        NODE_PATH,
        ...projectEnv(project, workspace),
        NO_COLOR: '1',
        TDD_REPORT: path.join(folder, 'report.json'),
      };
      const start = [nodeProgram(env), ...settings.nodeArgs, path.join(vitest, 'vitest.mjs'), 'run', ...args];
      const { output } = await launch([...start, '--no-coverage', `--reporter=${entryFile('vitest-old.mjs')}`], env);
      if (!fs.existsSync(env.TDD_REPORT)) throw runnerCrashed(project, cleanMessage(output, root));
      const { tasks, unhandled } = JSON.parse(fs.readFileSync(env.TDD_REPORT, 'utf8')) as Report;
      const byFile = groupBy(tasks, ({ filepath }) => path.relative(root, filepath));
      const files = [...byFile].map(([file, own]) => fileResult(file, own, describe));
      // An error outside any test fails Vitest's run, but names no file.
      const [stray] = unhandled.map(describe);
      return { files: files.map((file) => (stray ? { failure: stray, ...file } : file)) };
    },
  });
  return {
    ...session,
    update: async () => oldVitest(project, workspace) === vitest,
    async run(request) {
      const results = await session.run(request);
      await refuseUninstalled(results, workspace);
      return results;
    },
  };
}

interface Report {
  readonly tasks: readonly FileTask[];
  readonly unhandled: readonly unknown[];
}
