/** Names the file to which the reporter writes its `RunReport`. */
export const REPORT_VARIABLE = 'TDD_PLAYWRIGHT_REPORT';

/** A glob, or a regular expression. */
export type Pattern = string | { source: string; flags: string };

export interface ReportedError {
  message?: string;
  stack?: string;
  /** What was thrown, where it was not an error. */
  value?: string;
  snippet?: string;
  location?: { file: string; line: number };
}

export interface ReportedTest {
  /** Absolute, like every path here. */
  file: string;
  name: string[];
  /** `unrun`: another failure kept it from running. */
  outcome: 'expected' | 'unexpected' | 'flaky' | 'skipped' | 'unrun';
  timedOut: boolean;
  errors: ReportedError[];
}

/** A `webServer` that the config starts. */
export interface ReportedServer {
  url: string;
  /** One that is already running there would be used in its place. */
  mayBeReused: boolean;
}

export interface ReportedConfig {
  /** The config file, and the global set-up and teardown. */
  harness: string[];
  servers: ReportedServer[];
  projects: { testDir: string; testMatch: Pattern[]; testIgnore: Pattern[]; baseURL: string | undefined }[];
}

/** What one run of Playwright did. */
export interface RunReport {
  config: ReportedConfig;
  tests: ReportedTest[];
  /** Those outside any test. */
  errors: ReportedError[];
}
