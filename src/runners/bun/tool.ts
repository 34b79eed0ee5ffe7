import fs from 'node:fs';
import path, { posix } from 'node:path';
import { groupBy } from '../../system/collections.ts';
import { endedEarly, failureAt, inTree } from '../cold/failure.ts';
import { coldSession } from '../cold/session.ts';
import { runnerCrashed } from '../failures.ts';
import { projectEnv } from '../javascript/environment.ts';
import { toFailure } from '../reports/thrown.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import { cleanMessage } from '../messages.ts';
import { parseJunit } from '../reports/junit.ts';
import type { ReportedCase, ReportedError } from '../reports/types.ts';
import type { Failure, FileResult } from '../result-types.ts';
import type { Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';

const TEST_FILE = /[._](test|spec)\.[cm]?[jt]sx?$/;
/** Bun's titles for an error outside any test, and for a hook. */
const NO_TEST = /^\((unhandled error|unnamed)\)$/;
const NO_FILES = /No tests found|0 test files matching|did not match any test files/;
const DROPPED = /^--(bail|watch|hot|update-snapshots|coverage|reporter)(\b|$)|^-u$/;
/** The word after one of these is its value. */
const DROPPED_WITH_VALUE = /^--(reporter(-outfile)?|coverage-(reporter|dir))$/;
const KINDS: Readonly<Record<string, Failure['kind']>> = {
  BuildMessage: 'syntax',
  AggregateError: 'syntax',
  ResolveMessage: 'missing',
  TimeoutError: 'timeout',
};

export function startSession(project: JavaScriptProject, workspace: Workspace): Session {
  const { dir, settings } = project;
  const isDropped = (word: string, at: number): boolean =>
    DROPPED.test(word) || DROPPED_WITH_VALUE.test(settings.args[at - 1] ?? '');
  const args = settings.args.filter((word, at) => !isDropped(word, at));
  return coldSession(project, workspace, {
    install: 'Install Bun, and put it on PATH.',

    async list() {
      const config = (await workspace.tree.text(posix.join(dir, 'bunfig.toml'))) ?? '';
      const preloads = [...config.matchAll(/^\s*preload\s*=\s*(\[[^\]]*\]|.*)/gm)].flatMap(([, value = '']) =>
        value.split(/["']/),
      );
      const flagged = args.flatMap((word, at) =>
        /^(--preload|-r)$/.test(args[at - 1] ?? '') ? word : (word.split('--preload=')[1] ?? []),
      );
      return {
        files: workspace.tree.paths(dir).filter((file) => TEST_FILE.test(file)),
        harness: [...preloads, ...flagged].flatMap((name) => inTree(name, project, workspace) ?? []),
      };
    },

    async attempt({ launch, folder }) {
      const file = path.join(folder, 'junit.xml');
      const command = ['bun', 'test', ...args, '--reporter=junit', `--reporter-outfile=${file}`];
      const { code, output } = await launch(command, { ...projectEnv(project, workspace), NO_COLOR: '1' });
      const report = fs.existsSync(file) ? parseJunit(fs.readFileSync(file, 'utf8')) : undefined;
      if (report) {
        const byFile = groupBy(report.cases, (one) => inTree(one.file, project, workspace) ?? dir);
        return { files: [...byFile].map(([name, cases]) => fileResult(name, cases, project, workspace)) };
      }
      if (NO_FILES.test(output) || /^Ran 0 tests across/m.test(output)) return { files: [] };
      // Bun prints the name of each file as it starts it.
      const last = [...output.matchAll(/^(.+):$/gm)]
        .flatMap(([, name]) => inTree(name, project, workspace) ?? [])
        .at(-1);
      if (last === undefined) throw runnerCrashed(project, cleanMessage(output, workspace.root));
      return { stopped: true, files: [{ file: last, tests: [], failure: endedEarly(code) }] };
    },
  });
}

function fileResult(
  file: string,
  cases: readonly ReportedCase[],
  project: JavaScriptProject,
  workspace: Workspace,
): FileResult {
  const failureOf = ({ type, message, text }: ReportedError): Failure => {
    const plain = toFailure({ name: type.endsWith('Error') ? type : '', message }, workspace.root);
    const isMissing = /^Export named .* not found|^Missing 'default' export/.test(message);
    // Bun reports a file that does not parse under a type of its own.
    const usualKind = plain.kind === 'syntax' ? 'exception' : plain.kind;
    const kind = KINDS[type] ?? (isMissing ? 'missing' : usualKind);
    return failureAt(kind, plain.message, text, project, workspace);
  };
  const outside = cases.filter(({ title, error }) => error && NO_TEST.test(title ?? '(unnamed)'));
  const tests = cases
    .filter((one) => !outside.includes(one))
    .map(({ suites, title = '', status, error }) => ({
      name: [...suites.slice(1), title],
      status,
      ...(error && { failure: failureOf(error) }),
    }));
  return { file, tests, ...(outside[0]?.error && { failure: failureOf(outside[0].error) }) };
}
