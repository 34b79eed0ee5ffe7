/** Valid code that the grammars reject or misread, each with a stand-in of the same length. */
const GAPS: readonly (readonly [RegExp, (found: string) => string])[] = [
  // `importOriginal<typeof import('./cart')>()` and `import('./cart').Cart<Item>`.
  [/import(?<=(?:\btypeof |<)import)\((['"])[^'"`\n]*\1\)/g, (found) => '_'.repeat(found.length)],
  [/import(?<=(?:[:|&]|\bas) import)\((['"])[^'"`\n]*\1\)(?=\.[A-Z])/g, (found) => '_'.repeat(found.length)],
  // `export type * from './cart'`, as an export of no types.
  [/\*(?<=\bexport type \*)(?: as [\w$]+)? (?=from)/g, (found) => `{${' '.repeat(found.length - 2)}}`],
  // Type arguments between a tag and its template.
  [/<(?<=\.(?:each|for)<)[^`()]{1,500}>(?=`)/g, blank],
  [/<(?<=[\w)]<)(?:\w[\w\s,.[\]|]{0,200}|\{[^`$<>]{0,500}\}(?:\[\])?)>(?=`)/g, blank],
  // The grammar reads `a && b!.c` as `(a && b)!.c`.
  [/!(?<=[\w)\]]!)(?=\.[A-Za-z_$#]|\[\w)/g, blank],
  // Variance, as in `<in out T>`.
  [/\b(?:in out|in|out) (?<=[<,]\s{0,40}(?:in out|in|out) )(?=[A-Z]\w*(?:[,>\r\n]| extends | = ))/g, blank],
  [/accessor (?<=\bstatic accessor )(?=[\w#])|defer (?<=\bimport defer )(?=\*)/g, blank],
  // Attributes on a re-export.
  [/(?:with|assert) \{(?<=\bfrom ['"][^'"\n]{1,200}['"] \w+ \{)[^{}\n]*\}/g, blank],
];

/** In JSX text and attributes, the grammars take every `&` for the start of an entity. */
const AMPERSAND = /&(?<!&&)(?!&|#?\w+;)/g;

/** The text to parse. Tokens are read from the real text, so a stand-in that lands in a string or comment is harmless. */
export function mask(text: string): string {
  const masked = GAPS.reduce((result, [gap, standIn]) => result.replaceAll(gap, standIn), separateSignatures(text));
  return /<\/[\w>]|\/>/.test(text) ? masked.replaceAll(AMPERSAND, '|') : masked;
}

/** Without a semicolon, the grammar joins a call signature such as `<T>(a: T): T` to the member above it. */
function separateSignatures(text: string): string {
  let isOpen = false;
  return text.replaceAll(/^.+$/gm, (line) => {
    if (/^\s*(?:\/\/|\/?\*|$)/.test(line)) return line;
    const needsSemicolon = isOpen && /^\s+<[A-Z].*>\(/.test(line);
    isOpen = /(?:[\w\])]|[^=]>)$/.test(line.trimEnd());
    return needsSemicolon ? `;${line.slice(1)}` : line;
  });
}

function blank(found: string): string {
  return found.replaceAll(/[^\r\n]/g, ' ');
}
