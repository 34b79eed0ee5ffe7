import type { Trace, UnitResult } from '../result-types.ts';

/** What the host process does for the session. Paths are from the root of the checkout. */
export interface JestHost {
  open(settings: HostSettings): Promise<Opened>;
  /** These files differ from what the host last saw. `moved`: some were added or deleted. */
  update(changes: { paths: string[]; moved: boolean }): void;
  list(nothing: undefined): Promise<string[]>;
  related(paths: string[]): Promise<string[]>;
  /** Runs the hooks of the projects that these test files belong to. */
  globalHook(hook: { name: 'globalSetup' | 'globalTeardown'; units: string[] }): Promise<Trace>;
  run(request: { unit: string; cover: ReadonlySet<string> }): Promise<Ran>;
}

export interface HostSettings {
  readonly root: string;
  readonly dir: string;
  readonly args: readonly string[];
  readonly cacheDirectory: string;
  /** Where the host leaves a `FileResult`, as JSON, if a test ends its process. */
  readonly lastWords: string;
  readonly workerId: number;
}

export interface Opened {
  /** What reading the config depended on. */
  readonly trace: Trace;
  readonly harness: string[];
  readonly serial: boolean;
  readonly hasGlobalHooks: boolean;
  readonly maxWorkers: number;
}

export interface Ran {
  readonly result: UnitResult;
  /** What was read outside the test's sandbox, by code that stays loaded and so will not read it again. */
  readonly lasting: Trace;
  /** `leaky`: a test left something open, such as a port. `spent`: memory is short. */
  readonly health: 'fit' | 'leaky' | 'spent';
}
