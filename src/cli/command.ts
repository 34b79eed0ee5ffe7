import { TddError } from '../system/errors.ts';

/** `cli/commands/<name>.ts` exports one as `command`. Only the command that was asked for is loaded. */
export interface CliCommand<Flags = never> {
  /** What follows the name, as in `[range]` or `[...files]`. */
  readonly operands?: string;
  readonly summary: string;
  /** Left out of `tdd --help`: other programs call it. */
  readonly hidden?: boolean;
  /** From `--flag <value>` to its description. Values arrive as strings, under camel-case names. */
  readonly flags?: Readonly<Record<string, string>>;
  /** Flags that may be given more than once, by their camel-case names. They arrive as arrays. */
  readonly repeatable?: readonly string[];
  /** Resolves to the exit code. A thrown `TddError` is printed, and exits with 2. */
  run(operands: string[], flags: Flags): Promise<number>;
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
