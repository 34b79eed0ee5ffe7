import fs from 'node:fs';
import path from 'node:path';
import { findBrowser } from '../../app/browser.ts';
import { TddError } from '../../system/errors.ts';
import { entryFile } from '../../system/package.ts';
import { runnerCrashed } from '../failures.ts';
import { projectEnv } from '../javascript/environment.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import { launch as launchProgram, timeLimit } from '../launch.ts';
import { cleanMessage } from '../messages.ts';
import type { Workspace } from '../types.ts';
import { readArguments } from './arguments.ts';
import { type RunReport, REPORT_VARIABLE } from './protocol.ts';
import { requireNoReusedServer } from './reused-server.ts';

const INSTALL = 'Install @playwright/test 1.50 or later in the project.';

/** Faults of the machine, which must never count as a red. */
const UNVERIFIABLE = [
  {
    sign: /^(?:Error: )?browserType\.launch\w*: /,
    cause: 'Playwright could not start its browser.',
    remedy:
      'Run `npx playwright install`, or have its config take `launchOptions.executablePath` from process.env.TDD_BROWSER.',
  },
  {
    sign: /is already used, make sure that nothing is running|Timed out waiting \d+ms from config\.webServer/,
    cause: "Playwright's webServer did not come up.",
    remedy: 'Stop whatever holds its port, or describe the app under `app` in .tdd.config.json.',
  },
];

export interface LaunchRequest {
  args: readonly string[];
  /** Those of the policy's app, if it has one. */
  variables: Readonly<Record<string, string>>;
  timeoutSeconds: number;
}

/** Runs `playwright test` once. */
export async function launch(
  project: JavaScriptProject,
  workspace: Workspace,
  request: LaunchRequest,
): Promise<RunReport> {
  const { root, temp } = workspace;
  const file = path.join(temp, 'playwright-report.json');
  fs.rmSync(file, { force: true });
  const command = [
    'playwright',
    'test',
    ...request.args,
    ...readArguments(project.settings.args).flags,
    `--reporter=${entryFile('playwright-reporter.cjs')}`,
    `--output=${path.join(temp, 'playwright-output')}`,
    '--update-snapshots=none',
    '--pass-with-no-tests',
  ];
  const env = {
    TDD_BROWSER: await findBrowser(workspace.app?.browser).catch(() => undefined),
    ...projectEnv(project, workspace),
    ...request.variables,
    PLAYWRIGHT_TEST_BASE_URL: request.variables['TDD_APP_URL'],
    [REPORT_VARIABLE]: file,
  };
  const limit = timeLimit(request.timeoutSeconds);
  const exit = await launchProgram(command, { project, workspace, env, limit, install: INSTALL });
  const output = cleanMessage(exit.output, root);
  if (!fs.existsSync(file)) throw runnerCrashed(project, output);

  const report = JSON.parse(fs.readFileSync(file, 'utf8')) as RunReport;
  await requireNoReusedServer(report.config.servers, request.variables['TDD_APP_URL']);
  for (const { message = '' } of [...report.errors, ...report.tests.flatMap(({ errors }) => errors)]) {
    const fault = UNVERIFIABLE.find(({ sign }) => sign.test(message));
    if (fault) throw new TddError(fault.cause, fault.remedy, cleanMessage(message, root));
  }
  const explained = report.errors.length > 0 || report.tests.some(({ outcome }) => /^(unex|flaky)/.test(outcome));
  if (exit.code !== 0 && !explained) throw runnerCrashed(project, output);
  return report;
}
