import path from 'node:path';
import { unique } from '../../system/collections.ts';
import { entryFile } from '../../system/package.ts';
import { reportedSession } from '../javascript/reported-session.ts';
import { runnerCrashed } from '../failures.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import { cleanMessage } from '../messages.ts';
import type { UnitResult } from '../result-types.ts';
import type { RunRequest, Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { LAUNCHERS } from './launchers.ts';

const DROPPED =
  /^--(watch\w*|update-?[sS]napshot|coverage|collectCoverage|reporters|onlyChanged|changedSince|shard|bail)\b|^-[uob]$/;
const TAKES_VALUE = /^--(reporters|changedSince|shard)$/;
const OWN = ['--ci', '--coverage=false', '--bail=0', '--watchAll=false', '--watchman=false'];

/** Jest's own command, or that of a launcher such as `react-scripts test`. Jest keeps files apart, so each is a unit. */
export function coldSession(project: JavaScriptProject, workspace: Workspace): Session {
  const { root } = workspace;
  const { args: given, launcher = 'jest' } = project.settings;
  const subcommand = launcher.split(' ').slice(1);
  const kept = given.filter((word, at) => !DROPPED.test(word) && !TAKES_VALUE.test(given[at - 1] ?? ''));
  const reporting = ['--forceExit', `--reporters=${entryFile('jest-reporter.cjs')}`];
  const chosen = ({ units, whole }: RunRequest): string[] =>
    whole ? [] : ['--runTestsByPath', ...units.map((unit) => path.join(root, unit))];

  const session = reportedSession(project, workspace, {
    program: LAUNCHERS[launcher] ?? 'jest',
    // The paths come first, since an option that takes a list would take them too.
    args: (request) => [...subcommand, ...chosen(request), ...kept, ...OWN, ...reporting],
    async list(call) {
      const { code, output } = await call([...subcommand, ...kept, ...OWN, '--listTests']);
      if (code !== 0) throw runnerCrashed(project, cleanMessage(output, root));
      const files = output.split('\n').filter((line) => line.startsWith(root));
      return unique(files.map((file) => path.relative(root, file)));
    },
  });
  return {
    ...session,
    async list() {
      const listing = await session.list();
      const files = listing.units.flatMap((unit) => unit.files);
      // Its config is not read, and may say that files run one at a time.
      return { ...listing, units: files.map((id) => ({ id, files: [id] })), takesTurns: true };
    },
    run: async (request) => byFile(await session.run(request), request.units),
  };
}

function byFile(results: readonly UnitResult[], units: readonly string[]): UnitResult[] {
  return results.flatMap((result) =>
    result.files
      .filter(({ file }) => units.includes(file))
      .map((own) => ({ ...result, unit: own.file, files: [own], milliseconds: result.milliseconds / units.length })),
  );
}
