import { mkdtempSync, rmSync } from 'node:fs';
import path from 'node:path';
import { installedVersion } from '../javascript/dependencies/installed.ts';
import type { HostProcess } from '../javascript/host.ts';
import { isTested } from '../javascript/versions.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import type { Session } from '../session-types.ts';
import type { Booted, Workspace } from '../types.ts';
import { type Launched, launchEarly, openHost } from './launch.ts';
import type { HostApi } from './protocol.ts';
import { refuseUninstalled } from './uninstalled.ts';

/** The host uses private members of Vitest, which any release may change. */
const KEPT_WARM = { 1: [6, 6], 2: [0, 1], 3: [0, 2], 4: [0, 1], 5: [0, 1] } as const;

export function bootSession(project: JavaScriptProject, workspace: Workspace): Booted | undefined {
  const early = launchEarly(project, workspace);
  return early && { start: () => startSession(project, workspace, early), abandon: early.host.close };
}

export async function startSession(
  project: JavaScriptProject,
  workspace: Workspace,
  early?: Launched,
): Promise<Session> {
  const version = installedVersion(workspace.root, project.dir, 'vitest');
  if (version !== '' && !isTested(version, KEPT_WARM)) {
    await early?.host.close();
    return (await import('./cold.ts')).coldSession(project, workspace, Number.parseInt(version, 10) > 1);
  }
  const seconds = workspace.timeouts.run;
  const temp = mkdtempSync(path.join(workspace.temp, 'vitest-'));
  let host: HostProcess<HostApi> | undefined = await openHost(project, workspace, temp, early);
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
    screen: async (request) => (await ready()).call('screen', request, seconds),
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
