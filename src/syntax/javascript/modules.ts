import { withComma } from '../kit/removal.ts';
import type { Modules, Span } from '../types.ts';
import { readUses, type Uses } from './module-uses.ts';

const BEFORE_FUNCTION = /^(?:(?:export\s+)?(?:const\s+[\w$]+\s*(?::[^=]+)?=\s*)?|(?:module\.)?exports\.[\w$]+\s*=\s*)$/;
const COMMENT_ABOVE = /\s*(?:\/\*\*(?:[^*]|\*(?!\/))*\*\/\s*|(?:^[ \t]*\/\/.*\s*)+)?(?![^])/m;
const PRAGMA = /@(?:jsx|vitest|jest|flow|module-tag)|sourceMappingURL/;
/** Node, Jest and Babel look for these on a module that is required. */
const IMPLICIT = /^(?:default|then|__\w+)$/;
const IN_EXPORT_LIST = /^(?:module\.exports\s*=|export)\s*\{[^{}]*(?![^])/m;

export const modules: Modules<Uses> = {
  uses: readUses,

  mayList(file, loaded, opened) {
    const edges = [...loaded].flatMap(([importer, { imports }]) =>
      imports.map(({ how, paths }) => ({ importer, how, targets: paths.filter((target) => loaded.has(target)) })),
    );
    // A module that passes on all of another's exports gains the functions too.
    const gaining = new Set([file]);
    for (const module of gaining) {
      const { isCommon, listsItself } = loaded.get(module) ?? {};
      const lists = (how: string): boolean => how === 'whole' || (how === 'default' && isCommon === true);
      const incoming = edges.filter(
        ({ targets, how }) => targets.includes(module) || (targets.length === 0 && (lists(how) || how === 'passed-on')),
      );
      // If no loaded file imports it, we do not know what loaded it, and that may have listed its members.
      if (listsItself || opened.has(module) || incoming.length === 0) return true;
      if (incoming.some(({ how }) => lists(how) || how === 'mentioned')) return true;
      for (const { importer, how } of incoming) if (how === 'passed-on') gaining.add(importer);
    }
    return false;
  },

  inertSpan(text, { name, span }, own) {
    const isPlain =
      /^[\w$]+$/.test(name) && !IMPLICIT.test(name) && ['', ';'].includes(text.slice(own.span[1], span[1]));
    return isPlain && BEFORE_FUNCTION.test(text.slice(span[0], own.span[0])) ? wholeStatement(text, span) : undefined;
  },

  exportSpan(text, { name, span }) {
    const own = text.slice(...span);
    if (/^(?:module\.)?exports\.([\w$]+)\s*=\s*\1;?$/.test(own)) return wholeStatement(text, span);
    const listed = new RegExp(`(?<=[{,]\\s*)${name.replaceAll('$', '\\$')}(?=\\s*[,}])`);
    // The wiring of `export { a, b }` spans the whole statement.
    const start = span[0] + (own === name ? 0 : (listed.exec(own)?.index ?? NaN));
    return IN_EXPORT_LIST.test(text.slice(0, start)) ? withComma(text, [start, start + name.length]) : undefined;
  },
};

/** With its comment and the space above. */
function wholeStatement(text: string, [start, end]: Span): Span | undefined {
  // Once it is cut out, the next line must not join the one before, as a line that starts with `(` would.
  const standsAlone = /^[ \t\r]*(?:\n\s*(?:[\w$]|\/[/*]|$)|$)/.test(text.slice(end, end + 200));
  const above = COMMENT_ABOVE.exec(text.slice(Math.max(start - 2000, 0), start))?.[0] ?? '';
  return standsAlone && !PRAGMA.test(above) ? [start - above.length, end] : undefined;
}
