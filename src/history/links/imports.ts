import { type FileDiff, isCode } from '../../syntax/declaration-diff.ts';
import { splitAt } from '../../syntax/kit/expressions.ts';
import type { Declaration, Tokens } from '../../syntax/types.ts';

/** A name that a file takes from another module. */
export interface Imported {
  readonly from: string;
  /** Its name in that module. Empty where it is the whole module. */
  readonly member: string;
  readonly local: string;
}

/** Undefined unless a declaration of JavaScript, Python or Go imports a name, or passes one on. */
export function importedBy({ kind, name: local, tokens }: Declaration): Imported | undefined {
  const [, member = ''] = tokens;
  const path = tokens.at(-1) ?? '';
  if (kind !== 'wiring' || !path.startsWith('"')) return undefined;
  const from = path.slice(1, -1);
  if (tokens.length === 3 && tokens[0] === 'import') return { from, member: '', local };
  // `require('./shop').cart.total` takes a member of a member.
  const isMemberOfMember = tokens[2] !== 'as';
  return tokens.at(-2) === 'from' && !isMemberOfMember
    ? { from, member: member === '*' ? '' : member, local }
    : undefined;
}

/** The names that a file goes on passing to others, by wiring that has changed. */
export function rewiredExports({ added, gone }: FileDiff): string[] {
  const names = added.filter((one) => one.exported && !isCode(one)).map(({ name }) => name);
  return names.filter((name) => gone.some((old) => old.name === name));
}

/**
 * Takes each `from … import …` out of the body of a Python function. It takes none where a name is imported twice, or
 * is never used: such an import does more than give a name.
 */
export function withoutInnerImports(tokens: Tokens): { code: Tokens; imports: Imported[] } {
  const code: string[] = [];
  const imports: Imported[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const startsImport = tokens[at] === 'from' && ['{', ';'].includes(tokens[at - 1] ?? '');
    const end = startsImport ? tokens.findIndex((token, index) => index > at && [';', '}'].includes(token)) : -1;
    const [path = [], names = []] = end < 0 ? [] : splitAt(tokens.slice(at + 1, end), 'import');
    if (names.length === 0) {
      code.push(tokens[at] ?? '');
      continue;
    }
    for (const [member = '', , local = member] of splitAt(names, ','))
      imports.push({ from: path.join(''), member, local });
    at = tokens[end] === ';' ? end : end - 1;
  }
  const names = imports.map(({ local }) => local);
  const onlyGiveNames = names.every((name, at) => names.indexOf(name) === at && code.includes(name));
  return onlyGiveNames && tokens.includes('def') ? { code, imports } : { code: tokens, imports: [] };
}
