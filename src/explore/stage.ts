import fs from 'node:fs';
import path from 'node:path';
import { withApp } from '../app/app.ts';
import type { AppSettings } from '../config/app-schema.ts';
import type { Policy } from '../config/schema.ts';
import type { Repository } from '../git/repository.ts';
import type { Tree } from '../git/tree.ts';
import type { PlannedStep } from '../config/plan.ts';
import { type Prompts } from '../agents/prompts.ts';
import { redactorFor } from '../replay/redact.ts';
import { Replay } from '../replay/replay.ts';
import { runnerNamed } from '../runners/index.ts';
import { hasPackage } from '../runners/javascript/packages.ts';
import type { Project, Workspace } from '../runners/types.ts';
import { TddError } from '../system/errors.ts';
import { bullets, count } from '../system/text.ts';
import { type Ask, attemptOnce, type Outcome, Unexplored } from './attempt.ts';
import { findBrowser } from '../app/browser.ts';
import { withChromium } from './chromium.ts';
import type { Finding } from './findings.ts';
import { findMcpScript } from './mcp-server.ts';

export interface Stage {
  repository: Repository;
  policy: Policy;
  /** What is served. */
  tree: Tree;
  /** What to look at most: a step's contract, or the spec. It may be empty. */
  focus: string;
  /** The titles of earlier findings, which are not to be reported again. */
  known: readonly string[];
  /** An absolute folder for the logs and screenshots. */
  logDir: string;
  ask: Ask;
  prompts: Prompts;
  /** Is told of each log as it is created, so that the caller knows of it even if the stage fails. */
  onLog?: (layer: keyof Exploration['logs'], file: string) => void;
  note?: (message: string) => void;
}

export interface Exploration {
  findings: Finding[];
  /** Where a test of a finding belongs: `e2e` if the tree has Playwright. */
  testLayer: PlannedStep['testLayer'];
  logs: { app: string; browser: string };
}

/** Has the agent explore the app of a tree. It throws where that fails, so that a failure is never taken for no findings. */
export async function exploreStage(stage: Stage): Promise<Exploration> {
  const { repository, policy, tree, logDir, note = () => {} } = stage;
  const settings = appOf(policy);
  const logs = { app: path.join(logDir, 'app.log'), browser: path.join(logDir, 'browser.log') };
  // Exploring holds a checkout for minutes, so it opens its own and leaves the judge's free.
  const head = (await repository.findCommit('HEAD')) ?? null;
  const replay = await Replay.open(repository, policy, { head, full: false, cacheDir: undefined, jobs: 1, note });
  try {
    const projects = await replay.projects(tree);
    const findings = await replay.inCheckout(tree, async (workspace) => {
      await provideApp(settings, projects, workspace);
      return explore(stage, settings, workspace, logs);
    });
    const hasPlaywright = projects.some(({ runner }) => runner === 'playwright');
    return { findings, testLayer: hasPlaywright ? 'e2e' : 'integration', logs };
  } finally {
    await replay.close();
    await redactLogs(stage, Object.values(logs));
  }
}

/** The app may have printed a secret that the policy lends it, or shown one on a page. */
async function redactLogs({ repository, policy }: Stage, files: readonly string[]): Promise<void> {
  const redact = await redactorFor({ repository, policy });
  for (const file of files.filter((one) => fs.existsSync(one)))
    fs.writeFileSync(file, redact(fs.readFileSync(file, 'utf8')));
}

export function appOf({ app }: Policy): AppSettings {
  if (app) return app;
  throw new TddError(
    'No app is configured, so there is nothing to explore.',
    'In .tdd.config.json, add "app": { "start": "npm start" }, with a command that listens on $PORT.',
  );
}

/** Installs the dependencies of an app that has no tests yet. Any other got them with its test runner. */
async function provideApp({ dir }: AppSettings, projects: readonly Project[], workspace: Workspace): Promise<void> {
  if (!hasPackage(workspace.tree, dir) || projects.some((project) => project.dir === path.posix.join(dir))) return;
  const runner = runnerNamed('node-test');
  const project = await runner.configure({ dir, testRunner: runner.name }, workspace.tree);
  if (project) await runner.provide(project, workspace);
}

async function explore(
  stage: Stage,
  settings: AppSettings,
  host: Workspace,
  logs: Exploration['logs'],
): Promise<Finding[]> {
  const { logDir, ask, policy, prompts, focus, known } = stage;
  const browser = await findBrowser(settings.browser);
  const script = await findMcpScript(settings.dir, host);
  fs.mkdirSync(logDir, { recursive: true });
  for (const layer of ['app', 'browser'] as const) {
    fs.writeFileSync(logs[layer], '');
    stage.onLog?.(layer, logs[layer]);
  }

  // Each attempt has a new app and browser, so that the steps of a finding start from the app's initial data.
  const tryOnce = (number: number, problem: string | undefined): Promise<Outcome> =>
    withApp(settings, { root: host.root, env: host.env, sandbox: host.sandbox, logFile: logs.app }, (app) =>
      withChromium(browser, host.env, (endpoint) => {
        const origins = [app.url, ...settings.explore.origins];
        const prompt = prompts.compose('explorer', {
          'The app': app.url,
          'Look most at': focus,
          'Known already, so do not report these': bullets(known),
          'Why the last attempt was discarded': problem,
        });
        return attemptOnce({ app, number, prompt, logDir, ask, script, endpoint, origins, log: logs.browser });
      }),
    );
  const attempts = policy.antiCheat.maxRetries + 1;
  let problem: string | undefined;
  for (let number = 1; number <= attempts; number += 1) {
    const outcome = await tryOnce(number, problem);
    if ('value' in outcome) return outcome.value;
    problem = outcome.problem;
  }
  throw new Unexplored(
    `The explorer gave no usable answer in ${count(attempts, 'attempt')}, so the app was not explored.`,
    `Read ${logs.browser}, and check that the agent can use MCP servers.`,
    problem,
  );
}
