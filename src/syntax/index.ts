import { createRequire } from 'node:module';
import path from 'node:path';
import type { Node, Parser } from 'web-tree-sitter';
import type { Tree } from '../git/tree.ts';
import { remember } from '../system/collections.ts';
import { packageFile } from '../system/package.ts';
import type { Language, Outline } from './types.ts';

/** A larger file is generated or minified, and is judged as plain text. */
const SIZE_LIMIT = 1_000_000;

const languages = Object.values(import.meta.glob<Language>('./*/language.ts', { eager: true, import: 'language' }));
const parsers = new Map<string, Promise<Parser>>();
const outlines = new WeakMap<object, Map<string, Promise<Outline | undefined>>>();
/** For each store of objects: the ids of the blobs that could not be read, each with its file. */
const unreadable = new WeakMap<object, Map<string, string>>();
let library: Promise<typeof import('web-tree-sitter')> | undefined;

export function languageOf(file: string): Language | undefined {
  return languages.find((language) => Object.hasOwn(language.grammars, path.extname(file)));
}

/** Undefined where the file is absent, or its language has no syntax support. Each version is parsed once. */
export function outlineOf(tree: Tree, file: string): Promise<Outline | undefined> {
  const entry = tree.entry(file);
  if (!entry || entry.mode === 'symlink' || !languageOf(file)) return Promise.resolve(undefined);
  const known = remember(outlines, tree.objects, () => new Map<string, Promise<Outline | undefined>>());
  return remember(known, `${entry.oid} ${file}`, async () => {
    const text = (await tree.text(file)) ?? '';
    const found = await outline(file, text);
    if (!found) remember(unreadable, tree.objects, () => new Map<string, string>()).set(entry.oid, file);
    return found;
  });
}

/** The tree's files of a known language that were too large to parse, or on which our own reader threw. */
export function unreadableFiles(tree: Tree): string[] {
  return [...(unreadable.get(tree.objects) ?? [])].flatMap(([oid, file]) =>
    tree.entry(file)?.oid === oid ? file : [],
  );
}

export function outline(file: string, text: string): Promise<Outline | undefined> {
  return withSyntax(file, text, (root, language) => language.outline(root, text, file));
}

/** Parses `text` and lends its syntax tree to `read`, which must keep no node. Undefined where that fails. */
export async function withSyntax<T>(
  file: string,
  text: string,
  read: (root: Node, language: Language) => T,
): Promise<T | undefined> {
  const language = languageOf(file);
  const grammar = language?.grammars[path.extname(file)];
  if (!language || !grammar || text.length > SIZE_LIMIT) return undefined;
  const parser = await remember(parsers, grammar, () => loadParser(grammar, language));
  const syntax = parser.parse(language.mask?.(text) ?? text);
  try {
    return syntax ? read(syntax.rootNode, language) : undefined;
  } catch {
    // A bug in our own reading of one file must not stop the audit. The file is then judged as plain text.
    return undefined;
  } finally {
    syntax?.delete();
  }
}

async function loadParser(grammar: string, { isBundled }: Language): Promise<Parser> {
  library ??= import('web-tree-sitter').then(async (loaded) => {
    await loaded.Parser.init();
    return loaded;
  });
  const { Parser, Language } = await library;
  const name = `tree-sitter-${grammar}.wasm`;
  const file = isBundled
    ? packageFile('dist', 'grammars', name)
    : createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/${name}`);
  return new Parser().setLanguage(await Language.load(file));
}
