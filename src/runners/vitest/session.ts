import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import path from 'node:path';
import { entryFile } from '../../system/package.ts';
import { runnerMissing } from '../failures.ts';
import { findInstalled } from '../javascript/dependencies/installed.ts';
import { projectEnv } from '../javascript/environment.ts';
import { type HostProcess, startHost } from '../javascript/host.ts';
import { nodeProgram } from '../javascript/node.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import type { Session, Workspace } from '../types.ts';
import type { HostApi } from './protocol.ts';
import { refuseUninstalled } from './uninstalled.ts';

export async function startSession(project: JavaScriptProject, workspace: Workspace): Promise<Session> {
  const seconds = workspace.timeouts.run;
  const temp = mkdtempSync(path.join(workspace.temp, 'vitest-'));
  let host: HostProcess<HostApi> | undefined = await openHost(project, workspace, temp);
  const ready = async (): Promise<HostProcess<HostApi>> => (host ??= await openHost(project, workspace, temp));

  return {
    async update(changes) {
      const paths = changes.map(({ path: file, before, after }) => ({
        path: file,
        moved: before?.mode !== after?.mode || !after || after.mode === 'symlink',
      }));
      return host !== undefined && (paths.length === 0 || host.call('update', paths, seconds));
    },
    list: async () => (await ready()).call('list', undefined, seconds),
    related: async (paths) => (await ready()).call('related', paths, seconds),
    async run(request) {
      const { results, spent } = await (await ready()).call('run', request, request.timeoutSeconds);
      if (spent) {
        await host?.close();
        host = undefined;
      }
      await refuseUninstalled(results, workspace);
      return results;
    },
    async close() {
      await host?.close();
      try {
        rmSync(temp, { recursive: true, force: true });
      } catch {
        // A dying worker still writes to it. It goes with the checkout.
      }
    },
  };
}

async function openHost(project: JavaScriptProject, workspace: Workspace, temp: string): Promise<HostProcess<HostApi>> {
  const { dir, settings } = project;
  const vitest = findInstalled(workspace.root, dir, 'vitest');
  if (!vitest) throw runnerMissing(project, 'Add vitest to the devDependencies of package.json, and install it.');
  const env = projectEnv(project, workspace);
  const host = startHost<HostApi>(
    project,
    [await nodeProgram(env), ...settings.nodeArgs, entryFile('vitest-host.mjs')],
    {
      cwd: path.join(workspace.root, dir),
      env,
    },
  );
  const setup = {
    root: workspace.root,
    dir,
    args: settings.args,
    vitest: realpathSync(vitest),
    preload: entryFile('vitest-worker.cjs'),
    temp: mkdtempSync(path.join(temp, 'host-')),
  };
  try {
    await host.call('open', setup, workspace.timeouts.run);
  } catch (error) {
    await host.close();
    throw error;
  }
  return host;
}
