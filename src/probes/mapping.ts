import type { FileEdit, Tree } from '../git/tree.ts';
import { outline, outlineOf, withSyntax } from '../syntax/index.ts';
import { applyEdits } from '../syntax/spans.ts';
import type { Check, Import, TextEdit, Tokens } from '../syntax/types.ts';
import { requalify, type Version } from './requalify.ts';

/** A relative or aliased path in a string, or the dotted name that one of Python's mocks is given. */
const SPECIFIER =
  /(?<=['"`])(?:\.{1,2}|[@~#][\w-]*)\/[^'"`\s]+(?=['"`])|(?<=(?:patch|setattr|import_module)\(\s*['"])\w+\.[\w.]+(?=['"])/g;

const WORD = /[\p{L}_$][\p{L}\d_$]*/gu;
/** In Ruby and Elixir a name may end in `?` or `!`. */
const MARKED_WORD = /[\p{L}\d_]+[?!]/gu;

/** Symbols that the source renamed, from the old name to the new. */
export type Renames = ReadonlyMap<string, string>;

function renameTokens(tokens: Tokens, renames: Renames): Tokens {
  return tokens.map((token) => renames.get(token) ?? token);
}

export function renameCheck(check: Check, renames: Renames): Check {
  return { ...check, subject: renameTokens(check.subject, renames), expected: renameTokens(check.expected, renames) };
}

/**
 * Rewrites test files of `tree` for source in which symbols were renamed or moved. `counterparts` gives, for each file,
 * its version in `model` that already fits that source: the file takes that one's place and its imports.
 */
export async function followSource(
  tree: Tree,
  model: Tree,
  counterparts: ReadonlyMap<string, string>,
  renames: Renames,
): Promise<Tree> {
  const edits: [string, FileEdit][] = [];
  for (const [file, counterpart] of counterparts) {
    const text = await tree.text(file);
    const [wanted, modelText = ''] = await Promise.all([outlineOf(model, counterpart), model.text(counterpart)]);
    const renamed =
      text === undefined
        ? undefined
        : await renameSymbols(file, text, withClass(file, counterpart, renames), modelText);
    if (renamed === undefined) continue;
    const rewritten = wanted
      ? await followImports(file, renamed, { text: modelText, imports: wanted.imports })
      : renamed;
    edits.push([file, undefined], [counterpart, rewritten]);
  }
  return tree.with(new Map(edits));
}

async function followImports(file: string, text: string, model: Version): Promise<string> {
  const importsIn = async (some: string): Promise<readonly Import[]> => (await outline(file, some))?.imports ?? [];
  const qualified = requalify({ text, imports: await importsIn(text) }, model);
  return swapImports(qualified, await importsIn(qualified), model.text, model.imports);
}

/** A file that is named after its class, as in Java, cannot take another name unless the class does. */
function withClass(file: string, counterpart: string, renames: Renames): Renames {
  const [from, to] = [file, counterpart].map((path) => /(?:^|\/)([A-Z]\w*)\.\w+$/.exec(path)?.[1]);
  return from && to && from !== to ? new Map([[from, to], ...renames]) : renames;
}

/** A key, a variable or another object's method may share a renamed symbol's name. The model shows which stay. */
function renameSymbols(file: string, text: string, renames: Renames, modelText: string): Promise<string | undefined> {
  if (renames.size === 0) return Promise.resolve(text);
  const usesIn = (source: string): RegExpExecArray[] =>
    [WORD, MARKED_WORD].flatMap((word) => [...source.matchAll(word)]).filter(([word]) => renames.has(word));
  const staying = new Set(usesIn(modelText).map(phraseAround));
  const due = usesIn(text).filter((use) => !staying.has(phraseAround(use)));
  return withSyntax(file, text, (root) => {
    const edits = due.flatMap(({ 0: word, index }): TextEdit[] => {
      const renamed = renames.get(word);
      const node = renamed === undefined ? null : root.descendantForIndex(index, index + word.length);
      // A string that is just the name, as in `spyOn(cart, 'total')`, may name the symbol; but it may be an expected value.
      // Elixir's `Shop.Cart` and `total:` are one node each.
      const isSymbol =
        node !== null &&
        (node.text === word || /^(alias|keyword)$/.test(node.type)) &&
        (!/string|comment|text/.test(node.type) ||
          /(spyOn|method|patch\S*|stub)\([^()]*$/.test(text.slice(Math.max(0, index - 80), index)));
      return renamed !== undefined && isSymbol ? [{ span: [index, index + word.length], text: renamed }] : [];
    });
    return applyEdits(text, edits);
  });
}

/** A word with the name and the sign before it, and the sign after it: `cart.add(`, `,total:`. */
function phraseAround({ 0: word, index, input }: RegExpExecArray): string {
  const lead = /[\w$]*\s*\S?\s*$/.exec(input.slice(Math.max(0, index - 80), index))?.[0] ?? '';
  const next = input.slice(index + word.length).trimStart()[0] ?? '';
  return `${lead}${word}${next}`.replaceAll(/\s/g, '');
}

function swapImports(text: string, own: readonly Import[], modelText: string, wanted: readonly Import[]): string {
  // A model that was written for another runner has other packages, so then only its paths are taken.
  const hasOtherRunner = own.some(({ isRunner, from }) => isRunner && !wanted.some((one) => one.from === from));
  const follows = ({ plain, from }: Import): boolean => plain && (!hasOtherRunner || /^(?:[.~#]|@\/)/.test(from));
  const statements = (imports: readonly Import[], source: string): Map<string, Import> =>
    new Map(imports.filter(follows).map((one) => [source.slice(...one.span), one]));
  const [present, target] = [statements(own, text), statements(wanted, modelText)];
  const stale = [...present].filter(([statement]) => !target.has(statement)).map(([, one]) => one);
  const fresh = [...target.keys()].filter((statement) => !present.has(statement)).join('\n');
  const at = [...present.values()].at(-1)?.span[1] ?? 0;
  const edits: TextEdit[] = stale.map(({ span }, index) => ({ span, text: index === 0 ? fresh : '' }));
  let result = applyEdits(text, stale.length > 0 ? edits : [{ span: [at, at], text: `\n${fresh}\n` }]);

  // Mocks and imports inside a test name a module too. The paths that went pair with those that came.
  const specifiers = (source: string): string[] => [...new Set(source.match(SPECIFIER))];
  const [before, after] = [specifiers(text), specifiers(modelText)];
  const [gone, come] = [before.filter((one) => !after.includes(one)), after.filter((one) => !before.includes(one))];
  if (gone.length !== come.length) return result;
  for (const [index, specifier] of gone.entries()) {
    for (const quote of `'"\``)
      result = result.replaceAll(quote + specifier + quote, () => quote + come[index] + quote);
  }
  return result;
}
