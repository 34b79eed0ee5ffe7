import fs from 'node:fs';
import path from 'node:path';
import { remember } from '../system/collections.ts';
import { withScratch } from '../system/scratch.ts';
import { git } from './git.ts';
import { indexFile } from './index-file.ts';
import { gitObject } from './object-format.ts';
import { Objects } from './objects.ts';
import { initRepository, writeObjects } from './scratch-repository.ts';
import type { Tree } from './tree.ts';

// `.gitattributes` can have a checkout write a file with other line ends, or in another encoding, than git stores it.
// Git itself converts these, in an empty repository: there none of the user's filters can run.

export const ATTRIBUTES_FILE = /^\.gitattributes$/;
/** Without one of these, git writes every file as it is stored. */
const CONVERTS = /\b(eol=crlf|working-tree-encoding|ident)\b/;
const NO_CONFIG = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' };

type Git = (args: readonly string[], input?: string) => Promise<string>;

/** Whether each path is converted, by the versions of the tree's attribute files. */
const answers = new Map<string, Map<string, boolean>>();

/** Those of `files` that a checkout may write otherwise than they are stored. */
export async function convertedFiles(tree: Tree, files: readonly string[]): Promise<string[]> {
  const sources = tree.find(ATTRIBUTES_FILE);
  const texts = await Promise.all(sources.map((file) => tree.text(file)));
  if (!texts.some((text) => CONVERTS.test(text ?? ''))) return [];

  const known = remember(answers, JSON.stringify([sources, texts]), () => new Map<string, boolean>());
  const unknown = files.filter((file) => !known.has(file));
  if (unknown.length > 0) {
    const args = ['check-attr', '-z', '--stdin', 'eol', 'working-tree-encoding', 'ident'];
    const output = await withAttributes(tree, (run) => run(args, unknown.join('\0')));
    const fields = output.split('\0');
    for (const file of unknown) known.set(file, false);
    // Each answer is a path, an attribute and its value.
    for (let at = 0; at + 2 < fields.length; at += 3) {
      const [file = '', , value = ''] = fields.slice(at, at + 3);
      if (!['unspecified', 'unset', 'lf'].includes(value)) known.set(file, true);
    }
  }
  const isRegular = (file: string): boolean => ['file', 'executable'].includes(tree.entry(file)?.mode ?? '');
  return files.filter((file) => known.get(file) && isRegular(file));
}

/** The bytes that a checkout writes, for those of `files` that it converts. */
export async function asCheckedOut(tree: Tree, files: readonly string[]): Promise<Map<string, Buffer>> {
  const converted = await convertedFiles(tree, files);
  if (converted.length === 0) return new Map();
  const { format } = tree.objects;
  const blobs = await Promise.all(
    converted.map(async (file) => ({ file, ...gitObject(format, 'blob', (await tree.bytes(file)) as Buffer) })),
  );
  return withAttributes(tree, async (run, folder) => {
    writeObjects(blobs, folder);
    const entries = blobs.map(({ file, oid }) => ({ path: file, entry: { mode: 'file', oid } as const }));
    fs.writeFileSync(path.join(folder, '.git/index'), indexFile(format, entries));
    await run(['checkout-index', '--all', '--force']);
    return new Map(converted.map((file) => [file, fs.readFileSync(path.join(folder, file))]));
  });
}

/** The bytes that `git add` would store for a file that was edited in a checkout of `tree`. */
export async function asStored(tree: Tree, file: string, bytes: Buffer): Promise<Buffer> {
  const isConverted = (await convertedFiles(tree.with([[file, bytes]]), [file])).length > 0;
  if (!isConverted) return bytes;
  return withAttributes(tree, async (run, folder) => {
    fs.writeFileSync(path.join(folder, '.git/edited'), bytes);
    const oid = await run(['hash-object', '-w', `--path=${file}`, '.git/edited']);
    const objects = new Objects(folder, tree.objects.format);
    return objects.read(oid).finally(() => objects.close());
  });
}

/** Lends a repository whose working tree holds only the attribute files of `tree`. */
function withAttributes<T>(tree: Tree, use: (run: Git, folder: string) => Promise<T>): Promise<T> {
  return withScratch(async (folder) => {
    initRepository(tree.objects.format, null, folder);
    for (const file of tree.find(ATTRIBUTES_FILE)) {
      fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
      fs.writeFileSync(path.join(folder, file), (await tree.bytes(file)) ?? '');
    }
    // The user's own attributes file is read although no config names it.
    const env = {
      ...NO_CONFIG,
      XDG_CONFIG_HOME: path.join(folder, '.git'),
      GIT_CONFIG_PARAMETERS: '',
      GIT_CONFIG_COUNT: '0',
    };
    return use((args, input) => git(folder, args, { env, input }), folder);
  });
}
