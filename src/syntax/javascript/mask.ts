/** Valid code that the grammars reject or misread, each with a stand-in of the same length. */
const GAPS: readonly (readonly [RegExp, (found: string) => string])[] = [
  // `importOriginal<typeof import('./cart')>()` and `import('./cart').Cart<Item>`.
  [/(?<=\btypeof |<|[:|&=] (?=import\([^()\n]*\)\.[A-Z]))import\((['"])[^'"`\n]*\1\)/g, (found) => fill(found, '_')],
  // `export type * from './cart'`, as an export of one type.
  [/(?<=\bexport type )\*(?: as [\w$]+)? (?=from)/g, (found) => `{${' '.repeat(found.length - 2)}}`],
  // Type arguments between a tag and its template.
  [/(?<=\.(?:each|for))<[^`()]{1,500}>(?=`)|(?<=^[^'"`\n]{0,200}[\w)])<[\w{][^`'"<>/]{0,200}>(?=`[^;,)])/gm, blank],
  // Variance, as in `<in out T>`.
  [/(?<=[<,]\s{0,40})(?:in out|in|out) (?=[A-Z]\w*(?:[,>\n]| extends | = ))/g, blank],
  [/(?<=\bstatic )accessor (?=[\w#])|(?<=\bimport )defer (?=\*)/g, blank],
  // Attributes on a re-export.
  [/(?<=\bfrom ['"][^'"\n]{1,200}['"] )(?:with|assert) \{[^{}\n]*\}/g, blank],
];

/** In JSX text and attributes, the grammars take every `&` for the start of an entity. */
const AMPERSAND = /(?<!&)&(?!&|#?\w+;)/g;

/** The text to parse. Tokens are read from the real text, so a stand-in that lands in a string or comment is harmless. */
export function mask(text: string): string {
  const masked = GAPS.reduce((result, [gap, standIn]) => result.replaceAll(gap, standIn), text);
  return /<\/[\w>]|\/>/.test(text) ? masked.replaceAll(AMPERSAND, '|') : masked;
}

function blank(found: string): string {
  return fill(found, ' ');
}

function fill(found: string, filler: string): string {
  return found.replaceAll(/[^\r\n]/g, filler);
}
