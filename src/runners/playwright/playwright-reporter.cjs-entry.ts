// Playwright's JSON report lacks the base URL, and does not tell a skipped test from one that never got its turn.
import { writeFileSync } from 'node:fs';
import { REPORT_VARIABLE } from './protocol.ts';
import type { RunReport, Pattern, ReportedError, ReportedServer, ReportedTest } from './protocol.ts';

type Patterns = string | RegExp | (string | RegExp)[];

interface Server {
  url?: string;
  port?: number;
  reuseExistingServer?: boolean;
}

interface Project {
  testDir: string;
  testMatch: Patterns;
  testIgnore: Patterns;
  use: { baseURL?: string };
  webServer?: Server[];
}

interface Config {
  [internal: symbol]: { webServers?: Server[] } | undefined;
  configFile?: string;
  globalSetup: string | null;
  globalTeardown: string | null;
  webServer: Server | null;
  projects: Project[];
}

interface Suite {
  type: string;
  parent?: Suite;
  location?: { file: string };
  allTests(): Test[];
}

interface Test {
  parent: Suite;
  expectedStatus: string;
  results: { status: string; errors: ReportedError[] }[];
  titlePath(): string[];
  outcome(): Exclude<ReportedTest['outcome'], 'unrun'>;
}

export default class Reporter {
  private readonly errors: ReportedError[] = [];
  private begun: { config: Config; suite: Suite } | undefined;

  onBegin(config: Config, suite: Suite): void {
    this.begun = { config, suite };
  }

  onError(error: ReportedError): void {
    this.errors.push(error);
  }

  onEnd(): void {
    if (!this.begun) return;
    const { config, suite } = this.begun;
    const report: RunReport = {
      config: {
        harness: [config.configFile, config.globalSetup, config.globalTeardown].flatMap((file) => file ?? []),
        servers: serversOf(config),
        projects: config.projects.map(({ testDir, testMatch, testIgnore, use }) => ({
          testDir,
          testMatch: patternsOf(testMatch),
          testIgnore: patternsOf(testIgnore),
          baseURL: use.baseURL,
        })),
      },
      tests: suite.allTests().map(describeTest),
      errors: this.errors,
    };
    writeFileSync(process.env[REPORT_VARIABLE] ?? '', JSON.stringify(report));
  }
}

function serversOf(config: Config): ReportedServer[] {
  // Where the config lists several, `webServer` is null, and only Playwright's internal config has them.
  const several = Object.getOwnPropertySymbols(config).flatMap((key) => config[key]?.webServers ?? []);
  const shared = config.webServer ? [config.webServer] : several;
  const ofProjects = config.projects.flatMap(({ webServer }) => webServer ?? []);
  return [...shared, ...ofProjects].map(({ url, port, reuseExistingServer }) => ({
    url: url ?? (port ? `http://localhost:${port}` : ''),
    mayBeReused: Boolean(reuseExistingServer),
  }));
}

function describeTest(test: Test): ReportedTest {
  let file = test.parent;
  while (file.type !== 'file' && file.parent) file = file.parent;
  const outcome = test.outcome();
  const last = test.results.findLast(({ status }) => status !== 'skipped');
  return {
    file: file.location?.file ?? '',
    // The root, the project and the file come first.
    name: test.titlePath().slice(3).filter(Boolean),
    outcome: outcome === 'skipped' && test.expectedStatus !== 'skipped' ? 'unrun' : outcome,
    timedOut: last?.status === 'timedOut',
    errors: last?.errors ?? [],
  };
}

function patternsOf(patterns: Patterns): Pattern[] {
  return [patterns].flat().map((one) => (typeof one === 'string' ? one : { source: one.source, flags: one.flags }));
}
