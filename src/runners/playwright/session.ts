import path from 'node:path';
import { LOOPBACK, reservePortAndData } from '../../app/reservation.ts';
import { TddError } from '../../system/errors.ts';
import { WHOLE_TREE } from '../failures.ts';
import { hasFailure } from '../results.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import { exactPattern } from '../name-pattern.ts';
import type { FileResult, Trace, UnitResult } from '../result-types.ts';
import type { Listing, RunRequest, Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { readArguments } from './arguments.ts';
import { findTestFiles } from './files.ts';
import { launch } from './launch.ts';
import type { ReportedConfig } from './protocol.ts';
import { fileResult } from './results.ts';
import { runAgainstApp } from './with-app.ts';

/** The app and the browser are other processes, so any file may matter and no coverage is known. */
const TRACE: Trace = { ...WHOLE_TREE, beyond: 'subprocess' };
const INERT_IMPORT = /\b(?:from|require\()\s*['"](?:@playwright\/test|(?:node:)?(?:path|url|os|process))['"]/g;

/** Each run is a process of its own, so nothing is kept from one tree to the next. */
export function startSession(project: JavaScriptProject, workspace: Workspace): Session {
  return {
    update: async () => true,
    list: () => list(project, workspace),
    run: (request) => runUnits(project, workspace, request),
    close: async () => {},
  };
}

async function list(project: JavaScriptProject, workspace: Workspace): Promise<Listing> {
  // A config may need the app's variables to load. No file matches the filter, so no test is loaded.
  const reservation = workspace.app && (await reservePortAndData(workspace.app.env));
  const request = {
    args: ['^$', '--list'],
    variables: reservation?.variables ?? {},
    timeoutSeconds: workspace.timeouts.run,
  };
  const { config } = await launch(project, workspace, request).finally(() => reservation?.release());
  if (reservation) requireOwnApp(config, reservation.port);
  const files = findTestFiles(config, readArguments(project.settings.args).filters, workspace);
  const harness = config.harness.map((file) => path.relative(workspace.root, file));
  return {
    units: files.map((id) => ({ id, files: [id] })),
    harness,
    serial: !reservation || config.servers.length > 0,
    trace: await traceOfConfig(harness[0], workspace),
  };
}

/** Most configs import nothing that could read the tree, and need not be asked again at each commit. */
async function traceOfConfig(file: string | undefined, { tree }: Workspace): Promise<Trace> {
  const text = file && (await tree.text(file));
  if (!file || !text) return WHOLE_TREE;
  const others = text.replaceAll(INERT_IMPORT, '');
  return /\bfrom\s*['"]|\b(?:import|require)\s*[('"]/.test(others)
    ? WHOLE_TREE
    : { loads: [], reads: [file], lists: [], beyond: 'nothing' };
}

/** Tests of a fixed address would judge whatever runs there, and not the commit. */
function requireOwnApp({ projects, servers }: ReportedConfig, port: number): void {
  const fixed = projects.find(({ baseURL }) => baseURL !== undefined && !baseURL.includes(`:${port}`));
  if (!fixed || servers.length > 0) return;
  throw new TddError(
    `Playwright's baseURL is ${fixed.baseURL}, but tdd starts the app on a free port of ${LOOPBACK}.`,
    `In its config, write \`baseURL: process.env.TDD_APP_URL ?? ${JSON.stringify(fixed.baseURL)}\`.`,
  );
}

async function runUnits(project: JavaScriptProject, workspace: Workspace, request: RunRequest): Promise<UnitResult[]> {
  const { root } = workspace;
  // A seeded fault may keep the app from ever being ready, and a probe allows little time for that.
  const app = workspace.app && { ...workspace.app, timeout: Math.min(workspace.app.timeout, request.timeoutSeconds) };
  const runFiles = async (files: readonly string[], variables = {}): Promise<FileResult[]> => {
    const args = files.map((file) => exactPattern(path.join(root, file)));
    const report = await launch(project, workspace, { args, variables, timeoutSeconds: request.timeoutSeconds });
    // One file that does not load, or holds a focused test, stops the others, and the error may not name it.
    const seen = new Set(report.tests.map(({ file }) => file));
    const whole = report.errors.length === 0 && files.every((file) => seen.has(path.join(root, file)));
    if (whole || files.length === 1) return files.map((file) => fileResult(report, file, root));
    const half = Math.ceil(files.length / 2);
    return [...(await runFiles(files.slice(0, half))), ...(await runFiles(files.slice(half)))];
  };

  const results: UnitResult[] = [];
  const batches = app ? request.units.map((unit) => [unit]) : [request.units];
  for (const batch of batches) {
    const [first] = batch;
    if (first === undefined || (request.bail && results.some(hasFailure))) break;
    const started = performance.now();
    const files = await (app
      ? runAgainstApp(first, app, workspace, (variables) => runFiles(batch, variables))
      : runFiles(batch));
    const milliseconds = (performance.now() - started) / files.length;
    results.push(...files.map((file) => ({ unit: file.file, files: [file], trace: TRACE, milliseconds })));
  }
  return results;
}
