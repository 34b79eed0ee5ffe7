import type { Project } from './api.ts';
import type { Host } from './open.ts';

/** Whether files that the project keeps apart can be made to share a worker. */
export function canShare({ instance }: Host, project: Project): boolean {
  const pools = instance.major >= 4 ? ['forks'] : ['forks', 'threads'];
  return pools.includes(project.config.pool) && !instance.sharesMemory(project);
}

/** The files that `work` runs share their workers. Vitest still evaluates the project's modules anew for each. */
export async function inSharedWorkers({ instance, forks }: Host, work: () => Promise<void>): Promise<void> {
  if (instance.major >= 4) {
    forks.keep();
    return work().finally(() => forks.release());
  }
  // Earlier versions have an option for it.
  const configs = instance.projects.map(({ config }) => ({ config, options: config.poolOptions }));
  for (const { config, options } of configs) {
    const [forked, threaded] = [
      { ...options?.forks, singleFork: true },
      { ...options?.threads, singleThread: true },
    ];
    config.poolOptions = { ...options, forks: forked, threads: threaded };
  }
  return work().finally(() => {
    for (const { config, options } of configs) config.poolOptions = options;
  });
}
