import fs from 'node:fs';
import { getHeapStatistics } from 'node:v8';
import type { Tracer } from '../../javascript/tracer.ts';
import { joinTraces } from '../../javascript/traces.ts';
import type { HostSettings, Ran } from '../protocol.ts';
import type { Environment, GlobalConfig, Jest, RuntimeClass, ScriptTransformer, Test } from './jest-api.ts';
import { Leftovers } from './leftovers.ts';
import { Meter } from './meter.ts';
import { Observer, type Surroundings } from './observer.ts';
import { Outcome } from './results.ts';
import { TsJest } from './ts-jest.ts';

const { writeFileSync } = fs;

/** Sandboxes are not always collected, so a process ends once its heap has grown by this much, or doubled. */
const MOST_GROWTH = 500 * 2 ** 20;

/** Runs test files in this process, one at a time, each in a sandbox of Jest's own making. */
export class Sandboxes {
  private readonly jest: Jest;
  private readonly config: GlobalConfig;
  private readonly settings: HostSettings;
  private readonly around: Surroundings;
  private readonly transformCaches = new Set<Map<string, unknown>>();
  private firstHeap: number | undefined;
  private current: { outcome: Outcome; observer: Observer; leftovers: Leftovers } | undefined;

  constructor(jest: Jest, config: GlobalConfig, settings: HostSettings, tracer: Tracer) {
    [this.jest, this.config, this.settings] = [jest, config, settings];
    this.around = { root: settings.root, tracer, meter: new Meter(), tsJest: new TsJest(), typeReads: new Map() };

    // Jest makes one `Runtime` for each file, whatever environment the file asks for.
    const exported = jest.load('jest-runtime');
    const construct = (target: RuntimeClass, args: ConstructorParameters<RuntimeClass>, made: RuntimeClass): object => {
      this.enter(args[1], args[3]);
      return Reflect.construct(target, args, made);
    };
    exported.default = new Proxy(exported.default, { construct });

    // Jest catches these while a test runs. One that comes between two files is from a test that is over.
    process.on('uncaughtException', (error) => this.giveUp(error));
    process.on('exit', (code) => this.giveUp(new Error(`process.exit(${code}) cut the run of this file short`)));
  }

  /** These absolute paths have changed. */
  update(files: readonly string[]): void {
    for (const cache of this.transformCaches) cache.clear();
    this.around.typeReads.clear();
    this.around.tsJest.update(files);
  }

  async run(unit: string, tests: readonly Test[], cover: ReadonlySet<string>): Promise<Ran> {
    const began = performance.now();
    const outcome = new Outcome(unit, this.settings.root, this.settings.dir);
    const [observer, leftovers] = [new Observer(this.around, unit, cover), new Leftovers()];
    this.current = { outcome, observer, leftovers };
    for (const test of tests) {
      const scheduler = await this.jest.load('@jest/core').createTestScheduler(this.config, { firstRun: true });
      const watcher = new (this.jest.load('jest-watcher').TestWatcher)({ isWatchMode: false });
      for (const suite of (await scheduler.scheduleTests([test], watcher)).testResults) outcome.add(suite);
      observer.leave();
    }
    this.current = undefined;

    const clean = await leftovers.clear();
    const { trace, lasting, ...measured } = observer.finish();
    const file = outcome.result();
    // A type error in a module that a test loads late may be mended by any new file.
    const uncompiled = file.tests.some(({ failure }) => failure?.message.startsWith('TSError'));
    const unsure = file.failure !== undefined || uncompiled || !observer.entered;
    const result = {
      unit,
      files: [file],
      trace: joinTraces([trace, { beyond: unsure ? 'tree' : 'nothing' }]),
      ...(observer.entered && measured),
      milliseconds: Math.round(performance.now() - began),
    };
    return { result, lasting, health: this.isSpent() ? 'spent' : clean ? 'fit' : 'leaky' };
  }

  private isSpent(): boolean {
    const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
    this.firstHeap ??= used;
    return used > Math.min(this.firstHeap + Math.max(this.firstHeap, MOST_GROWTH), limit * 0.7);
  }

  private enter(environment: Environment, transformer: ScriptTransformer): void {
    environment.global.process.env.JEST_WORKER_ID = String(this.settings.workerId);
    this.transformCaches.add(transformer._cache.transformedFiles);
    this.current?.observer.enter(environment, transformer);
    this.current?.outcome.listen(environment);
    this.current?.leftovers.watch(environment);
  }

  /** Leaves the result so far where the session will look for it, and ends the process. */
  private giveUp(error: unknown): void {
    const { outcome } = this.current ?? {};
    if (!outcome) return;
    this.current = undefined;
    outcome.cutShort(error);
    writeFileSync(this.settings.lastWords, JSON.stringify(outcome.result()));
    process.exit(1);
  }
}
