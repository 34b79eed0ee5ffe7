import { existsSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { entriesOf } from '../../../system/disk.ts';
import { ancestors } from '../../../system/folders.ts';
import { type Json, objectIn } from '../../../system/json.ts';
import type { Needs } from './needs.ts';

// A base is an absolute folder laid out like the repository, with node_modules in it: the user's, or one in the store.

/** Where pnpm, Bun and Yarn's pnpm linker keep the packages that the rest of node_modules links to. */
export const VIRTUAL_STORE = /^\.(pnpm|bun|store)$/;

/** The folder that Node finds for `name` from the folder `from` of a base. */
export function findInstalled(base: string, from: string, name: string): string | undefined {
  return ancestors(from)
    .map((above) => path.join(base, above, 'node_modules', name))
    .find((folder) => existsSync(path.join(folder, 'package.json')));
}

/** The version of the package that Node finds. Empty where there is none. */
export function installedVersion(base: string, from: string, name: string): string {
  const folder = findInstalled(base, from, name);
  return folder === undefined ? '' : String(manifestAt(folder).version);
}

/** The folder that holds what the package in `dir` needs. For a copy of a `file:` package, it is in or beside the copy. */
export function modulesOf({ links }: Needs, base: string, dir: string): string {
  const own = path.join(base, dir, 'node_modules');
  const link = links.find(({ to, hoisted }) => !hoisted && to.dir === dir);
  const installed = link && !existsSync(own) && findInstalled(base, link.from, link.name);
  if (!installed) return own;
  const real = realpathSync(installed);
  const isVirtual = real.split(path.sep).some((name) => VIRTUAL_STORE.test(name));
  return isVirtual ? real.slice(0, -link.name.length - 1) : path.join(real, 'node_modules');
}

/** The package.json in a folder on disk. One that is missing or broken says nothing. */
export function manifestAt(folder: string): Json {
  try {
    return objectIn(JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8').trim()));
  } catch {
    return {};
  }
}

/** The real folder of every package in a node_modules, at any depth. Links are not followed. */
export function installedFolders(modules: string): string[] {
  return entriesOf(modules).flatMap((entry) => {
    const folder = path.join(modules, entry.name);
    if (!entry.isDirectory()) return [];
    if (entry.name.startsWith('@')) return installedFolders(folder);
    if (VIRTUAL_STORE.test(entry.name)) {
      return entriesOf(folder).flatMap(({ name }) => installedFolders(path.join(folder, name, 'node_modules')));
    }
    return entry.name.startsWith('.') ? [] : [folder, ...installedFolders(path.join(folder, 'node_modules'))];
  });
}
