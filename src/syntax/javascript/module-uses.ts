import { isBuiltin } from 'node:module';
import { candidates } from './paths.ts';

// Where the text leaves doubt, an import counts as `whole`. At worst, more tests rerun.

export interface Uses {
  readonly imports: readonly Use[];
  /** It is CommonJS: its default export is the object that holds all the others. */
  readonly isCommon: boolean;
  /** It may list its own exports. */
  readonly listsItself: boolean;
}

export interface Use {
  /**
   * `named`: it picks exports by name. `default`: it takes that one. `whole`: it could list them. `passed-on`: it
   * exports them all again. `mentioned`: it gives the path to something else, which may load it.
   */
  readonly how: 'named' | 'default' | 'whole' | 'passed-on' | 'mentioned';
  /** The paths that it may mean. None where it could mean anything. */
  readonly paths: readonly string[];
}

const QUOTED = String.raw`['"](?<from>[^'"\n]+)['"]`;
const REQUIRE = String.raw`require\(\s*${QUOTED}\s*\)`;
/** A member picked by name. Not `hasOwnProperty` and its like, which reveal the other members. */
const MEMBER = String.raw`\s*\??\.\s*(?!(?:hasOwnProperty|propertyIsEnumerable|valueOf|__\w+)\b)[\w$]`;
const BOUND = new RegExp(
  String.raw`(?<!\bexport\s+)\b(?:const|let|var)\s+(?<name>[\w$]+)\s*=\s*${REQUIRE}(?=\s*;|\s*$(?!\s*[^\s\w$/]))`,
  'gm',
);
/** Each takes what it matches out of the text that the later ones see. */
const FORMS: [Use['how'], string][] = [
  [
    'default',
    String.raw`\b(?:import(?=\s+[\w$]+\s*(?:,|from\b))|(?:import|export)(?=\s*\{[^}]*\bdefault\b))[^;'"*()]{0,2000}?\bfrom\s*${QUOTED}`,
  ],
  ['named', String.raw`\b(?:import|export)\b[^;'"*()]{0,2000}?\bfrom\s*${QUOTED}`],
  ['named', String.raw`\b(?:const|let|var)\s*\{[\s\w$,:]*\}\s*=\s*${REQUIRE}(?!\s*[?.[])`],
  ['named', String.raw`\b${REQUIRE}(?=${MEMBER}|\()`],
  ['passed-on', String.raw`\bexport\s*\*\s*from\s*${QUOTED}`],
  ['whole', String.raw`\*\s*as\s+[\w$]+(?:\s+from\s*${QUOTED})?`],
  [
    'whole',
    String.raw`\b(?:import|require\w*|createRequire|import\.meta\.glob\w*|import(?:Actual|Mock)|(?:vi|jest)\s*\.\s*(?:\w*[mM]ock|\w+(?:Module|FromModule))|mock\.module)\s*(?:<[^;\n]*?>)?\(\s*(?:${QUOTED}\s*[,)])?`,
  ],
  ['whole', String.raw`\beval\(|\brequire\.cache\b|\bmodule\.children\b`],
  ['mentioned', String.raw`['"](?<from>\.\.?/[^'"\n]*)['"]`],
];
const PATTERNS = FORMS.map(([how, source]) => [how, new RegExp(source, 'g')] as const);
/** Strings and line comments, as far as a line alone tells them from a template, a regular expression or JSX. */
const PROSE = /'(?:[^'\\\n{`]|\\.)*'|"(?:[^"\\\n{`]|\\.)*"|\/\/[^\n{`]*$|^\s*\*\s[^\n{`/]*$|(?<code>['"`/].*)/gm;
const OWN_EXPORTS = new RegExp(
  String.raw`\b(?:this|exports)\b(?!${MEMBER})(?!(?<=(?:^|[;}]|[\w$)\]'"/]\s*\n)\s*module\.exports)\s*=\s*\{)`,
);

export function readUses(text: string, file: string): Uses {
  const imports: Use[] = [];
  const note = (how: Use['how'], from: string | undefined): string => {
    if (from === undefined || !isBuiltin(from)) imports.push({ how, paths: candidates(from ?? '', file) });
    return ';';
  };
  const code = text.replace(PROSE, '$<code>');
  let rest = text.replace(BOUND, (_, name: string, from: string) =>
    note(isPassedAround(name, code) ? 'whole' : 'named', from),
  );
  for (const [how, pattern] of PATTERNS) {
    rest = rest.replace(pattern, (_, from: unknown) => note(how, typeof from === 'string' ? from : undefined));
  }
  const isCommon = /\bmodule\.exports\b|\bexports\.[\w$]+\s*=/.test(code);
  return { imports, isCommon, listsItself: isCommon && OWN_EXPORTS.test(code) };
}

/** Whether a variable is used, past its declaration, other than to call it or to pick a member by name. */
function isPassedAround(name: string, code: string): boolean {
  const bare = new RegExp(String.raw`(?<![\w$]|(?<!\.)\.)${name.replaceAll('$', '\\$')}(?![\w$(]|${MEMBER})`, 'g');
  return (code.match(bare) ?? []).length > 1;
}
