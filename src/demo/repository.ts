import fs from 'node:fs';
import path from 'node:path';
import git from 'isomorphic-git';

export interface DemoCommit {
  readonly subject: string;
  readonly files: Readonly<Record<string, string>>;
}

/** Writes `base` to `main`, and each of `branches` on top of it. The commit ids are the same every time. */
export async function writeRepository(
  dir: string,
  base: DemoCommit,
  branches: Record<string, readonly DemoCommit[]>,
): Promise<void> {
  const author = { name: 'Demo', email: 'demo@example.com', timestamp: 1_700_000_000, timezoneOffset: 0 };
  const commit = async ({ subject, files }: DemoCommit): Promise<void> => {
    for (const [file, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
      fs.writeFileSync(path.join(dir, file), text);
    }
    await git.add({ fs, dir, filepath: Object.keys(files) });
    await git.commit({ fs, dir, author, message: subject });
  };

  await git.init({ fs, dir, defaultBranch: 'main' });
  await commit(base);
  for (const [ref, commits] of Object.entries(branches)) {
    await git.branch({ fs, dir, ref, checkout: true });
    for (const one of commits) await commit(one);
    await git.checkout({ fs, dir, ref: 'main', force: true });
  }
}
