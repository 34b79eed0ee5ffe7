import { createRequire } from 'node:module';
import path from 'node:path';
import { runnerMissing } from '../../failures.ts';

// The parts of Jest that the host uses. They are the same in versions 29 and 30 unless a comment says otherwise.

export type Argv = Record<string, unknown> & { _: unknown[] };

export interface GlobalConfig {
  readonly maxWorkers: number;
  /** It implies `--runInBand`. */
  readonly detectOpenHandles: boolean;
  readonly globalSetup?: string;
  readonly globalTeardown?: string;
}

export interface ProjectConfig extends Pick<GlobalConfig, 'globalSetup' | 'globalTeardown'> {
  readonly displayName?: { readonly name: string };
  readonly haste: object;
  readonly setupFiles: string[];
  readonly setupFilesAfterEnv: string[];
  readonly testEnvironment: string;
  readonly transform: [pattern: string, file: string][];
}

export interface Context {
  readonly config: ProjectConfig;
  readonly resolver: object;
}

export interface Test {
  readonly path: string;
  readonly context: Context;
}

export interface AssertionResult {
  readonly ancestorTitles: string[];
  readonly title: string;
  readonly status: string;
  readonly invocations?: number;
  readonly failureMessages: string[];
  readonly failureDetails?: ({ matcherResult?: unknown } | null | undefined)[];
}

export interface SuiteResult {
  readonly testResults: AssertionResult[];
  readonly testExecError?: unknown;
}

export interface Transformed {
  readonly code: string;
  readonly sourceMapPath?: string | null;
}

export interface ScriptTransformer {
  transform(file: string, ...rest: unknown[]): Transformed;
  transformAsync(file: string, ...rest: unknown[]): Promise<Transformed>;
  transformJson(file: string, ...rest: unknown[]): string;
  requireAndTranspileModule(file: string, use: (exported: (...args: unknown[]) => unknown) => unknown): Promise<void>;
  /** Private: the results for the whole process, which Jest keys by modification time. */
  readonly _cache: { readonly transformedFiles: Map<string, unknown> };
  /** Private: the transformers that the config names. */
  readonly _transformCache: Map<string, { transformer: object }>;
}

export interface Environment {
  readonly global: typeof globalThis;
  handleTestEvent?(event: CircusEvent, state: unknown): unknown;
}

export interface CircusBlock {
  readonly name: string;
  readonly parent?: CircusBlock;
}

export interface CircusEvent {
  readonly name: string;
  readonly error?: unknown;
  readonly hook?: { readonly type: string; readonly parent: CircusBlock };
  readonly test?: CircusBlock & { readonly errors: unknown[] };
}

export interface RuntimeClass {
  new (config: ProjectConfig, environment: Environment, resolver: object, transformer: ScriptTransformer): object;
  createContext(config: ProjectConfig, options: object): Promise<Context>;
}

interface SearchSource {
  /** Version 29 has no `project`, and would take it for the changed files. */
  getTestPaths(config: GlobalConfig, project?: ProjectConfig): Promise<{ tests: Test[] }>;
  findTestsByPaths(paths: string[]): { tests: Test[] };
  findRelatedTests(paths: Set<string>, coverage: boolean): Promise<{ tests: Test[] }>;
}

interface Scheduler {
  scheduleTests(tests: Test[], watcher: object): Promise<{ testResults: SuiteResult[] }>;
}

interface Packages {
  '@jest/core': {
    SearchSource: new (context: Context) => SearchSource;
    createTestScheduler(config: GlobalConfig, context: object): Promise<Scheduler>;
  };
  '@jest/transform': { createScriptTransformer(config: ProjectConfig): Promise<ScriptTransformer> };
  'jest-config': {
    readConfigs(argv: Argv, projects: unknown[]): Promise<{ globalConfig: GlobalConfig; configs: ProjectConfig[] }>;
    /** From version 29.3. */
    readInitialOptions?(config: unknown): Promise<{ config: { maxWorkers?: unknown } }>;
  };
  'jest-haste-map': { default: { create(options: object): unknown } };
  'jest-resolve': { default: { clearDefaultResolverCache(): void } };
  'jest-runtime': { default: RuntimeClass };
  'jest-watcher': { TestWatcher: new (options: { isWatchMode: boolean }) => object };
}

export interface Jest {
  readonly major: number;
  /** The absolute path of its program. */
  readonly program: string;
  load<Name extends keyof Packages>(name: Name): Packages[Name];
  parseArguments(args: string[]): Promise<Argv>;
}

/** The Jest that the project in the working folder has installed. */
export function findJest(dir: string): Jest {
  const manifestOf = (name: string, from: string): string => createRequire(from).resolve(`${name}/package.json`);
  let manifest: string;
  try {
    manifest = manifestOf('jest', path.resolve('package.json'));
  } catch {
    throw runnerMissing({ runner: 'jest', dir, settings: {} }, 'Add `jest` to the devDependencies, and install them.');
  }
  const cli = manifestOf('jest-cli', manifest);
  const require = createRequire(manifestOf('@jest/core', cli));
  const major = Number.parseInt((require(manifest) as { version: string }).version, 10);
  const parser = path.join(cli, '../build', major >= 30 ? 'index.js' : 'run.js');
  return {
    major,
    program: path.join(manifest, '../bin/jest.js'),
    load: (name) => require(name) as never,
    parseArguments: (args) => (require(parser) as { buildArgv(args: string[]): Promise<Argv> }).buildArgv(args),
  };
}
