import fs from 'node:fs';
import path from 'node:path';
import type { Repository } from './repository.ts';
import type { Tree } from './tree.ts';

/** What the user's working tree holds and git ignores. A folder that is ignored whole stands for its files. */
export async function ignoredPaths(repository: Repository): Promise<string[]> {
  return (await listIgnored(repository, ['--directory'])).map((file) => file.replace(/\/$/, ''));
}

/** Those of these files on disk that git ignores. */
export async function ignoredAmong(repository: Repository, files: readonly string[]): Promise<string[]> {
  return files.length === 0 ? [] : listIgnored(repository, ['--', ...files]);
}

async function listIgnored(repository: Repository, args: readonly string[]): Promise<string[]> {
  const listed = await repository.git(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', ...args]);
  return listed.split('\0').filter(Boolean);
}

/** Those of `names` that a file of the tree spells out, apart from ignore lists and Markdown. */
export async function namesInCode(repository: Repository, tree: Tree, names: readonly string[]): Promise<Set<string>> {
  const { origin } = tree.recipe;
  if (origin === null || names.length === 0) return new Set();
  const flags = ['-I', '-h', '--only-matching', '--word-regexp', '--fixed-strings', '--no-color', '--no-line-number'];
  const args = ['grep', ...flags, '--no-column', '-f', '-', origin, '--', ':!*ignore', ':!*.md'];
  const { stdout } = await repository.tryGit(args, { input: names.join('\n') });
  return new Set(stdout.split('\n'));
}

/** Has git ignore these patterns in this clone alone. */
export function excludeLocally(repository: Repository, patterns: readonly string[]): void {
  const file = path.join(repository.commonDir, 'info/exclude');
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const text = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  const lacking = patterns.filter((pattern) => !text.split(/\r?\n/).includes(pattern));
  if (lacking.length > 0) fs.appendFileSync(file, `${/[^\n]$/.test(text) ? '\n' : ''}${lacking.join('\n')}\n`);
}
