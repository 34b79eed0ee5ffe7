import path from 'node:path';
import { parse, type ParseEntry } from 'shell-quote';
import { commitOptions } from '../git-arguments.ts';

export interface ShellIntent {
  /** It would commit or push without the hooks, or take them away. */
  skipsHooks: boolean;
  /** Absolute paths that it would write, move or delete. */
  writes: string[];
}

const HEREDOC = /<<-?\s*(['"]?)(\w+)\1([^\n]*)\n.*?^\s*\2$/gms;
const QUOTED_OR_NEWLINE = /'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?<!\S)#[^\n]*|\n/gs;
const WRAPPER = /^(\w+=.*|env|export|command|exec|time|sudo|npx|then|do|else|[{!])$/s;

/** What a command line plainly does. A script can do either unseen, which the audit catches afterwards. */
export function readShell(line: string, cwd: string): ShellIntent {
  const intent: ShellIntent = { skipsHooks: false, writes: [] };
  let folder = cwd;
  for (const { words, redirects } of simpleCommands(line)) {
    const start = words.findIndex((word) => !WRAPPER.test(word));
    const wrappers = start < 0 ? words : words.slice(0, start);
    const [program = '', ...args] = words.slice(wrappers.length);
    const name = path.basename(program);
    const own = intentOf(name, args, folder);
    intent.skipsHooks ||= own.skipsHooks || wrappers.includes('TDD=0');
    intent.writes.push(...[...redirects, ...own.writes].map((file) => path.resolve(folder, file)));
    if (name === 'cd') folder = path.resolve(folder, args[0] ?? '.');
  }
  return intent;
}

function intentOf(program: string, args: readonly string[], cwd: string): ShellIntent {
  const [first = '', second = ''] = args;
  const runsScript = ['sh', 'bash', 'zsh', 'dash'].includes(program) && /^-\w*c$/.test(first);
  if (runsScript) return readShell(second, cwd);
  const uninstalls = program === 'tdd' && first === 'uninstall';
  return { skipsHooks: uninstalls || (program === 'git' && gitSkipsHooks(args)), writes: writtenBy(program, args) };
}

function simpleCommands(line: string): { words: string[]; redirects: string[] }[] {
  // The parser knows no here-documents, and takes a newline for a space.
  const oneLine = line.replaceAll(HEREDOC, '$3').replaceAll(QUOTED_OR_NEWLINE, withoutNewline);
  let current = { words: [] as string[], redirects: [] as string[] };
  const commands = [current];
  let redirected = false;
  // An expansion that the parser cannot read makes it throw, and none is needed here.
  for (const token of parse(oneLine.replaceAll('${', '{'), (name) => `$${name}`)) {
    const word = wordIn(token);
    const operator = typeof token === 'object' && 'op' in token ? token.op : '';
    if (word !== undefined) (redirected ? current.redirects : current.words).push(word);
    else if (!/^[<>]/.test(operator)) commands.push((current = { words: [], redirects: [] }));
    redirected = operator.startsWith('>');
  }
  return commands;
}

function withoutNewline(part: string): string {
  if (part === '\n') return ' ; ';
  const isCommentOrContinuation = part.startsWith('#') || part === '\\\n';
  return isCommentOrContinuation ? ' ' : part;
}

function gitSkipsHooks(args: readonly string[]): boolean {
  const at = args.findIndex((word, index) => !word.startsWith('-') && !['-c', '-C'].includes(args[index - 1] ?? ''));
  const [command = '', ...rest] = args.slice(at);
  if (args.slice(0, at).some((word) => /core\.hookspath=/i.test(word))) return true;
  if (command === 'config') return rest.slice(0, -1).some((word) => /^core\.hookspath$/i.test(word));
  const options = command === 'commit' ? commitOptions(rest) : rest.filter((word) => word !== '-n');
  return (
    ['commit', 'push', 'merge', 'pull', 'rebase', 'am'].includes(command) &&
    options.some((word) => ['-n', '--no-veri', '--no-verif', '--no-verify'].includes(word))
  );
}

function writtenBy(program: string, args: readonly string[]): string[] {
  const operands = args.filter((word) => !word.startsWith('-'));
  if (['rm', 'mv', 'tee', 'truncate'].includes(program)) return operands;
  if (program === 'cp') return operands.slice(-1);
  if (program === 'git' && ['rm', 'mv'].includes(args[0] ?? '')) return operands.slice(1);
  const inPlace = ['sed', 'perl'].includes(program) && args.some((word) => /^(-[a-zA-Z]*i|--in-place)/.test(word));
  return inPlace ? operands : [];
}

/** Undefined for an operator or a comment. */
function wordIn(token: ParseEntry): string | undefined {
  if (typeof token === 'string') return token;
  return 'pattern' in token ? token.pattern : undefined;
}
