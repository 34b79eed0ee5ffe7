import { posix } from 'node:path';
import type { Tree } from '../../../git/tree.ts';
import { readPackage } from '../packages.ts';

export interface Manager {
  readonly name: 'npm' | 'pnpm' | 'yarn' | 'bun';
  /** The major version that the project needs, where it matters. */
  readonly major?: number;
  /** The path of its lockfile, if the tree has one. */
  readonly lockfile: string | undefined;
}

const LOCKFILES: Record<Manager['name'], string[]> = {
  pnpm: ['pnpm-lock.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['npm-shrinkwrap.json', 'package-lock.json'],
};

/** The package manager of the packages in `root`: the one that the manifest names, else the one whose files are there. */
export async function managerOf(tree: Tree, root: string): Promise<Manager> {
  const has = (name: string): boolean => tree.has(posix.join(root, name));
  const { packageManager } = (await readPackage(tree, root)).manifest;
  const [, declared, declaredMajor] = /^(\w+)@\D*(\d+)/.exec(String(packageManager)) ?? [];
  const names = Object.keys(LOCKFILES) as Manager['name'][];
  const name =
    names.find((candidate) => candidate === declared) ??
    names.find((candidate) => LOCKFILES[candidate].some(has)) ??
    (has('pnpm-workspace.yaml') ? 'pnpm' : has('.yarnrc.yml') ? 'yarn' : 'npm');
  const file = LOCKFILES[name].find(has);
  const lockfile = file && posix.join(root, file);
  if (name === 'npm' || name === 'bun') return { name, lockfile };
  if (name === declared) return { name, major: Number(declaredMajor), lockfile };

  const head = lockfile ? ((await tree.bytes(lockfile))?.toString('utf8', 0, 400) ?? '') : '';
  if (name === 'pnpm') {
    const format = /lockfileVersion: '?(\d+)/.exec(head)?.[1];
    return { name, lockfile, ...(format === '5' && { major: 7 }), ...(format === '6' && { major: 8 }) };
  }
  const format = Number(/__metadata:\s+version: (\d+)/.exec(head)?.[1] ?? (!lockfile && has('.yarnrc.yml') ? 8 : 0));
  return { name, major: format === 0 ? 1 : format < 8 ? 3 : 4, lockfile };
}

export function isBerry({ name, major = 1 }: Manager): boolean {
  return name === 'yarn' && major > 1;
}

/** The npm package that provides a manager. */
export function managerPackage(manager: Manager): string {
  if (isBerry(manager)) return `@yarnpkg/cli-dist@${Math.max(3, manager.major ?? 4)}`;
  // pnpm 10 is the last that runs on Node 20.
  return `${manager.name}@${manager.major ?? (manager.name === 'pnpm' ? 10 : 'latest')}`;
}

/** The arguments of an install that runs no script: first one that keeps to the lockfile, then more lenient ones. */
export function installAttempts(manager: Manager, hasWorkspaceFile: boolean): string[][] {
  const attempts = (common: string[], frozen: string[], ...lenient: string[][]): string[][] =>
    [...(manager.lockfile ? [frozen] : []), ...lenient].map((args) => [...args, ...common]);

  if (isBerry(manager))
    return attempts(['--mode=skip-build'], ['install', '--immutable'], ['install', '--no-immutable']);
  switch (manager.name) {
    case 'npm': {
      const common = ['--ignore-scripts', '--include=dev', '--no-audit', '--no-fund', '--prefix=.'];
      return attempts(common, ['ci'], ['install'], ['install', '--legacy-peer-deps']);
    }
    case 'pnpm': {
      const common = ['--ignore-scripts', '--prod=false', ...(hasWorkspaceFile ? [] : ['--ignore-workspace'])];
      return attempts(common, ['install', '--frozen-lockfile'], ['install', '--no-frozen-lockfile']);
    }
    case 'yarn': {
      const common = ['--ignore-scripts', '--ignore-engines', '--non-interactive', '--production=false'];
      return attempts(common, ['install', '--frozen-lockfile'], ['install']);
    }
    case 'bun':
      return attempts(['--ignore-scripts'], ['install', '--frozen-lockfile'], ['install']);
  }
}
