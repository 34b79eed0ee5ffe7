import type { Span, TextEdit } from '../../syntax/types.ts';
import { applyEdits } from '../../syntax/spans.ts';

/** One command of a CMake script. */
export interface CmakeCommand {
  /** In lower case. */
  readonly name: string;
  readonly args: readonly string[];
  /** The target or test that it is about. */
  readonly subject: string;
  /** The same in every version of the script. */
  readonly key: string;
  readonly span: Span;
}

const TOKEN = /#?\[(=*)\[[^]*?\]\1\]|#.*|[()]|(?:"(?:\\[^]|[^"\\])*"|\\.|[^\s()#"\\])+/g;

export function commandsIn(script: string): CmakeCommand[] {
  const commands: CmakeCommand[] = [];
  const counts = new Map<string, number>();
  let [start, depth, words] = [0, 0, [] as string[]];
  for (const { 0: token, index } of script.matchAll(TOKEN)) {
    if (token.startsWith('#')) continue;
    if (depth === 0 && token !== '(') [start, words] = [index, []];
    words.push(token);
    if (token === '(') depth++;
    if (token !== ')' || depth === 0 || --depth > 0) continue;
    const [name, args] = [words[0]?.toLowerCase() ?? '', words.slice(2, -1)];
    const subject = args.find((word) => !['NAME', 'TEST', 'TARGET'].includes(word)) ?? '';
    const nth = counts.get(`${name} ${subject}`) ?? 0;
    counts.set(`${name} ${subject}`, nth + 1);
    commands.push({ name, args, subject, key: `${name} ${subject} ${nth}`, span: [start, index + 1] });
  }
  return commands;
}

export interface Transplant {
  /** The arguments that a command should have, given its two versions. Undefined where it should not be there. */
  argumentsOf(own: CmakeCommand | undefined, given: CmakeCommand | undefined): readonly string[] | undefined;
  /** A command that only the donor has goes after the one of these that has its subject, or else first. */
  readonly anchor: RegExp;
}

/** A script with some commands as in another version of it. The very same text where that changes nothing. */
export function transplant(
  script: string,
  donor: readonly CmakeCommand[],
  { argumentsOf, anchor }: Transplant,
): string {
  const own = commandsIn(script);
  const write = ({ name }: CmakeCommand, args: readonly string[]): string => `${name}(${args.join(' ')})`;
  const replaced = own.flatMap((command): TextEdit | [] => {
    const given = donor.find(({ key }) => key === command.key);
    const args = argumentsOf(command, given);
    return args?.join(' ') === command.args.join(' ')
      ? []
      : { span: command.span, text: args ? write(command, args) : '' };
  });
  const inserted = donor.flatMap((command): TextEdit | [] => {
    const args = own.some(({ key }) => key === command.key) ? undefined : argumentsOf(undefined, command);
    const at = own.find(({ name, subject }) => anchor.test(name) && subject === command.subject)?.span[1] ?? 0;
    return args ? { span: [at, at], text: `\n${write(command, args)}\n` } : [];
  });
  return applyEdits(script, [...inserted, ...replaced]);
}
