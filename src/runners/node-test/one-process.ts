import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { entryFile } from '../../system/package.ts';
import { coldSession } from '../cold/session.ts';
import { runnerCrashed } from '../failures.ts';
import { projectEnv } from '../javascript/environment.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import { cleanMessage } from '../messages.ts';
import type { FileResult, UnitResult } from '../result-types.ts';
import type { RunRequest } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import type { NodeArguments } from './arguments.ts';
import { sourceOf } from './built.ts';
import type { ProcessRecord } from './records.ts';
import { fileResult } from './results.ts';

/** Runs all the files as `--test-isolation=none` does. */
export async function runInOneProcess(
  node: string,
  args: NodeArguments,
  project: JavaScriptProject,
  workspace: Workspace,
  request: RunRequest,
): Promise<UnitResult[]> {
  const { root, tree } = workspace;
  const paths = request.units.map((unit) => path.join(root, unit));
  const session = coldSession(project, workspace, {
    install: 'Install Node, and put it on PATH.',
    list: async () => ({ files: request.units }),
    async attempt({ launch, folder }) {
      const report = path.join(folder, 'report.json');
      const flags = [
        ...args.flags,
        ...(args.oneProcess ?? []),
        ...(args.globalSetup === undefined ? [] : [`--test-global-setup=${args.globalSetup}`]),
        `--test-reporter=${entryFile('node-test-reporter.mjs')}`,
        `--test-reporter-destination=${report}`,
      ];
      const { output } = await launch([node, '--test', ...flags, ...paths], {
        ...projectEnv(project, workspace),
        ...args.env,
      });
      const text = existsSync(report) ? readFileSync(report, 'utf8') : '';
      if (text === '') throw runnerCrashed(project, cleanMessage(output, root));
      const byFile = JSON.parse(text) as Record<string, ProcessRecord[]>;
      const resultOf = (unit: string): FileResult => {
        const records: ProcessRecord[] = [...(byFile[path.join(root, unit)] ?? []), { type: 'finished' }];
        return fileResult(sourceOf(unit, tree), { records, code: 0, stderr: '' }, root, project.dir);
      };
      return { files: request.units.map(resultOf) };
    },
  });
  const [all] = await session.run({ ...request, units: ['.'] });
  return all ? request.units.map((unit, at) => ({ ...all, unit, files: all.files.slice(at, at + 1) })) : [];
}
