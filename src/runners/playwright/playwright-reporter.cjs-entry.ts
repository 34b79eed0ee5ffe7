// Playwright's JSON report lacks the base URL, and does not tell a skipped test from one that never got its turn.
import { writeFileSync } from 'node:fs';
import { type Account, ACCOUNT_VARIABLE, type Pattern, type ReportedError, type ReportedTest } from './protocol.ts';

type Patterns = string | RegExp | (string | RegExp)[];

interface Config {
  configFile?: string;
  globalSetup: string | null;
  globalTeardown: string | null;
  webServer: object | null;
  projects: { testDir: string; testMatch: Patterns; testIgnore: Patterns; use: { baseURL?: string } }[];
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
    const account: Account = {
      config: {
        harness: [config.configFile, config.globalSetup, config.globalTeardown].flatMap((file) => file ?? []),
        hasServer: config.webServer !== null,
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
    writeFileSync(process.env[ACCOUNT_VARIABLE] ?? '', JSON.stringify(account));
  }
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
