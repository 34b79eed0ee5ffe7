import path from 'node:path';
import { TddError } from '../../system/errors.ts';
import { type Exit, OUTPUT_LIMIT } from '../../system/process.ts';
import { runnerCrashed, WHOLE_TREE } from '../failures.ts';
import { launch, timeLimit } from '../launch.ts';
import { cleanMessage } from '../messages.ts';
import { failureOf } from '../reports/failure.ts';
import { parseJunit } from '../reports/junit.ts';
import { cutShort, fileResults } from '../reports/results.ts';
import { fileMentioned, type ReportContext } from '../reports/context.ts';
import { parseTap } from '../reports/tap.ts';
import { testFilesIn } from '../reports/test-files.ts';
import type { Report, ReportedCase, ReportedError } from '../reports/types.ts';
import type { FileResult, UnitResult } from '../result-types.ts';
import type { Session } from '../session-types.ts';
import type { Project, Workspace } from '../types.ts';
import { clearReports, readReports } from './report-files.ts';
import type { TestCommand } from './types.ts';

const PARSERS = { junit: parseJunit, tap: parseTap };
const FORMATS = { junit: 'JUnit XML', tap: 'TAP' };

export function commandSession(project: Project, workspace: Workspace, jobOf: () => Promise<TestCommand>): Session {
  return {
    update: async () => true,
    async list() {
      const files = (await testFilesIn(workspace.tree, project.dir)).map((file) => file.path);
      // Nothing says that two runs of an unknown command can share the machine: they may hold one port or database.
      return { units: [{ id: '.', files }], harness: [], serial: project.runner === 'command', trace: WHOLE_TREE };
    },
    run: async ({ units, timeoutSeconds }) =>
      units.length > 0 ? [await runAll(project, await jobOf(), workspace, timeoutSeconds)] : [],
    close: async () => {},
  };
}

async function runAll(
  project: Project,
  job: TestCommand,
  workspace: Workspace,
  timeoutSeconds: number,
): Promise<UnitResult> {
  const { dir } = project;
  const { root, tree } = workspace;
  const cwd = path.join(root, dir);
  const pattern = job.report?.path;
  if (pattern !== undefined) clearReports(pattern, cwd, root);

  let [stdout, stderr] = ['', ''];
  const started = performance.now();
  const exit = await launch(job.command, {
    project,
    workspace,
    limit: timeLimit(timeoutSeconds),
    env: { ...job.env, NO_COLOR: '1' },
    onOutput(text, stream) {
      if (stream === 'stdout' && pattern === undefined) stdout += text;
      if (stream === 'stderr' && stderr.length < OUTPUT_LIMIT) stderr += text;
    },
  });
  const milliseconds = performance.now() - started;

  const report = readReport(job, pattern === undefined ? [stdout] : readReports(pattern, cwd, root));
  const context = { tree, root, dir, files: await testFilesIn(tree, dir) };
  return {
    unit: '.',
    files: checkedResults(project, job, report, { ...exit, stderr }, context),
    trace: WHOLE_TREE,
    milliseconds,
  };
}

/** Undefined where there is no report, or any is unreadable. */
function readReport({ report }: TestCommand, texts: readonly string[]): Report | undefined {
  const parsed = texts.map((text) => (report ? PARSERS[report.format](text) : (parseJunit(text) ?? parseTap(text))));
  const reports = parsed.filter((one) => one !== undefined);
  if (reports.length === 0 || reports.length < parsed.length) return undefined;
  return {
    cases: reports.flatMap(({ cases }) => cases),
    incomplete: reports.find((one) => one.incomplete)?.incomplete,
    running: reports.at(-1)?.running,
  };
}

/** The results. It throws where the report and the exit code disagree. */
function checkedResults(
  project: Project,
  job: TestCommand,
  report: Report | undefined,
  exit: Exit & { stderr: string },
  context: ReportContext,
): FileResult[] {
  const results = fileResults(report ?? { cases: [] }, context, exit.stderr);
  const failed = report?.cases.some(({ status }) => status === 'failed') ?? false;
  const isWhole = report !== undefined && report.incomplete === undefined;
  const hasNoTests = results.length === 0 && context.files.length === 0 && !exit.missing;
  const exitAgrees = failed === (exit.code !== 0) || hasNoTests;
  if (isWhole && exit.code !== undefined && exitAgrees) return results;

  if (exit.code !== undefined && exit.code !== 0 && !exit.missing) {
    // Many runners stop, with half a report or none, at a test file that does not load or a test that throws.
    const error = { type: '', message: '', text: exit.output, presumed: 'exception' } as const;
    const failure = failureOf(error, true, context.root, context.dir);
    const namesTest = fileMentioned(exit.output, context) !== undefined;
    const didNotLoad =
      failure.kind === 'missing' ? namesTest : failure.kind === 'syntax' && (namesTest || failure.file);
    const stoppedAtTest = report?.incomplete && (failed || ((namesTest || report.running) && failure.file));
    if (didNotLoad || stoppedAtTest) {
      const cases = withThrowingTest(report, error);
      const stopped = cutShort(fileResults({ cases }, context, exit.stderr), failure, context);
      if (cases.some(({ status }) => status === 'failed') || stopped.some((result) => result.failure)) return stopped;
    }
  }
  const output = cleanMessage(exit.output, context.root);
  if (project.runner !== 'command') throw runnerCrashed(project, output);
  const [cause, remedy] = disagreement(job, report, exit);
  throw new TddError(`The testCommand ${cause}`, remedy, output);
}

/** A test that throws between two assertions reports only those that passed. */
function withThrowingTest(report: Report | undefined, error: ReportedError): readonly ReportedCase[] {
  const { cases = [], running: heading } = report ?? {};
  return heading ? [...cases, { suites: [], title: '', status: 'failed', error, heading }] : cases;
}

function disagreement(job: TestCommand, report: Report | undefined, exit: Exit): [string, string] {
  const ending = exit.code === undefined ? 'was killed' : `exited with ${exit.code}`;
  if (exit.missing)
    return ['names a program that is not installed.', 'Install it, or correct `testCommand` in .tdd.config.json.'];
  if (!report && !job.report) {
    return [
      `${ending}, starts no runner that tdd knows, and printed neither TAP nor JUnit XML.`,
      'Have it write one of them, and say where in .tdd.config.json: "report": { "format": "junit", "path": "junit.xml" }.',
    ];
  }
  if (!report) {
    const { format = 'junit', path: where = 'standard output' } = job.report ?? {};
    return [
      `${ending} and left no valid ${FORMATS[format]} in ${where}.`,
      'Check out that commit and run it. Mend what it reports, or correct `report` in .tdd.config.json.',
    ];
  }
  if (report.incomplete)
    return [`${ending} before its report was whole. ${report.incomplete}`, 'Find what ends the run early.'];
  return exit.code === 0
    ? [
        'exited with 0, but its report holds a failure.',
        'Have it exit with another code when a test fails. A pipe or `|| true` hides that code.',
      ]
    : [
        `${ending}, but its report holds no failure.`,
        'Have it run the tests alone, with no linter or coverage threshold.',
      ];
}
