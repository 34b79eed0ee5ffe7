import fs from 'node:fs';
import path from 'node:path';
import type { Repository } from './repository.ts';

/** The folder that git takes this worktree's hooks from. */
export async function activeHooksFolder(repository: Repository): Promise<string> {
  return path.resolve(repository.root, await repository.git(['rev-parse', '--git-path', 'hooks']));
}

/** Every value of `core.hooksPath`, of any scope. The last is in force. */
export async function hooksPaths(repository: Repository): Promise<string[]> {
  const { code, stdout } = await repository.tryGit(['config', '--get-all', 'core.hooksPath']);
  return code === 0 ? stdout.split('\n') : [];
}

/**
 * Points `core.hooksPath` at a folder of the common git directory, from a file that the repository's config includes.
 * The user's own value stays where it is, and setting it again, as Husky does at every install, changes nothing.
 */
export async function redirectHooks(repository: Repository, folderName: string): Promise<void> {
  const { commonDir } = repository;
  const folder = path.join(commonDir, folderName);
  const set = (file: string, key: string, value: string): Promise<string> =>
    repository.git(['config', '--file', path.join(folder, file), key, value]);
  // A relative path survives a move or a mount, but a linked worktree has no .git folder to resolve it from.
  await set('config', 'core.hooksPath', path.basename(commonDir) === '.git' ? `.git/${folderName}` : folder);
  await set('config', 'includeIf.gitdir:**/worktrees/*.path', 'config.linked');
  await set('config.linked', 'core.hooksPath', folder);
  await repository.git(['config', '--local', '--add', 'include.path', `${folderName}/config`]);
}

export async function endRedirect(repository: Repository, folderName: string): Promise<void> {
  const unset = ['--local', '--fixed-value', '--unset-all'];
  await repository.tryGit(['config', ...unset, 'include.path', `${folderName}/config`]);
  for (const file of ['config', 'config.linked']) {
    fs.rmSync(path.join(repository.commonDir, folderName, file), { force: true });
  }
}
