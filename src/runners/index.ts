import type { Runner } from './types.ts';

/** Every folder with a `runner.ts`. */
export const runners: readonly Runner[] = Object.values(
  import.meta.glob<Runner>('./*/runner.ts', { eager: true, import: 'runner' }),
);

export function runnerNamed(name: string): Runner {
  const runner = runners.find((candidate) => candidate.name === name);
  if (!runner) throw new Error(`no runner is named ${name}`);
  return runner;
}
