import { availableParallelism } from 'node:os';
import path from 'node:path';
import { unique } from '../../../system/collections.ts';
import { describeError } from '../../reports/thrown.ts';
import type { HostSetup } from '../protocol.ts';
import type { Config, Project, RawSpec, Server, Vitest } from './api.ts';

import type { Library } from './library.ts';
import { isLimited, type Pooling, poolingOf } from './pooling.ts';

const POOLS = ['forks', 'threads', 'vmForks', 'vmThreads'];

/** What the test script may ask for that would change which files run, or write elsewhere. */
const DROPPED = ['changed', 'related', 'shard', 'reporter', 'outputFile', 'mergeReports', 'inspect', 'inspectBrk'];

/** One test file in one of Vitest's projects. */
export interface Spec {
  readonly file: string;
  readonly project: Project;
  readonly raw: RawSpec;
}

/** The project's own Vitest, made quiet, behind what its versions have in common. */
export interface Instance extends Pooling {
  readonly vitest: Vitest;
  readonly major: number;
  /** The root project too, which may run no tests. */
  readonly projects: readonly Project[];
  readonly servers: readonly Server[];

  glob(): Promise<Spec[]>;
}

/** `onConfig` is called once the root config file has been evaluated. */
export async function createInstance(library: Library, setup: HostSetup, onConfig: () => void): Promise<Instance> {
  const [api, major] = [await library.api, library.major];
  const { filter, options } = api.parseCLI(['vitest', 'run', ...setup.args]);
  const vitest = await api.createVitest('test', quiet(options, major), {
    cacheDir: path.join(setup.temp, 'vite'),
    plugins: [{ name: 'vitest:tdd', enforce: 'pre', config: { order: 'pre', handler: onConfig } }],
  });

  const root = vitest.getRootProject?.() ?? vitest.getCoreWorkspaceProject?.();
  const projects = unique([...(root ? [root] : []), ...vitest.projects]);
  const configs = unique([vitest.config, ...projects.map(({ config }) => config)]);
  const pooling = poolingOf(configs, vitest.config, major);

  const instance: Instance = {
    vitest,
    major,
    projects,
    servers: unique(projects.map(serverOf)),
    ...pooling,
    async glob() {
      for (const project of projects) project.testFilesList = project.typecheckFilesList = null;
      const glob = vitest.globTestSpecifications ?? vitest.globTestFiles;
      if (!glob) throw new Error('This Vitest has no way to list its test files that tdd knows.');
      const specs = await glob.call(vitest, filter);
      return specs.map((raw) => {
        const [listed, file] = 'moduleId' in raw ? [raw.project, raw.moduleId] : raw;
        // In Vitest 2, a specification's `project` is a public facade.
        return { raw, file, project: major === 2 ? (raw as readonly [Project, string])[0] : listed };
      });
    },
  };
  for (const config of configs) adapt(config, setup.preload, major);
  // Where files share a worker, the number of workers decides which of them meet.
  const mayUseEveryCore = !configs.some(isLimited) && !vitest.projects.some(pooling.sharesMemory);
  if (mayUseEveryCore) for (const config of configs) config.maxWorkers = availableParallelism();
  // Nothing shows what tests print, and a flood of it would fill the memory.
  vitest.state.updateUserLog = () => {};
  outliveWorkers();

  return instance;
}

/** Before Vitest 4, a message to a worker that has died takes the whole process down. */
function outliveWorkers(): void {
  const listeners = process.listeners('unhandledRejection');
  process.removeAllListeners('unhandledRejection').on('unhandledRejection', (reason, promise) => {
    if (/^(ERR_IPC_CHANNEL_CLOSED|EPIPE)$/.test(describeError(reason).code)) return;
    if (listeners.length === 0) throw reason;
    for (const listener of listeners) listener(reason, promise);
  });
}

export function serverOf(project: Project): Server {
  return (project.vite ?? project.server) as Server;
}

function quiet({ exclude, ...options }: Record<string, unknown>, major: number): object {
  for (const key of DROPPED) delete options[key];
  return {
    ...options,
    ...(exclude !== undefined && { cliExclude: [exclude].flat() }),
    // Its key leaves out where imports resolve to.
    ...(major === 4 && { experimental: { ...(options.experimental as object), fsModuleCache: false } }),
    ...(major > 4 && { fsModuleCache: false }),
    run: true,
    watch: false,
    ui: false,
    open: false,
    api: false,
    cache: false,
    update: false,
    reporters: [{}],
    coverage: { enabled: false },
  };
}

/** Projects do not inherit every option of the command line, so these are set on each resolved config. */
function adapt(config: Config, preload: string, major: number): void {
  config.allowOnly = true;
  config.bail = 0;
  config.coverage.enabled = false;
  config.snapshotOptions.updateSnapshot = 'none';
  // An error in a file that is no test belongs to no unit. It is for the policy's `checks`.
  if (config.typecheck) config.typecheck.ignoreSourceErrors = true;
  const withPreload = (execArgv: readonly string[] = []): string[] => [`--require=${preload}`, ...execArgv];
  if (major >= 4) config.execArgv = withPreload(config.execArgv);
  else {
    const pools = { ...config.poolOptions };
    for (const name of POOLS) pools[name] = { ...pools[name], execArgv: withPreload(pools[name]?.execArgv) };
    config.poolOptions = pools;
  }
}
