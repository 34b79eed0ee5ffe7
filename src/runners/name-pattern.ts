/** The source of a regular expression that matches this title and no other. */
export function exactPattern(title: string): string {
  return `^${title.replaceAll(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}$`;
}
