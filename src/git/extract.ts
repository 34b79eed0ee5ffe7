import fs from 'node:fs';
import path from 'node:path';
import pLimit from 'p-limit';
import { Repository } from './repository.ts';
import type { Tree } from './tree.ts';

const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:((\w\w)(\w\w)\w{60})\n/;

/** Writes files of a tree below `target`, where nothing is in their way. None of the user's filters or hooks runs. */
export async function extract(
  repository: Repository,
  tree: Tree,
  files: readonly string[],
  target: string,
): Promise<void> {
  await pLimit(64).map(files, async (file) => {
    const entry = tree.entry(file);
    const bytes = await tree.bytes(file);
    const place = path.join(target, file);
    fs.mkdirSync(path.dirname(place), { recursive: true });
    if (!entry) return;
    if (!bytes) await extractSubmodule(path.join(repository.root, file), entry.oid, place);
    else if (entry.mode === 'symlink') fs.symlinkSync(bytes, place);
    else fs.writeFileSync(place, smudge(repository, bytes), { mode: entry.mode === 'executable' ? 0o755 : 0o644 });
  });
}

/** Makes `target` a repository of its own that borrows the user's objects, for tests and builds that ask git. */
export function lendObjects(repository: Repository, head: string | null, target: string): void {
  const gitDir = path.join(target, '.git');
  fs.rmSync(gitDir, { recursive: true, force: true });
  for (const folder of ['objects/info', 'refs']) fs.mkdirSync(path.join(gitDir, folder), { recursive: true });
  const files = {
    HEAD: head ?? 'ref: refs/heads/main',
    config: `[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = ${repository.objectFormat}`,
    'objects/info/alternates': path.join(repository.commonDir, 'objects'),
  };
  for (const [file, text] of Object.entries(files)) fs.writeFileSync(path.join(gitDir, file), `${text}\n`);
}

/** Content that Git LFS has already fetched replaces its pointer. */
function smudge(repository: Repository, bytes: Buffer): Buffer {
  const [, oid, first = '', second = ''] = LFS_POINTER.exec(bytes.toString('latin1', 0, 200)) ?? [];
  const stored = oid && path.join(repository.commonDir, 'lfs', 'objects', first, second, oid);
  return stored && fs.existsSync(stored) ? fs.readFileSync(stored) : bytes;
}

/** A submodule that the user has not initialised stays empty, as it is in their checkout. */
async function extractSubmodule(checkout: string, sha: string, target: string): Promise<void> {
  fs.mkdirSync(target, { recursive: true });
  if (!fs.existsSync(path.join(checkout, '.git'))) return;
  const submodule = await Repository.open(checkout);
  try {
    const tree = await submodule.treeOf(sha);
    await extract(submodule, tree, tree.paths(), target);
  } finally {
    submodule.close();
  }
}
