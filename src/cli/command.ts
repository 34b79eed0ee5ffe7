import { TddError } from '../system/errors.ts';

/** From `--flag <value>` to its description. */
type FlagTable = Readonly<Record<string, string>>;

/** `cli/commands/<name>.ts` exports one as `command`. Only the command that was asked for is loaded. */
export interface CliCommand<Table extends FlagTable = FlagTable> {
  /** What follows the name, as in `[range]` or `[...files]`. */
  readonly operands?: string;
  readonly summary: string;
  /** Left out of `tdd --help`: other programs call it. */
  readonly hidden?: boolean;
  readonly flags?: Table;
  /** Resolves to the exit code. A thrown `TddError` is printed, and exits with 2. */
  run(operands: string[], flags: Flags<Table>): Promise<number>;
}

/** The flags that may be given more than once, in any command. */
export const REPEATABLE = ['rule', 'tests', 'cover', 'repo'] as const;

/** What a table's flags arrive as. `--cache-dir <dir>` gives the string `cacheDir`, and `--no-ci` the boolean `ci`. */
export type Flags<Table> = { [Flag in keyof Table as NameOf<Flag>]?: ValueOf<Flag> };

type NameOf<Flag> = Flag extends `${string}--${infer Name} <${string}>`
  ? CamelCase<Name>
  : Flag extends `${string}--${infer Name}`
    ? CamelCase<Name extends `no-${infer Negated}` ? Negated : Name>
    : never;
type CamelCase<Name> = Name extends `${infer First}-${infer Rest}` ? `${First}${Capitalize<CamelCase<Rest>>}` : Name;
type ValueOf<Flag> = Flag extends `${string}--${infer Name} <${string}>`
  ? Name extends (typeof REPEATABLE)[number]
    ? string[]
    : string
  : boolean;

/** Gives `run` the types of the command's own flags. */
export function defineCommand<Table extends FlagTable>(command: CliCommand<Table>): CliCommand<Table> {
  return command;
}

export const FORMAT_FLAG = { '--format <format>': 'text, json' };

/** Reads `FORMAT_FLAG`. */
export function wantsJson({ format }: { format?: string }): boolean {
  return oneOf('--format', format, ['text', 'json']) === 'json';
}

/** The value of a flag with fixed choices. The first is the default. */
export function oneOf<T extends string>(flag: string, value: string | undefined, choices: readonly [T, ...T[]]): T {
  const choice = value === undefined ? choices[0] : choices.find((known) => known === value.toLowerCase());
  if (choice !== undefined) return choice;
  throw new TddError(`${flag} cannot be "${value}".`, `Use one of: ${choices.join(', ')}.`);
}

export function positiveInteger(flag: string, value: string | undefined): number | undefined {
  if (value === undefined) return undefined;
  if (/^[1-9]\d*$/.test(value)) return Number(value);
  throw new TddError(`${flag} cannot be "${value}".`, 'Give a whole number from 1 up.');
}
