import { type Dirent, existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { ancestors } from '../folders.ts';
import { type Json, objectIn } from '../packages.ts';

// A base is an absolute folder laid out like the repository, with node_modules in it: the user's, or one in the store.

/** The folder that Node finds for `name` from the folder `from` of a base. */
export function findInstalled(base: string, from: string, name: string): string | undefined {
  return ancestors(from)
    .map((above) => path.join(base, above, 'node_modules', name))
    .find((folder) => existsSync(path.join(folder, 'package.json')));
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
    if (entry.name === '.pnpm') {
      return entriesOf(folder).flatMap(({ name }) => installedFolders(path.join(folder, name, 'node_modules')));
    }
    return entry.name.startsWith('.') ? [] : [folder, ...installedFolders(path.join(folder, 'node_modules'))];
  });
}

export function entriesOf(folder: string): Dirent[] {
  return existsSync(`${folder}${path.sep}.`) ? readdirSync(folder, { withFileTypes: true }) : [];
}
