import path from 'node:path';
import { remember } from '../../../../system/collections.ts';
import { fillOnce, makeFolder } from '../../../store.ts';
import type { Host } from '../../../types.ts';
import { isBerry, type Manager } from '../manager.ts';
import { downloadTool } from './download.ts';
import { runStep } from './step.ts';

/** The last pnpm that runs on Node 20. It reads the lockfiles of later ones. */
const PNPM_FOR_NODE_20 = 10;
/** An earlier one cannot download on Node 20. This one reads its lockfiles. */
const OLDEST_PNPM = 7;

const programs = new Map<string, Promise<string>>();

/** The manager on PATH where its version suits the project; else one that npm fetches into `managersFolder`. */
export function managerProgram(manager: Manager, host: Host): Promise<string> {
  const { name } = manager;
  if (name === 'npm' || name === 'bun') return Promise.resolve(name);
  const major = majorToRun(manager);
  const packageName = isBerry(manager) ? '@yarnpkg/cli-dist' : name;
  const version = String(major ?? PNPM_FOR_NODE_20);
  const folder = path.join(managersFolder(host), `${packageName.replace('/', '+')}@${version}`);

  return remember(programs, `${folder} ${major}`, async () => {
    const cwd = managersFolder(host);
    makeFolder(cwd);
    const probe = { cwd, user: { files: {}, env: {} }, env: {}, access: { read: [cwd] } };
    const { code, output } = await runStep([name, '--version'], probe, host);
    if (code === 0 && (major === undefined || Number.parseInt(output, 10) === major)) return name;
    await fillOnce(folder, host, () => downloadTool(packageName, version, folder, host));
    return path.join(folder, 'node_modules', '.bin', name);
  });
}

export function managersFolder({ store }: Host): string {
  return path.join(store, 'package-managers');
}

export function majorToRun(manager: Manager): number | undefined {
  const { name, major } = manager;
  if (major === undefined) return undefined;
  // Yarn 2 was never published as a package.
  if (isBerry(manager)) return Math.max(major, 3);
  if (name !== 'pnpm') return major;
  const latest = process.version.startsWith('v20.') ? PNPM_FOR_NODE_20 : Infinity;
  return Math.min(Math.max(major, OLDEST_PNPM), latest);
}
