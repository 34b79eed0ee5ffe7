import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Change } from '../../git/tree.ts';
import { entryFile } from '../../system/package.ts';
import { WHOLE_TREE } from '../failures.ts';
import { projectEnv } from '../javascript/environment.ts';
import { type HostProcess, startHost } from '../javascript/host.ts';
import { nodeProgram } from '../javascript/node.ts';
import { joinTraces } from '../javascript/traces.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import type { FileResult } from '../result-types.ts';
import type { Workspace } from '../types.ts';
import type { JestHost, Opened, Ran } from './protocol.ts';

/** One of a session's processes. It starts when it is needed, and again after it has ended. */
export class Worker {
  /** How long the latest start took. */
  startMilliseconds = 0;
  private readonly project: JavaScriptProject;
  private readonly workspace: Workspace;
  private readonly folder: string;
  private readonly id: number;
  private readonly lastWords: string;
  private current: { host: HostProcess<JestHost>; opened?: Opened } | undefined;
  private unheard: Change[] = [];
  private leaky = false;

  constructor(project: JavaScriptProject, workspace: Workspace, folder: string, id: number) {
    [this.project, this.workspace, this.folder, this.id] = [project, workspace, folder, id];
    this.lastWords = path.join(folder, `last-words-${id}.json`);
  }

  get warm(): boolean {
    return this.current?.host.alive ?? false;
  }

  tell(changes: readonly Change[]): void {
    this.unheard = this.unheard.concat(changes);
  }

  /** A host that knows the tree that is laid now. */
  async ready(): Promise<{ host: HostProcess<JestHost>; opened: Opened }> {
    const { project, workspace } = this;
    const changes = this.unheard.splice(0);
    const { host, opened } = this.current ?? {};
    if (host?.alive && opened) {
      const moved = changes.some(({ before, after }) => !before || !after);
      const paths = changes.map((change) => change.path);
      if (paths.length > 0) await host.call('update', { paths, moved }, workspace.timeouts.run);
      return { host, opened };
    }

    const began = performance.now();
    const env = { NODE_ENV: 'test', ...projectEnv(project, workspace) };
    const command = [nodeProgram(env), ...project.settings.nodeArgs, entryFile('jest-host.cjs')];
    const fresh = startHost<JestHost>(project, command, {
      sandbox: workspace.sandbox,
      cwd: path.join(workspace.root, project.dir),
      env,
    });
    this.current = { host: fresh };
    const settings = {
      root: workspace.root,
      dir: project.dir,
      args: project.settings.args,
      cacheDirectory: path.join(this.folder, 'cache'),
      lastWords: this.lastWords,
      workerId: this.id,
    };
    const started = { host: fresh, opened: await fresh.call('open', settings, workspace.timeouts.run) };
    this.startMilliseconds = performance.now() - began;
    return (this.current = started);
  }

  async run(unit: string, cover: ReadonlySet<string>, seconds: number): Promise<Omit<Ran, 'health'>> {
    const { host } = await this.ready();
    const began = performance.now();
    rmSync(this.lastWords, { force: true });
    try {
      const ran = await host.call('run', { unit, cover }, seconds);
      this.leaky ||= ran.health === 'leaky';
      if (ran.health === 'spent') await this.close();
      return ran;
    } catch (error) {
      if (!existsSync(this.lastWords)) throw error;
      const files = [JSON.parse(readFileSync(this.lastWords, 'utf8')) as FileResult];
      const milliseconds = Math.round(performance.now() - began);
      return { result: { unit, files, trace: WHOLE_TREE, milliseconds }, lasting: joinTraces([]) };
    }
  }

  /** Jest's own workers share what a test leaves open within one run, but never with the next. */
  async endRun(): Promise<void> {
    if (this.leaky) await this.close();
  }

  async close(): Promise<void> {
    this.leaky = false;
    await this.current?.host.close();
  }
}
