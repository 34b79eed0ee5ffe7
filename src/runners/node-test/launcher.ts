import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { writeInside } from '../../sandbox/files.ts';
import { entryFile } from '../../system/package.ts';
import { OUTPUT_LIMIT, type Running, start } from '../../system/process.ts';
import { runnerCrashed, RunTimeout } from '../failures.ts';
import { projectEnv } from '../javascript/environment.ts';
import { joinTraces } from '../javascript/traces.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import type { UnitResult } from '../result-types.ts';
import type { RunRequest } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import type { NodeArguments } from './arguments.ts';
import { sourceOf } from './built.ts';
import { dependenciesOf } from './dependencies.ts';
import { type ProcessRecord, type Task, TASK_VARIABLE } from './records.ts';
import { withScriptAsTest } from './plain-script.ts';
import { fileResult } from './results.ts';

/** Runs the test files of one request, each in the process that `node --test` would start for it. */
export class Launcher {
  private readonly command: readonly string[];
  private readonly env: Record<string, string | undefined>;
  private readonly task: Omit<Task, 'report'>;
  private readonly project: JavaScriptProject;
  private readonly workspace: Workspace;
  private readonly seconds: number;
  private readonly folder: string;
  private readonly running = new Set<Running>();
  private readonly timer: NodeJS.Timeout;
  private readonly direct: boolean;
  private late = false;
  private started = 0;

  constructor(
    node: string,
    args: NodeArguments,
    project: JavaScriptProject,
    workspace: Workspace,
    request: RunRequest,
  ) {
    [this.project, this.workspace, this.seconds] = [project, workspace, request.timeoutSeconds];
    const { root, temp } = workspace;
    this.folder = mkdtempSync(path.join(temp, 'node-test-'));
    const cover = request.cover.size > 0 ? path.join(this.folder, 'cover.json') : undefined;
    if (cover) writeInside(cover, JSON.stringify([...request.cover].map((file) => path.join(root, file))));

    // Only `node --test` itself can run a global setup.
    this.direct = args.globalSetup === undefined;
    const viaRunner = this.direct ? [] : ['--test', `--test-global-setup=${args.globalSetup}`];
    this.command = [node, `--require=${entryFile('node-test-preload.cjs')}`, ...args.flags, ...viaRunner];
    const env = projectEnv(project, workspace);
    this.env = { ...env, ...args.env, NODE_TEST_CONTEXT: this.direct ? 'child-v8' : undefined };
    this.task = { root, cover, preloads: [...args.preloads, env.NODE_OPTIONS].join(' ').trim() };
    this.timer = setTimeout(() => {
      this.late = true;
      for (const child of this.running) child.kill();
    }, this.seconds * 1000);
  }

  async run(unit: string): Promise<UnitResult> {
    const { project, workspace } = this;
    const { root } = workspace;
    const report = path.join(this.folder, `${this.started++}.jsonl`);
    writeInside(report, '');
    const began = performance.now();
    let stderr = '';
    const child = start([...this.command, path.join(root, unit)], {
      sandbox: workspace.sandbox,
      cwd: path.join(root, project.dir),
      env: { ...this.env, [TASK_VARIABLE]: JSON.stringify({ ...this.task, report } satisfies Task) },
      // A direct child's stdout holds Node's binary events.
      onOutput: (text, stream) => {
        if (stream === 'stderr' || !this.direct) stderr = (stderr + text).slice(-OUTPUT_LIMIT);
      },
    });
    this.running.add(child);
    const { code } = await child.exit;
    this.running.delete(child);
    if (this.late) throw new RunTimeout(project, this.seconds, `${unit} was still running.\n${stderr}`);
    if (code === undefined) throw runnerCrashed(project, `The process of ${unit} was killed.\n${stderr}`);

    const lines = readFileSync(report, 'utf8').split('\n').slice(0, -1);
    const records = lines.map((line) => JSON.parse(line) as ProcessRecord);
    if (!records.some(({ type }) => type === 'exit' || type === 'uncaught')) throw runnerCrashed(project, stderr);
    const reported = fileResult(sourceOf(unit, workspace.tree), { records, code, stderr }, root, project.dir);
    const isNamed = project.settings.args.some((arg) => path.posix.join(project.dir, arg) === unit);
    const result = await withScriptAsTest(reported, workspace.tree, isNamed);
    const seen = joinTraces(records.flatMap((record) => (record.type === 'trace' ? [record.trace] : [])));
    const scripts = records.find((record) => record.type === 'exit')?.scripts;
    const { trace, coverage } = dependenciesOf({ trace: seen, scripts }, [result], root);
    const unseen = !this.direct || result.file !== unit;
    return {
      unit,
      files: [result],
      trace: joinTraces([trace, { loads: [unit], beyond: unseen ? 'subprocess' : 'nothing' }]),
      ...(this.task.cover && coverage && { coverage }),
      milliseconds: Math.round(performance.now() - began),
    };
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    for (const child of this.running) child.kill();
    await Promise.all([...this.running].map((child) => child.exit));
    rmSync(this.folder, { recursive: true, force: true });
  }
}
