import { parse } from 'shell-quote';
import type { Command } from '../../system/process.ts';

/** The words of a command. Undefined where it takes a shell: a pipe, a variable, several commands. */
export function wordsOf(command: Command): string[] | undefined {
  if (typeof command !== 'string') return [...command];
  const words = parse(command, (name) => ({ name })).map((word) =>
    typeof word === 'object' && 'pattern' in word ? word.pattern : word,
  );
  return words.every((word) => typeof word === 'string') ? words : undefined;
}

/** The user's own variables with these names. */
export function inherited(names: RegExp): Record<string, string> {
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      value !== undefined && names.test(name) ? [[name, value]] : [],
    ),
  );
}
