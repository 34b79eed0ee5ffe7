import { posix } from 'node:path';
import type { Tree } from '../../git/tree.ts';
import { isCode } from '../../syntax/declaration-diff.ts';
import { outlineOf } from '../../syntax/index.ts';
import { isWord } from '../../syntax/kit/tokens.ts';
import { isLabel, withNumberedLocals } from '../../syntax/locals.ts';
import type { Declaration, Tokens } from '../../syntax/types.ts';
import { goFilesIn, modulesOf } from '../importers.ts';
import { type Imported, importedBy, withoutInnerImports } from './imports.ts';

/** An index may pass on what another index passes on, but not without end. */
const MOST_HOPS = 6;

/** Where a name leads: a declaration in one of the project's files, or with an empty `name` that whole module. */
export interface Target {
  readonly file: string;
  readonly name: string;
}

/** Code in which each name from the top level, or from an import, is replaced by what it leads to. */
export type Linked = readonly (string | Target)[];

export async function link(tree: Tree, file: string, written: Tokens): Promise<Linked> {
  const outer = new Set((await declarationsOf(tree, file)).map(({ name }) => name));
  const { code, imports } = withoutInnerImports(written);
  const tokens = withNumberedLocals(code, outer);
  const leadsTo = async (token: string, at: number): Promise<Target | string | undefined> => {
    if (token.startsWith('"') && loadsModule(tokens, at)) {
      return follow(tree, file, { from: token.slice(1, -1), member: '' }, 0);
    }
    // In Python and Go, the key in `{KEY: 1}` may be a name like any other.
    const isKey = /\.(?:py|go)$/.test(file) && tokens[at + 1] === ':' && tokens[at - 1] !== '.';
    if (!isWord(token) || (isLabel(tokens, at) && !isKey)) return undefined;
    const inner = imports.find(({ local }) => local === token);
    if (inner) return follow(tree, file, inner, 0);
    return outer.has(token) ? targetOf(tree, file, token) : undefined;
  };

  const linked: (string | Target)[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] ?? '';
    let target = (await leadsTo(token, at)) ?? token;
    // `rates.vat` leads where `vat` does in that module.
    while (typeof target === 'object' && target.name === '' && tokens[at + 1] === '.') {
      const member: Target | string | undefined = await memberOf(tree, target.file, tokens[at + 2] ?? '');
      if (member === undefined) break;
      [target, at] = [member, at + 2];
    }
    linked.push(target);
  }
  return linked;
}

/** Where a top-level name of a file leads. What is outside the project is given as text. */
export async function targetOf(tree: Tree, file: string, name: string, hops = 0): Promise<Target | string | undefined> {
  if (hops > MOST_HOPS) return undefined;
  const declarations = await declarationsOf(tree, file);
  const own = declarations.filter((one) => one.name === name);
  if (own.some(isCode)) return { file, name };
  const [imported] = own.flatMap((one) => importedBy(one) ?? []);
  if (imported) return follow(tree, file, imported, hops + 1);
  // `export { total as default }`
  const alias = own.find(({ tokens }) => tokens[0] === 'export' && tokens.length === 4 && tokens[1] !== name);
  if (alias) return targetOf(tree, file, alias.tokens[1] ?? '', hops + 1);
  if (own.length > 0) return own.map(({ tokens }) => tokens.join(' ')).join();

  for (const { from } of declarations.flatMap((one) => (one.name === '*' && importedBy(one)) || [])) {
    const found = await follow(tree, file, { from, member: name }, hops + 1);
    if (typeof found === 'object' && found.name !== '') return found;
  }
  return undefined;
}

async function follow(
  tree: Tree,
  importer: string,
  { from, member }: Omit<Imported, 'local'>,
  hops: number,
): Promise<Target | string> {
  const [file] = await modulesOf(tree, importer, from);
  if (file !== undefined && member === '') return { file, name: '' };
  const found = file === undefined ? undefined : await targetOf(tree, file, member, hops);
  if (found !== undefined) return found;
  // `require('./rates')` gives the whole module, as does `from shop import rates`.
  const [whole] =
    member === 'default' ? [file] : await modulesOf(tree, importer, `${from.replace(/([^.])$/, '$1.')}${member}`);
  return whole === undefined ? `${member} of ${from}` : { file: whole, name: '' };
}

/** A package of Go is all the files in a folder. */
async function memberOf(tree: Tree, module: string, name: string): Promise<Target | string | undefined> {
  const files = module.endsWith('.go') ? goFilesIn(tree, posix.dirname(module)) : [module];
  const found = await Promise.all(files.map((file) => targetOf(tree, file, name)));
  return found.find((one) => one !== undefined);
}

function loadsModule(tokens: Tokens, at: number): boolean {
  return (
    tokens[at - 1] === 'import' || (tokens[at - 1] === '(' && ['import', 'require'].includes(tokens[at - 2] ?? ''))
  );
}

export async function declarationsOf(tree: Tree, file: string): Promise<readonly Declaration[]> {
  const outline = await outlineOf(tree, file);
  return file.endsWith('.go')
    ? [...(outline?.declarations ?? []), ...(outline?.types ?? [])]
    : (outline?.declarations ?? []);
}

/** The code that a tree has at a target. Undefined for a whole module, and for what is outside the project. */
export async function codeAt(tree: Tree, target: Target | string | undefined): Promise<Declaration | undefined> {
  if (typeof target !== 'object' || target.name === '') return undefined;
  return (await declarationsOf(tree, target.file)).find((one) => isCode(one) && one.name === target.name);
}
