import { posix } from 'node:path';
import { ownName } from '../declaration-diff.ts';

// A module goes by the last word of its name, so `shop.cart` and `web.cart` count as one. At worst, more tests rerun.

export interface Uses {
  /** The name of the module, then those of the packages around it. */
  readonly names: readonly string[];
  /** Each word in its imports. */
  readonly imported: ReadonlySet<string>;
  /** What each name that its imports bind is called where it comes from. */
  readonly bound: readonly (readonly [local: string, original: string])[];
  /** The modules that it takes `*` from. */
  readonly starred: readonly string[];
  /** Chains such as `shop.cart` that it uses as a value, rather than to call them or to pick a member. */
  readonly passed: readonly (readonly string[])[];
  /** The last word of each dotted name in a string, which something may import. */
  readonly quoted: readonly string[];
  /** Whose names it can list by reflection: its own with `globals()`, or any module's with `sys.modules`. */
  readonly reflects: 'nothing' | 'itself' | 'anything';
  /** Its docstrings hold examples, whose code is not read here. */
  readonly hasExamples: boolean;
}

const WORD = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const PROSE =
  /#.*|(\b\w{1,2})?('''(?:\\[^]|[^\\])*?'''|"""(?:\\[^]|[^\\])*?"""|'(?:\\[^]|[^\\'\n])*'|"(?:\\[^]|[^\\"\n])*")/g;
const IMPORT = /(?:\bfrom\b([^\n;=()]+?))?\bimport\b(?!")[ \t]*(\([^)]*\)|[^\n;]*)/g;
const CHAIN = new RegExp(String.raw`${WORD}(?:\s*\.\s*${WORD})*(\s*(?:\(|=(?!=)))?`, 'gu');
/** These take a module, and pick one member by the string that follows. */
const PICKS = /\b((?:get|has|set|del)attr|patch\.object)\(\s*([\w.]+)\s*,\s*"(\w+)"\s*(?=[,)])/g;
const OWN_NAMES = /(?<![\w.])(?:globals|locals)\b|\b(?:vars|dir)\(\s*\)|\b__all__\b(?!\s*(?::[^=\n]*)?=)/;
const ANY_NAMES =
  /(?<![\w.])(?:eval|exec)\b|\.\s*modules\b|\b(?:import_module|__import__|getmodule|resolve_name|__globals__|f_globals|f_locals|get_objects|get_referrers|doctest)\b/;

export function readUses(text: string, file: string): Uses {
  const quoted: string[] = [];
  const code = text
    .replace(PROSE, (_, prefix: string | undefined, string: string | undefined, at: number) => {
      const content = string?.slice(1, -1) ?? '';
      const isImported =
        content.includes('.') || /(?:importorskip|patch)\(\s*$/.test(text.slice(Math.max(at - 40, 0), at));
      if (isImported && /^[\w.]+$/.test(content)) quoted.push(ownName(content));
      if (/[ft]/i.test(prefix ?? '')) return `(${content.match(/\{[^]*/)?.[0] ?? ''})`;
      if (string === undefined) return '';
      return /^\w+$/.test(content) ? `"${content}"` : '""';
    })
    .replaceAll(/\\\r?\n/g, ' ');

  const names = file
    .replace(/(?:\/__init__)?\.py$/, '')
    .split('/')
    .reverse();
  const folders = posix.dirname(file).split('/').reverse();
  const imports = [...code.matchAll(IMPORT)].map(([, from, list = '']) => ({ from: from?.trim(), list }));
  const rest = code.replace(IMPORT, '').replace(PICKS, '$1($2.$3').replaceAll(/"\w*"/g, '""');
  const bound = imports.flatMap(({ from, list }) => boundBy(list, from === undefined));
  const isBlind = !file.endsWith('.py') || ANY_NAMES.test(rest) || bound.some(([, name]) => ANY_NAMES.test(`.${name}`));
  const ownReflection = OWN_NAMES.test(rest) ? 'itself' : 'nothing';
  return {
    names,
    imported: new Set(imports.flatMap(({ from = '', list }) => wordsIn(`${from} ${list}`))),
    bound,
    starred: imports.flatMap(({ from = '', list }) =>
      list.includes('*') ? ownName(from) || (folders[from.length - 1] ?? '') : [],
    ),
    passed: [...rest.matchAll(CHAIN)].flatMap(([chain, after]) => passedIn(wordsIn(chain), after !== undefined)),
    quoted,
    reflects: isBlind ? 'anything' : ownReflection,
    hasExamples: text.includes('>>>'),
  };
}

function boundBy(list: string, isPlain: boolean): [string, string][] {
  return list.split(',').flatMap((item): [string, string][] => {
    const words = wordsIn(item);
    const [first, last = ''] = [words[0], words.at(-1)];
    if (words.at(-2) === 'as') return [[last, words.at(-3) ?? '']];
    return first === undefined ? [] : [isPlain ? [first, first] : [last, last]];
  });
}

/** `cart.__dict__` is as good as `cart`. What is called or assigned to is no module. */
function passedIn(words: readonly string[], isCalled: boolean): (readonly string[])[] {
  const special = words.findIndex((word) => /^__(?!(?:name|file|doc|version)__)\w+__$/.test(word));
  if (special > 0) return [words.slice(0, special)];
  return isCalled ? [] : [words];
}

function wordsIn(text: string): string[] {
  return text.match(new RegExp(WORD, 'gu')) ?? [];
}
