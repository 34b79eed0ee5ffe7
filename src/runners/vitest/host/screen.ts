import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import type { FileResult, TestName } from '../../result-types.ts';
import type { ScreenRequest } from '../../session-types.ts';
import type { Forks } from './forks.ts';
import type { Spec } from './instance.ts';
import type { Host } from './open.ts';
import { fileResult, isFinished } from './results.ts';
import { runSpecs } from './run.ts';

/** Undefined where the run broke off. */
type Attempt = (text: string | Buffer, milliseconds?: number) => Promise<FileResult | undefined>;

/**
 * Runs one test file on fault after fault in the same worker, which evaluates the project's modules anew each time.
 * State may outlast a run there, so a failure counts only where the sound code passes just before it and just after.
 */
export async function screenFaults(
  host: Host,
  all: readonly Spec[],
  request: ScreenRequest,
): Promise<(TestName | null)[]> {
  const { instance, checkout, tracer, inputs, records, forks } = host;
  const [spec, ...others] = all.filter(({ file }) => file === checkout.absolute(request.unit));
  const killers: (TestName | null)[] = [];
  if (!instance.onDemand || spec?.project.config.pool !== 'forks' || others.length > 0) return killers;

  const sound = tracer.untraced(() => readFileSync(checkout.absolute(request.file)));
  const attempt = attempter(host, spec, request.file);
  records.begin(new Set());
  for (let worthwhile = true; worthwhile && killers.length < request.texts.length;) {
    forks.keep();
    const found = await inOneWorker(attempt, sound, request.texts.slice(killers.length), forks).finally(() =>
      forks.release(),
    );
    killers.push(...found);
    worthwhile = found.length > 1;
  }
  inputs.addRest(tracer.take());
  return killers;
}

/** Settles as many of the faults as it can before the worker is spoilt. */
async function inOneWorker(
  attempt: Attempt,
  sound: Buffer,
  texts: readonly string[],
  forks: Forks,
): Promise<(TestName | null)[]> {
  const started = performance.now();
  const passed = passes(await attempt(sound));
  // An endless loop is left to a run of its own, which has the time to be sure of it.
  const limit = 1000 + 2 * (performance.now() - started);
  const killers: (TestName | null)[] = [];
  if (!passed || !passes(await attempt(sound, limit))) return killers;

  for (const text of texts) {
    const result = await attempt(text, limit);
    if (passes(result)) forks.reserve(availableParallelism() + 1);
    else if (!result || !passes(await attempt(sound, limit))) return [...killers, null];
    killers.push(result?.tests.find(({ status }) => status === 'failed')?.name ?? null);
  }
  return killers;
}

function attempter(host: Host, spec: Spec, file: string): Attempt {
  const { instance, checkout, tracer, modules, records, forks } = host;
  const { state, watcher } = instance.vitest;
  return async (text, milliseconds) => {
    // The engine sees that the file was written, and lays it again.
    tracer.untraced(() => writeFileSync(checkout.absolute(file), text));
    modules.invalidate([{ path: file, moved: false }]);
    watcher?.invalidates.add(checkout.absolute(file));
    const timer = milliseconds === undefined ? undefined : setTimeout(() => forks.release(), milliseconds);
    await runSpecs(host, [spec.raw]).finally(() => clearTimeout(timer));
    records.take();
    const tasks = state.filesMap.get(spec.file) ?? [];
    if (!tasks.some(isFinished) || state.getUnhandledErrors().length > 0) return undefined;
    return fileResult(spec.file, tasks, () => ({ kind: 'exception', message: '' }));
  };
}

function passes(result: FileResult | undefined): boolean {
  return result !== undefined && !result.failure && result.tests.every(({ status }) => status !== 'failed');
}
