import fs from 'node:fs';
import path from 'node:path';
import type { Repository } from './repository.ts';
import type { Tree } from './tree.ts';

const LARGEST_READ = 1_000_000;

/** The latest commits that are not merges, each with the files that it changes. */
export async function recentChanges(
  repository: Repository,
  limit: number,
): Promise<{ subject: string; files: string[] }[]> {
  const args = [
    'log',
    `--max-count=${limit}`,
    '--no-merges',
    '--no-renames',
    '--no-show-signature',
    '--name-only',
    '-z',
  ];
  const { stdout } = await repository.tryGit([...args, '--format=%x01%s']);
  return stdout
    .split('\u0001')
    .slice(1)
    .map((entry) => {
      const [subject = '', ...files] = entry.split(/\0\n?/);
      return { subject, files: files.filter(Boolean) };
    });
}

/** The files as they are on disk, less what git ignores: a new project has committed nothing yet. */
export async function workingTree(repository: Repository, head: Tree): Promise<Tree> {
  const status = await repository.git(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all']);
  const files = status.split('\0').map((line) => line.slice(3));
  return head.with(
    files
      .filter((file) => file !== '' && !/(^|\/)(node_modules|\.venv)\//.test(file))
      .map((file) => {
        const stats = fs.lstatSync(path.join(repository.root, file), { throwIfNoEntry: false });
        const readable = stats?.isFile() && stats.size <= LARGEST_READ;
        return [file, readable ? fs.readFileSync(path.join(repository.root, file)) : undefined];
      }),
  );
}

/** The address of `origin`, or of the first remote. */
export async function remoteUrl(repository: Repository): Promise<string | undefined> {
  const remotes = (await repository.git(['remote'])).split('\n');
  const remote = remotes.includes('origin') ? 'origin' : remotes[0];
  return remote ? repository.git(['remote', 'get-url', '--', remote]) : undefined;
}

export async function gitVersion(repository: Repository): Promise<string> {
  return /\d+\.\d+(\.\d+)?/.exec(await repository.git(['version']))?.[0] ?? '0.0';
}
