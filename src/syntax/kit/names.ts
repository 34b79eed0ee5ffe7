/** Stands for any text in a name. */
export const ANY = '[^]*';

/** The title of a test or a suite. */
export interface Title {
  readonly text: string;
  /** A regular expression for what the runner reports. */
  readonly pattern: string;
}

/** A regular expression that matches just `text`. */
export function literally(text: string): string {
  return text.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}

/** A regular expression for a title in which each match of `placeholder`, which has no groups, is filled in. */
export function withPlaceholders(title: string, placeholder: RegExp): string {
  return title.split(placeholder).map(literally).join(ANY);
}

interface Unknown {
  /** Suites that the file does not show may come first. */
  readonly outer?: boolean;
  /** Subtests may follow. */
  readonly inner?: boolean;
}

/** A `TestCase.pattern`, from a regular expression for each title. */
export function namePattern(titles: readonly string[], { outer, inner }: Unknown = {}): string {
  const pattern = `^${outer ? `(?:${ANY} > )?` : ''}${titles.join(' > ')}${inner ? `(?: > ${ANY})?` : ''}$`;
  // Wildcards side by side match nothing more, and backtrack badly.
  return pattern.replaceAll(/(?:\[\^\]\*){2,}/g, ANY);
}
