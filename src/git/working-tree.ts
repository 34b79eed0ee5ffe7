import fs from 'node:fs';
import { lstat, readFile } from 'node:fs/promises';
import path from 'node:path';
import type { GitOptions } from './git.ts';
import type { Repository } from './repository.ts';
import { writeTreeAside } from './scratch-objects.ts';
import type { FileEdit, Tree } from './tree.ts';

/** What `git status` lists with these arguments. */
export async function statusOf(
  repository: Repository,
  args: readonly string[],
  options?: GitOptions,
): Promise<{ file: string; isStaged: boolean }[]> {
  const output = await repository.git(['status', '--porcelain', '-z', '--no-renames', ...args], options);
  const lines = output.split('\0').filter(Boolean);
  return lines.map((line) => ({ file: line.slice('XY '.length), isStaged: !line.startsWith(' ') }));
}

/** The files at or below `paths` in the working tree that differ from `HEAD`, or that git does not track. */
export async function uncommittedIn(repository: Repository, paths: readonly string[]): Promise<string[]> {
  const args = ['--untracked-files=all', '--', ...paths.map((one) => one || '.')];
  const status = await statusOf(repository, args, { env: { GIT_LITERAL_PATHSPECS: '1' } });
  return status.map(({ file }) => file);
}

/** The files as they are on disk, less ignored ones. Where `wanted` is false, a file stays as HEAD has it. */
export async function readWorkingTree(repository: Repository, wanted: (file: string) => boolean): Promise<Tree> {
  const flags = ['--untracked-files=all', '--ignore-submodules'];
  const [head, status] = await Promise.all([repository.headTree(), statusOf(repository, flags)]);
  const edits: [string, FileEdit][] = [];
  for (const { file } of status.filter((one) => wanted(one.file))) {
    const place = path.join(repository.root, file);
    const stats = await lstat(place).catch(() => undefined);
    edits.push([file, stats?.isFile() ? await readFile(place) : undefined]);
  }
  return head.with(edits);
}

/**
 * The tree that `git add --all` would stage, as an edit of `near`. Git itself reads the files, so line ends, filters and
 * modes come out as in a commit. Its index and objects are written to a scratch folder, so the repository stays as it is.
 */
export function snapshot(repository: Repository, near: Tree): Promise<Tree> {
  return writeTreeAside(repository, near, async (aside, folder) => {
    const env = { ...aside, GIT_INDEX_FILE: path.join(folder, 'index') };
    const index = path.join(repository.gitDir, 'index');
    // Git compares a file's time with that of the index, to catch an edit made within the same second.
    if (fs.existsSync(index)) fs.cpSync(index, env.GIT_INDEX_FILE, { preserveTimestamps: true });
    // A split index would leave a file in the repository, and writing an index runs a hook.
    const settings = ['-c', 'core.splitIndex=false', '-c', 'core.hooksPath=/dev/null'];
    await repository.git([...settings, 'add', '--all'], { env });
    return repository.git([...settings, 'write-tree'], { env });
  });
}

/** A text that differs whenever the working tree or `HEAD` has changed. It reads no file, so it is cheap to ask often. */
export async function workingTreeStamp(repository: Repository): Promise<string> {
  const [head, files] = await Promise.all([repository.findCommit('HEAD'), uncommittedIn(repository, [])]);
  const stamps = files.map(async (file) => {
    const stats = await lstat(path.join(repository.root, file)).catch(() => undefined);
    return [file, stats?.ctimeMs, stats?.size];
  });
  return JSON.stringify([head, await Promise.all(stamps)]);
}
