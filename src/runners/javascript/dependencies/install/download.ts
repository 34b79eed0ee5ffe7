import fs from 'node:fs';
import path from 'node:path';
import { TddError } from '../../../../system/errors.ts';
import { makeFolder, markUsed } from '../../../store.ts';
import type { Host } from '../../../types.ts';
import type { Manager } from '../manager.ts';
import { commandsOf } from './commands.ts';
import { runStep, type InstallStep } from './step.ts';
import { readUserConfig, variablesIn } from './user-config.ts';

const UNREACHABLE = /ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH|ETIMEDOUT|\bE?40[13]\b/;

/** The manager ran, and could not get the packages. */
export class DownloadFailed extends TddError {}

export interface Download extends InstallStep {
  readonly manager: Manager;
  /** The commands to try, in order. */
  readonly attempts: readonly string[][];
  /** Names what is installed, for messages. */
  readonly label: string;
}

export async function download({ manager: { name }, attempts, label, ...step }: Download, host: Host): Promise<void> {
  let output = '';
  for (const command of attempts) {
    const result = await runStep(command, step, host);
    if (result.code === 0) return;
    if (result.timedOut) {
      throw new TddError(
        `${name} did not install ${label} within ${host.timeouts.install} seconds.`,
        'Check the network, or raise `timeouts.install` in .tdd.config.json.',
        result.output,
      );
    }
    if (result.missing)
      throw new TddError(`${name} is needed to install ${label}, and is not on PATH.`, `Install ${name}.`);
    output = result.output;
    if (UNREACHABLE.test(output)) break;
  }
  throw new DownloadFailed(
    `${name} could not install ${label}.`,
    `Check that the registry can be reached, and that \`${name} install\` works on that commit.`,
    output,
  );
}

/** Installs a package that tdd itself chose, in an empty folder. */
export async function downloadTool(name: string, version: string, folder: string, host: Host): Promise<void> {
  host.note(`Fetching ${name}@${version}`);
  fs.writeFileSync(
    path.join(folder, 'package.json'),
    JSON.stringify({ private: true, dependencies: { [name]: version } }),
  );
  const manager = { name: 'npm', lockfile: undefined } as const;
  const shared = sharedDownloads(host);
  const { unfrozen, env } = commandsOf(manager, { shared, own: folder }, false);
  const user = await readUserConfig('.', host);
  const variables = variablesIn(Object.values(user.files)).map((one) => [one, process.env[one] ?? ''] as const);
  await download(
    {
      manager,
      attempts: unfrozen.slice(0, 1).map((args) => ['npm', ...args]),
      label: `${name}@${version}`,
      cwd: folder,
      user: { files: user.files, env: { ...Object.fromEntries(variables), ...user.env } },
      env,
      access: { write: [folder, shared] },
    },
    host,
  );
}

/** The managers' own caches. The folder is marked as an entry of the store, so that the store's cap covers it. */
export function sharedDownloads({ store }: Host): string {
  const folder = path.join(store, 'node-downloads');
  makeFolder(folder);
  markUsed(folder);
  return folder;
}
