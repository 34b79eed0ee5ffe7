import { availableParallelism } from 'node:os';
import { inspect } from 'node:util';
import { groupBy } from '../../../system/collections.ts';
import { WHOLE_TREE } from '../../failures.ts';
import { toFailure } from '../../reports/thrown.ts';
import { hasFailure } from '../../results.ts';
import { joinTraces } from '../../javascript/traces.ts';
import type { Failure, UnitResult } from '../../result-types.ts';
import type { RunRequest } from '../../session-types.ts';
import type { WorkerRecord } from '../protocol.ts';
import type { Spec } from './instance.ts';
import type { Host } from './open.ts';
import { fileResult, isFinished } from './results.ts';
import { canShare, inSharedWorkers } from './sharing.ts';
import { withCompilation } from './compilation.ts';

const CUT_SHORT: Failure = {
  kind: 'exception',
  message: 'The worker stopped before the tests of this file had ended.',
};

export async function runUnits(host: Host, all: readonly Spec[], request: RunRequest): Promise<UnitResult[]> {
  const { instance, checkout, tracer, inputs, records, forks } = host;
  const byFile = groupBy(all, ({ file }) => file);
  const specsOf = (unit: string): Spec[] => byFile.get(checkout.absolute(unit)) ?? [];
  const rawSpecs = (units: readonly string[]): Spec['raw'][] => units.flatMap(specsOf).map(({ raw }) => raw);
  records.begin(request.cover, request.shared);
  // A red commit runs one file and covers nothing, so it would never use a spare worker.
  forks.ahead ||= instance.onDemand && (request.units.length > 1 || request.cover.size > 0 || request.bail);
  if (instance.singleUse) {
    await instance.vitest.initializeGlobalSetup(rawSpecs(request.units));
    inputs.addAll(tracer.take());
  }

  const results: UnitResult[] = [];
  // Vitest's own `bail` calls the tests that it cancels skipped, so files run in growing batches instead.
  let size = request.bail && !instance.singleUse ? availableParallelism() : Infinity;
  for (; results.length < request.units.length && !results.some(hasFailure); size *= 2) {
    const units = request.units.slice(results.length, results.length + size);
    const run = (): Promise<void> => runSpecs(host, rawSpecs(units));
    await (request.shared ? inSharedWorkers(host, run) : run());
    inputs.addRest(tracer.take());
    const written = records.take();
    results.push(
      ...units.map((unit) =>
        unitResult(host, unit, specsOf(unit), written.get(checkout.absolute(unit)) ?? [], request),
      ),
    );
    const strays = instance.vitest.state.getUnhandledErrors().filter((error) => !error.VITEST_TEST_PATH);
    const explained = results.some(({ files }) => files[0]?.failure === CUT_SHORT);
    if (strays.length > 0 && !explained && !instance.vitest.config.dangerouslyIgnoreUnhandledErrors) throw crash(host);
  }
  return results;
}

export async function runSpecs({ instance }: Host, specs: Spec['raw'][]): Promise<void> {
  const { vitest } = instance;
  vitest.state.filesMap.clear();
  vitest.state.idMap.clear();
  // A type checker that is kept would give its earlier answer again.
  for (const project of instance.projects) project.typechecker = undefined;
  await vitest.runFiles(specs, false);
  if (!instance.workersAge) return;
  await vitest.pool?.close?.();
  vitest.pool = undefined;
}

function unitResult(
  host: Host,
  unit: string,
  specs: Spec[],
  written: WorkerRecord[],
  { cover }: RunRequest,
): UnitResult {
  const { instance, checkout, modules, inputs, records, dir } = host;
  const { state, config } = instance.vitest;
  const describe = (error: unknown): Failure => toFailure(error, checkout.root, dir);
  const tasks = state.filesMap.get(checkout.absolute(unit)) ?? [];
  const finished = tasks.filter(isFinished).length >= specs.length;
  // The worker died before any of the project's code ran.
  if (!finished && written.length === 0) throw crash(host);

  const unhandled = config.dangerouslyIgnoreUnhandledErrors
    ? undefined
    : state.getUnhandledErrors().find((error) => error.VITEST_TEST_PATH === checkout.absolute(unit));
  const result = fileResult(unit, tasks, describe);
  const failure = finished ? (result.failure ?? (unhandled && { ...describe(unhandled), unhandled: true })) : CUT_SHORT;

  const seen = written.flatMap((record) => record.seen?.trace ?? []);
  const traced = new Set(written.filter((record) => record.seen).map(({ project }) => project)).size >= specs.length;
  const sure = traced && specs.length > 0 && !failure && !specs.some(({ project }) => instance.sharesMemory(project));
  const trace = joinTraces([
    inputs.trace,
    ...seen.map((each) => withCompilation(each, modules)),
    ...(sure ? [] : [WHOLE_TREE]),
  ]);
  const covered = trace.loads.filter((file) => cover.has(file));
  // A file that did not load ran nothing. For any other, no record means that nothing could be measured.
  const measured = traced || (finished && result.tests.length === 0);
  const isTidy =
    specs.every(({ project }) => canShare(host, project)) && written.every((one) => one.seen?.tidy ?? true);
  const times = tasks.flatMap((task) => [task.setupDuration, task.collectDuration, task.result?.duration]);
  return {
    unit,
    files: [{ ...result, ...(failure && { failure }) }],
    trace,
    ...(sure && isTidy && { tidy: true }),
    ...(measured && { coverage: Object.fromEntries(covered.map((file) => [file, records.coverage(file, written)])) }),
    milliseconds: Math.round(times.reduce((sum: number, time) => sum + (time ?? 0), 0)),
  };
}

function crash({ instance }: Host): Error {
  const errors = instance.vitest.state.getUnhandledErrors().slice(0, 3);
  return Object.assign(new Error(), { stack: errors.map((error) => inspect(error)).join('\n') });
}
