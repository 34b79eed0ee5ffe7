import type { Config, PoolOptions, Project } from './api.ts';

/** How the project has chosen to run its files. None of it is changed. */
export interface Pooling {
  /** The configs ask for one file at a time. */
  readonly serial: boolean;
  /** Vitest keeps something going for the whole of a run, which a second run must not inherit. */
  readonly singleUse: boolean;
  /** Workers that wait between runs may hold code of an earlier tree. */
  readonly workersAge: boolean;
  /** Each file gets a worker that is started for it. The pools of earlier versions start theirs ahead by themselves. */
  readonly onDemand: boolean;
  /** Whether one test file can see what another left in memory. */
  sharesMemory(project: Project): boolean;
}

export function poolingOf(configs: readonly Config[], root: Config, major: number): Pooling {
  const pools = (config: Config): PoolOptions[] =>
    major >= 4 ? [] : [config, root].flatMap(({ poolOptions }) => poolOptions?.[config.pool] ?? []);
  const isSingle = (config: Config): boolean => pools(config).some((pool) => pool.singleFork || pool.singleThread);
  const isShared = (config: Config): boolean =>
    isSingle(config) ||
    (!config.pool.startsWith('vm') && [config, ...pools(config)].some(({ isolate }) => isolate === false));
  const isSerial = (config: Config): boolean =>
    config.fileParallelism === false ||
    config.globalSetup.length > 0 ||
    isSingle(config) ||
    (config.maxWorkers === 1 && isLimited(config)) ||
    pools(config).some((pool) => (pool.maxForks ?? pool.maxThreads) === 1);
  const mayPreload = (config: Config): boolean =>
    [process.env.NODE_OPTIONS, ...[config, ...pools(config)].flatMap(({ execArgv }) => execArgv ?? [])].some((flags) =>
      /(^|\s)(-r\b|--(require|import|loader|experimental-loader|env-file))/.test(flags ?? ''),
    );
  const singleUse = configs.some(
    (each) => each.globalSetup.length > 0 || (each.typecheck?.enabled && major < 3) || each.browser?.enabled,
  );
  const workersAge = configs.some((config) => isShared(config) || config.pool.startsWith('vm') || mayPreload(config));
  return {
    serial: configs.some(isSerial),
    singleUse,
    workersAge,
    onDemand: major >= 4 && !singleUse && !workersAge,
    sharesMemory: ({ config }) => isShared(config),
  };
}

/** Whether the project chose the number of workers. */
export function isLimited({ fileParallelism, maxWorkers, providedOptions }: Config): boolean {
  if (fileParallelism === false || process.env.VITEST_MAX_WORKERS) return true;
  return providedOptions?.maxWorkers ?? maxWorkers !== undefined;
}
