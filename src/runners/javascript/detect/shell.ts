import { parse } from 'shell-quote';

/** One command of a script. */
export interface Statement {
  /** As it was written, with any pipe, redirection or `||` that follows. */
  readonly line: string;
  /** The words of its first program. Globs are not expanded. */
  readonly words: readonly string[];
}

// shell-quote gives words but not their places, and a build step must run exactly as it was written.
const STATEMENT = /(?:'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`|\((?:[^()]|\([^()]*\))*\)|\\.|[<>]&|&>|[^&;\n])+/gs;
const COMPOUND = /(^|[;&\n])\s*(if|for|while|case|\{)\s/;
const FIND = /(?:\$\(|`)\s*find\s+([^\s)`]+)[^)`]*?-i?name\s+['"]?([^\s'")`]+)[^)`]*[)`]/g;
const LIST = /(?:\$\(|`)\s*(?:ls|(?:yarn|npm) bin|which)\s+([^)`|]+)[)`]/g;

/** Splits a script at `&&`, `;` and `&`. A script with `if` or a loop stays whole. */
export function splitScript(script: string): string[] {
  const lines = COMPOUND.test(script) ? [script] : (script.match(STATEMENT) ?? []);
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** Reads one command. Only `variables` are set. */
export function readStatement(line: string, variables: Readonly<Record<string, string>>): Statement {
  const plain = line
    .replaceAll(FIND, (_, folder: string, name: string) => `'${folder.replace(/\/$/, '')}/**/${name}'`)
    .replaceAll(LIST, '$1')
    .replaceAll(/\$\([^)]*\)|`[^`]*`|\s\d(?=[<>])/g, ' ');
  const words: string[] = [];
  for (const token of tokensOf(plain, variables)) {
    if (typeof token === 'string') words.push(token);
    else if ('pattern' in token) words.push(token.pattern);
    else break;
  }
  return { line, words: words.filter(Boolean) };
}

function tokensOf(line: string, variables: Readonly<Record<string, string>>): ReturnType<typeof parse> {
  try {
    return parse(line, (expression) => {
      const [name = '', fallback = ''] = expression.split(/:?-(.*)/);
      return Object.hasOwn(variables, name) ? variables[name] : name === 'PWD' ? '.' : fallback;
    });
  } catch {
    // A bad substitution. The shell reports it, should the line ever run.
    return [];
  }
}
