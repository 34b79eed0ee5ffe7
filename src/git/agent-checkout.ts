import fs from 'node:fs';
import path from 'node:path';
import { git } from './git.ts';
import type { Repository } from './repository.ts';
import { initRepository, lendObjects } from './scratch-repository.ts';

// A checkout that is lent to an agent is a repository of its own, so nothing done in it moves the user's refs.

/** What tools leave behind, where a project does not ignore it. */
const LITTER = ['node_modules', '__pycache__', '.pytest_cache', '.aider*', '.DS_Store', '*.tmp.[0-9]*'];

/** Gives `folder` the history up to `head`. With no head it gets an empty repository, and none of the user's objects. */
export async function lendHistory(repository: Repository, head: string | undefined, folder: string): Promise<void> {
  if (head === undefined) return initRepository(repository.objectFormat, null, folder);
  lendObjects(repository, head, folder);
  await git(folder, ['-c', 'core.hooksPath=/dev/null', 'read-tree', head]);
}

/** Whether a commit was made in `folder` since `lendHistory`. */
export function hasOwnCommit(head: string | undefined, folder: string): boolean {
  const [file, branches] = [path.join(folder, '.git/HEAD'), path.join(folder, '.git/refs/heads')];
  const at = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim() : undefined;
  if (!at?.startsWith('ref:')) return at !== undefined && at !== head;
  const branch = path.join(branches, at.replace('ref: refs/heads/', ''));
  return fs.existsSync(branch) && fs.readFileSync(branch, 'utf8').trim() !== head;
}

/** The files at or below `paths` in `folder` that the user's repository would not ignore. */
export async function unignored(repository: Repository, folder: string, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const env = { GIT_DIR: repository.gitDir, GIT_WORK_TREE: folder, GIT_INDEX_FILE: path.join(folder, '.git/none') };
  const flags = ['-z', '--others', '--exclude-standard', ...LITTER.map((pattern) => `--exclude=${pattern}`)];
  const args = ['--literal-pathspecs', '-c', 'core.fsmonitor=false', 'ls-files', ...flags, '--', ...paths];
  // A nested repository is listed as a folder.
  return (await git(folder, args, { env })).split('\0').filter((file) => file !== '' && !file.endsWith('/'));
}
