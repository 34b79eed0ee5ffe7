import { realpathSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path, { posix } from 'node:path';
import pLimit from 'p-limit';
import { stringsIn } from '../../system/json.ts';
import { run } from '../../system/process.ts';
import { runnerCrashed } from '../failures.ts';
import { projectEnv } from '../javascript/environment.ts';
import { nodeProgram } from '../javascript/node.ts';
import { hasFailure } from '../results.ts';
import { readPackage } from '../javascript/packages.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import type { UnitResult } from '../result-types.ts';
import type { Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { readArguments } from './arguments.ts';
import { sourceOf } from './built.ts';
import { findTestFiles } from './files.ts';
import { Launcher } from './launcher.ts';

/** Each file runs in a process of its own, so nothing is kept from one tree to the next. */
export async function startSession(project: JavaScriptProject, workspace: Workspace): Promise<Session> {
  const { root } = workspace;
  const cwd = path.join(root, project.dir);
  const args = readArguments(project.settings);
  const { node, version } = await findNode(project, workspace);
  let launcher: Launcher | undefined;

  return {
    update: () => Promise.resolve(true),

    async list() {
      const { manifest } = await readPackage(workspace.tree, project.dir);
      const files = findTestFiles({ cwd, version, args, scripts: [...stringsIn(manifest.scripts).values()] });
      const preloads = args.preloads.flatMap((name) =>
        ['', '.js', '.cjs', '.ts', '/index.js'].map((ending) => posix.join(project.dir, name + ending)),
      );
      return {
        units: files
          .map((file) => path.relative(root, file))
          .map((id) => ({ id, files: [sourceOf(id, workspace.tree)] })),
        harness: preloads.filter((file) => workspace.tree.has(file)),
        serial: args.serial,
        sharesProcess: args.oneProcess !== undefined && files.length > 1,
        trace: { loads: [], reads: [], lists: [], packages: [], beyond: 'nothing' },
      };
    },

    async run(request) {
      if (request.whole)
        return (await import('./one-process.ts')).runInOneProcess(node, args, project, workspace, request);
      const current = (launcher = new Launcher(node, args, project, workspace, request));
      const limit = pLimit(args.serial ? 1 : availableParallelism());
      let stopped = false;
      const runUnit = async (unit: string): Promise<UnitResult[]> => {
        if (stopped) return [];
        const result = await current.run(unit);
        stopped ||= request.bail && hasFailure(result);
        return [result];
      };
      try {
        return (await limit.map(request.units, runUnit)).flat();
      } finally {
        stopped = true;
        await current.close();
      }
    },

    close: async () => launcher?.close(),
  };
}

/** The Node that the test script would start. */
async function findNode(project: JavaScriptProject, workspace: Workspace): Promise<{ node: string; version: string }> {
  const env = projectEnv(project, workspace);
  const node = nodeProgram(env);
  if (realpathSync(node) === realpathSync(process.execPath)) return { node, version: process.version };
  const cwd = path.join(workspace.root, project.dir);
  const options = { sandbox: workspace.sandbox, cwd, env, timeoutSeconds: workspace.timeouts.run };
  const { code, output } = await run([node, '--version'], options);
  const [version] = /^v\d+\.\d+\.\d+/m.exec(output) ?? [];
  if (code !== 0 || version === undefined) throw runnerCrashed(project, output);
  return { node, version };
}
