import { mkdtempSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { digest } from '../../system/digest.ts';
import { isWithin } from '../../system/folders.ts';
import { entryFile } from '../../system/package.ts';
import { runnerMissing } from '../failures.ts';
import { findInstalled } from '../javascript/dependencies/installed.ts';
import { isConfined } from '../javascript/dependencies/unwritten.ts';
import { projectEnv } from '../javascript/environment.ts';
import { type HostProcess, startHost } from '../javascript/host.ts';
import { nodeProgram } from '../javascript/node.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import type { Workspace } from '../types.ts';
import type { HostApi } from './protocol.ts';

/** A host that is loading Vitest, and has yet to look at the project. */
export interface Launched {
  readonly command: readonly string[];
  readonly host: HostProcess<HostApi>;
}

/** A host with the project open. `early` serves if it has the Node and the Vitest that the checkout turned out to need. */
export async function openHost(
  project: JavaScriptProject,
  workspace: Workspace,
  temp: string,
  early?: Launched,
): Promise<HostProcess<HostApi>> {
  const command = hostCommand(project, workspace, workspace.root);
  const suits = early !== undefined && String(early.command) === String(command);
  if (!suits) await early?.host.close();
  if (!command) throw runnerMissing(project, 'Add vitest to the devDependencies of package.json, and install it.');
  const { host } = suits ? early : launch(project, workspace, command);
  const setup = {
    dir: project.dir,
    args: project.settings.args,
    env: projectEnv(project, workspace),
    preload: entryFile('vitest-worker.cjs'),
    temp: mkdtempSync(path.join(temp, 'host-')),
    typeRecord: path.join(workspace.temp, `${digest(project)}.tsbuildinfo`),
  };
  try {
    await host.call('open', setup, workspace.timeouts.run);
  } catch (error) {
    await host.close();
    throw error;
  }
  return host;
}

/** Loads the user's own Vitest before the checkout has any file, unless Node would need one in order to start. */
export function launchEarly(project: JavaScriptProject, workspace: Workspace): Launched | undefined {
  const { nodeArgs, envFiles = [] } = project.settings;
  const needsFiles = [...nodeArgs, ...envFiles].length > 0 || 'NODE_OPTIONS' in projectEnv(project, workspace);
  // Without a sandbox, the checkout gets a copy of the user's packages, which may not be there yet.
  if (needsFiles || project.dir !== '.' || !isConfined(workspace)) return undefined;
  const command = hostCommand(project, workspace, workspace.userRoot);
  const modules = path.join(workspace.userRoot, 'node_modules');
  // The sandbox shows a package that is linked from elsewhere only once the checkout has its links.
  if (!command || !isWithin(modules, command.at(-1) as string)) return undefined;
  workspace.sandbox.allow({ read: [modules] });
  return launch(project, workspace, command);
}

/** Undefined where `base` has no Vitest. */
function hostCommand(project: JavaScriptProject, workspace: Workspace, base: string): string[] | undefined {
  const vitest = findInstalled(base, project.dir, 'vitest');
  if (!vitest) return undefined;
  const node = nodeProgram(projectEnv(project, workspace));
  return [node, ...project.settings.nodeArgs, entryFile('vitest-host.mjs'), workspace.root, realpathSync(vitest)];
}

function launch(project: JavaScriptProject, workspace: Workspace, command: readonly string[]): Launched {
  const options = {
    sandbox: workspace.sandbox,
    cwd: path.join(workspace.root, project.dir),
    env: projectEnv(project, workspace),
  };
  return { command, host: startHost<HostApi>(project, command, options) };
}
