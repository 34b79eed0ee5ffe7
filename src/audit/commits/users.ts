import path from 'node:path';
import type { Tree } from '../../git/tree.ts';
import { literally } from '../../syntax/kit/names.ts';
import { sourceWhere } from '../../syntax/mentions.ts';

// Paths that could mean either of two kinds, which the files that name them tell apart.

const EXPECTED = /(?:^|[/._-])(fixture|expected|golden)s?(?:[/._-]|$)/i;
const DATA = /\.(?:jsonl?|ya?ml|[ct]sv|xml|html|txt|out|golden|expected)$/i;
const CONFIG = /(?:^|\/)\.|\.(?:config|conf)\./;

/** Data outside any test folder that is named as a fixture, where no source has that word in a string. */
export async function isStrayFixture(tree: Tree, file: string): Promise<boolean> {
  const word = DATA.test(file) ? EXPECTED.exec(file)?.[1] : undefined;
  if (word === undefined) return false;
  const inPath = new RegExp(`['"\`/.]${word}s?['"\`/.]|${literally(path.posix.parse(file).name)}\\.`, 'i');
  return (await sourceWhere(tree, (text) => inPath.test(text))).every((user) => CONFIG.test(user));
}

/** Code in a dot folder at the root that the product imports, as from `.internal`. */
export async function isImportedFromDotFolder(tree: Tree, file: string): Promise<boolean> {
  const folder = /^\.[^/]+\//.exec(file)?.[0];
  if (folder === undefined) return false;
  const imported = new RegExp(`\\b(?:from|import|require)\\W{1,3}(?:\\.{1,2}/)+${literally(folder)}`);
  return (await sourceWhere(tree, (text) => imported.test(text))).some((user) => !CONFIG.test(user));
}
