import { isBuiltin } from 'node:module';
import path from 'node:path';
import type { Modules, ModuleUse } from '../types.ts';

// This reads text, not syntax, because it is asked about every loaded file. It errs towards `whole`.
const QUOTED = String.raw`(?:['"]([^'"\n]+)['"])`;
const USES: [ModuleUse['how'], RegExp][] = [
  ['named', new RegExp(String.raw`\b(?:import|export)\b[^;'"*()]{0,2000}?\bfrom\s*${QUOTED}`, 'g')],
  ['passed-on', new RegExp(String.raw`\bexport\s*\*\s*from\s*${QUOTED}`, 'g')],
  ['whole', new RegExp(String.raw`\*\s*as\s+[\w$]+(?:\s+from\s*${QUOTED})?`, 'g')],
  [
    'whole',
    new RegExp(
      String.raw`\b(?:import|require\w*|createRequire|import\.meta\.glob\w*|import(?:Actual|Mock)|(?:vi|jest)\s*\.\s*(?:\w*[mM]ock|\w+(?:Module|FromModule))|mock\.module)\s*(?:<[^;\n]*?>)?\(\s*(?:${QUOTED}\s*[,)])?`,
      'g',
    ),
  ],
];
const EXTENSIONS = ['.js', '.jsx', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts'];
const BEFORE_FUNCTION = /^(?:export\s+)?(?:const\s+[\w$]+\s*(?::[^=]+)?=\s*)?$/;
const COMMENT_ABOVE = /\s*(?:\/\*\*(?:[^*]|\*(?!\/))*\*\/\s*|(?:^[ \t]*\/\/.*\s*)+)?(?![^])/m;
const PRAGMA = /@(?:jsx|vitest|jest|flow|module-tag)|sourceMappingURL/;

export const modules: Modules = {
  uses: (text) =>
    USES.flatMap(([how, pattern]) => [...text.matchAll(pattern)].map(([, from]) => ({ how, from }))).filter(
      ({ from }) => from === undefined || !isBuiltin(from),
    ),

  candidates(from, importer) {
    if (!from.startsWith('.')) return [];
    const named = path.posix.join(path.posix.dirname(importer), from);
    const stem = named.replace(/\.[cm]?[jt]sx?$/, '');
    return [named, ...EXTENSIONS.flatMap((extension) => [stem + extension, `${named}/index${extension}`])];
  },

  inertSpan(text, { name, span }, own) {
    const lead = text.slice(span[0], own.span[0]);
    const isPlain = /^[\w$]+$/.test(name) && name !== 'default' && /^;?$/.test(text.slice(own.span[1], span[1]));
    // Without it, the next line must not be able to continue the one before.
    const standsAlone = /^[ \t\r]*(?:\n\s*(?:[\w$]|\/[/*]|$)|$)/.test(text.slice(span[1], span[1] + 200));
    if (!isPlain || !standsAlone || !BEFORE_FUNCTION.test(lead)) return undefined;
    const above = COMMENT_ABOVE.exec(text.slice(Math.max(span[0] - 2000, 0), span[0]))?.[0] ?? '';
    return PRAGMA.test(above) ? undefined : [span[0] - above.length, span[1]];
  },
};
