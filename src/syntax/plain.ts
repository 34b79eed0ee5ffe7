import path from 'node:path';

/** What is no code, in languages that have no syntax support. Only whole lines are safe to find without a parser. */
const REMARKS: readonly (readonly [extensions: RegExp, remark: RegExp])[] = [
  [
    /^\.exs?$/,
    /^[ \t]*(#(?!\{).*|@(module|type)?doc +(~[sS])?("""[^]*?"""|".*"|false)|@spec .*::.*[\w)\]}])[ \t\r]*$/gm,
  ],
  [/^\.(cs|fs|kts?|scala|groovy|swift|dart|zig|sol)$/, /^[ \t]*\/\/.*$/gm],
];

/** The text of a file that has no outline, less what cannot change its behaviour. */
export function plainCode(file: string, text: string): string {
  const remark = REMARKS.find(([extensions]) => extensions.test(path.extname(file)))?.[1];
  return (remark ? text.replaceAll(remark, '') : text).replaceAll(/\s+/g, ' ').trim();
}
