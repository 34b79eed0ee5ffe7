import fs from 'node:fs';
import path from 'node:path';
import { machineEnv } from '../../../../sandbox/environment.ts';
import { writeInside } from '../../../../sandbox/files.ts';
import type { Access } from '../../../../sandbox/sandbox.ts';
import { type Exit, run } from '../../../../system/process.ts';
import { createScratch } from '../../../../system/scratch.ts';
import { makeFolder } from '../../../store.ts';
import type { Host } from '../../../types.ts';
import { certificateFiles, type UserConfig } from './user-config.ts';

const PLACES = ['HOME', 'TMPDIR', 'PATH'];
const QUIET = {
  CI: 'true',
  NO_COLOR: '1',
  GIT_TERMINAL_PROMPT: '0',
  COREPACK_ENABLE_DOWNLOAD_PROMPT: '0',
  COREPACK_ENABLE_PROJECT_SPEC: '0',
  YARN_IGNORE_PATH: '1',
};

export interface InstallStep {
  readonly cwd: string;
  readonly user: UserConfig;
  readonly env: Readonly<Record<string, string>>;
  readonly access: Access;
}

/** Runs one command of an install, confined, in a home that holds nothing but `user`. */
export async function runStep(
  command: readonly string[],
  step: InstallStep,
  host: Host,
): Promise<Exit & { timedOut: boolean }> {
  const { cwd, user, env, access } = step;
  const scratch = createScratch();
  const [home, temp] = [path.join(scratch.path, 'home'), path.join(scratch.path, 'tmp')];
  try {
    for (const folder of [home, temp, ...(access.write ?? [])]) makeFolder(folder);
    writeFiles(home, Object.entries(user.files));
    return await run(command, {
      cwd,
      env: { ...user.env, ...machineEnv(), ...QUIET, ...env, HOME: home, TMPDIR: temp },
      sandbox: host.sandbox.forInstall({
        ...access,
        read: [...(access.read ?? []), ...certificateFiles(user)],
        write: [...(access.write ?? []), scratch.path],
      }),
      timeoutSeconds: host.timeouts.install,
    });
  } finally {
    scratch.remove();
  }
}

/** What the policy gives to tests. Install scripts get it too, and no download does. */
export function policyVariables({ env }: Host): Record<string, string> {
  const machine = machineEnv();
  const isAdded = ([name, value]: [string, string]): boolean => !PLACES.includes(name) && machine[name] !== value;
  return Object.fromEntries(Object.entries(env).filter(isAdded));
}

export function writeFiles(folder: string, files: Iterable<readonly [string, string | Buffer]>): void {
  for (const [name, content] of files) {
    const file = path.join(fs.realpathSync(folder), name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    writeInside(file, content);
  }
}
