import { posix } from 'node:path';

/** `import.meta.glob`, and the templates that Vite turns into it, with what follows the bracket. */
const GLOB =
  /import\.meta\.glob\w*\s*(?:<[^]*?>\s*)?\((?=([^]{0,2000}))|(?:\bimport|new URL)\s*\(\s*(?:\/\*[^]*?\*\/\s*)*(?=(`[^`]*\$\{[^`]*`))/g;
const LITERAL = /(['"`])(.*?)\1/g;
const PATTERNS = /^\s*(?:\[(?:\s*(['"`]).*?\1\s*,?)+\s*\]|(['"`]).*?\2)/;

/** The folders that Vite lists to compile the module `file`. Where a pattern is not plain, that is the root. */
export function globbedFolders(file: string, text: string): string[] {
  return [...text.matchAll(GLOB)].flatMap(([opening, call, template]) => {
    const patterns = PATTERNS.exec(call ?? template ?? '')?.[0];
    if (patterns === undefined || /\bbase\s*:/.test(call ?? '')) return ['.'];
    return [...patterns.matchAll(LITERAL)].flatMap(([, , pattern = '']) => {
      // An address such as `${host}/path` or `https://…` is left as it is.
      if (pattern.startsWith('!') || (opening.startsWith('new') && !text.includes('import.meta.url'))) return [];
      if (!/^\.\.?\//.test(pattern) || /[*{(].*\.\.\//.test(pattern)) return ['.'];
      const folder = posix.join(posix.dirname(file), pattern.replace(/[*?[{(!+@$\\].*/, '').replace(/[^/]*$/, ''), '.');
      return [folder.startsWith('..') ? '.' : folder];
    });
  });
}
