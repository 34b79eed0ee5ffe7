import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import type { Change } from '../../git/tree.ts';
import { isWithin } from '../../system/folders.ts';
import { RunTimeout } from '../failures.ts';
import { hasFailure } from '../results.ts';
import { joinTraces } from '../javascript/traces.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import type { Trace, UnitResult } from '../result-types.ts';
import type { Listing, RunRequest, Session } from '../session-types.ts';
import type { Runner, Workspace } from '../types.ts';
import type { Opened } from './protocol.ts';
import { Worker } from './worker.ts';

/** Another process pays once the work that is left would take this many times as long as its start. */
const WORTH_A_PROCESS = 12;

export class JestSession implements Session {
  private readonly project: JavaScriptProject;
  private readonly workspace: Workspace;
  private readonly reaches: Runner['reaches'];
  private readonly folder: string;
  private readonly first: Worker;
  private readonly workers: Worker[];
  /** What the processes and their transform cache have read once and for all. Every result depends on it. */
  private lasting: Trace = joinTraces([]);
  private firstFileMilliseconds: number | undefined;

  private constructor(project: JavaScriptProject, workspace: Workspace, reaches: Runner['reaches']) {
    [this.project, this.workspace, this.reaches] = [project, workspace, reaches];
    this.folder = mkdtempSync(path.join(workspace.temp, 'jest-'));
    this.first = new Worker(project, workspace, this.folder, 1);
    this.workers = [this.first];
  }

  static async start(project: JavaScriptProject, workspace: Workspace, reaches: Runner['reaches']): Promise<Session> {
    const session = new JestSession(project, workspace, reaches);
    try {
      session.lasting = (await session.first.ready()).opened.trace;
      return session;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  update(changes: readonly Change[]): Promise<boolean> {
    for (const worker of this.workers) worker.tell(changes);
    return Promise.resolve(!changes.some((change) => this.isOutdatedBy(change)));
  }

  async list(): Promise<Listing> {
    const { host, opened } = await this.first.ready();
    const files = await host.call('list', undefined, this.workspace.timeouts.run);
    const { harness, serial, trace } = opened;
    // In one process, files share Node's own modules, which the host puts back after each.
    const sharesProcess = serial && files.length > 1;
    return { units: files.map((id) => ({ id, files: [id] })), harness, serial, sharesProcess, oneCore: true, trace };
  }

  async related(paths: readonly string[]): Promise<string[]> {
    const { host } = await this.first.ready();
    return host.call('related', [...paths], this.workspace.timeouts.run);
  }

  async run(request: RunRequest): Promise<UnitResult[]> {
    if (request.whole) return this.runOwnCommand(request);
    const { opened } = await this.first.ready();
    if (!opened.hasGlobalHooks) return this.runUnits(request, opened, joinTraces([]));

    const results = await this.runUnits(request, opened, await this.globalHook('globalSetup', request));
    if (this.first.warm) await this.globalHook('globalTeardown', request);
    // The hooks expect a process that has not run them before.
    await this.first.close();
    return results;
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close()));
    rmSync(this.folder, { recursive: true, force: true });
  }

  private async runOwnCommand(request: RunRequest): Promise<UnitResult[]> {
    // What a test left open in a warm process, such as a port, would be in the way.
    await Promise.all(this.workers.map((worker) => worker.close()));
    const { coldSession } = await import('./cold.ts');
    return coldSession(this.project, this.workspace).run(request);
  }

  private async runUnits(request: RunRequest, opened: Opened, setup: Trace): Promise<UnitResult[]> {
    const began = performance.now();
    const queue = [...request.units];
    const results = new Map<string, UnitResult>();
    const most = opened.serial ? 1 : Math.min(availableParallelism(), Math.max(opened.maxWorkers, 2));
    const loops: Promise<void>[] = [];
    const errors: unknown[] = [];

    const fail = (error: unknown): void => {
      errors.push(error);
      queue.length = 0;
    };
    const work = async (worker: Worker): Promise<void> => {
      for (let unit = queue.shift(); unit !== undefined; unit = queue.shift()) {
        if (opened.hasGlobalHooks && !worker.warm) await this.globalHook('globalSetup', request);
        const seconds = request.timeoutSeconds - (performance.now() - began) / 1000;
        const { result, lasting } = await worker.run(unit, request.cover, Math.max(seconds, 0));
        this.lasting = joinTraces([this.lasting, lasting]);
        results.set(unit, result);
        if (request.bail && hasFailure(result)) queue.length = 0;
        // The first file pays for loading Jest and a compiler, as it would in another process. It says little of the rest.
        this.firstFileMilliseconds ??= result.milliseconds;
        const cost = WORTH_A_PROCESS * this.first.startMilliseconds + 2 * this.firstFileMilliseconds;
        const worthIt = queue.length * result.milliseconds > cost;
        if (results.size > 1 && worthIt && loops.length < most) addLoop();
      }
      if (!opened.hasGlobalHooks) await worker.endRun();
    };
    const addLoop = (): void => {
      const at = loops.length;
      const worker = (this.workers[at] ??= new Worker(this.project, this.workspace, this.folder, at + 1));
      loops.push(work(worker).catch(fail));
    };
    do addLoop();
    while (queue.length > 0 && this.workers[loops.length]?.warm);
    for (const loop of loops) await loop;

    const [error] = errors;
    if (error instanceof RunTimeout) throw new RunTimeout(this.project, request.timeoutSeconds, error.output);
    if (errors.length > 0) throw error;
    return request.units
      .flatMap((unit) => results.get(unit) ?? [])
      .map((result) => ({ ...result, trace: joinTraces([result.trace, this.lasting, setup]) }));
  }

  private async globalHook(name: 'globalSetup' | 'globalTeardown', { units }: RunRequest): Promise<Trace> {
    const { host } = await this.first.ready();
    return host.call('globalHook', { name, units: [...units] }, this.workspace.timeouts.run);
  }

  private isOutdatedBy(change: Change): boolean {
    const { reads, lists, beyond } = this.lasting;
    if (reads.includes(change.path) || beyond === 'tree' || beyond === 'subprocess') return true;
    if (!(change.before && change.after) && lists.some((folder) => isWithin(folder, change.path))) return true;
    // Jest and Babel remember the settings of every folder that they have been in, which may be the changed file's.
    const neighbour = path.posix.join(path.posix.dirname(change.path), '*');
    return this.reaches(change, { ...this.lasting, loads: [neighbour] }, this.project);
  }
}
