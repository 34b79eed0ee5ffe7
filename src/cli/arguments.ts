import { cac } from 'cac';
import { TddError } from '../system/errors.ts';
import { type CliCommand, REPEATABLE } from './command.ts';

// cac turns whatever looks like a number into one, which would corrupt a commit id such as 0123e45. It also drops a lone
// `-`. So such a value goes through the parser with this character before it.
const GUARD = '\0';

function guard(word: string): string {
  const flag = /^--[^=]+=/.exec(word)?.[0] ?? '';
  const value = word.slice(flag.length);
  const looksLikeNumber = !value.startsWith('-') && Number.isFinite(Number(value));
  return value === '-' || looksLikeNumber ? `${flag}${GUARD}${value}` : word;
}

function unguard(word: string): string {
  return word.replace(GUARD, '');
}

/** What follows a command's name. Undefined where that asks for help. */
export function parseArguments(
  name: string,
  command: CliCommand,
  words: readonly string[],
): { operands: string[]; flags: Record<string, unknown> } | undefined {
  const cli = cac('tdd').option('-h, --help', '');
  const parser = cli.command(`${name} ${command.operands ?? ''}`.trim(), command.summary);
  for (const [flag, description] of Object.entries(command.flags ?? {})) parser.option(flag, description);
  const { args, options } = cli.parse(['node', 'tdd', name, ...words.map(guard)], { run: false });
  if (options['help']) return undefined;
  try {
    parser.action(() => {});
    cli.runMatchedCommand();
  } catch (error) {
    throw new TddError(`${unguard((error as Error).message)}.`, `See \`tdd ${name} --help\`.`);
  }

  const flags = Object.entries(options).map(([flag, value]): [string, unknown] => {
    const values = [value].flat().map((one: unknown) => (typeof one === 'string' ? unguard(one) : one));
    return [flag, REPEATABLE.some((one) => one === flag) ? values : values.at(-1)];
  });
  return { operands: [...args, ...(options['--'] as string[])].map(unguard), flags: Object.fromEntries(flags) };
}
