/** Names one path of the repository to git, from any folder, and never as a pattern. */
export function pathspecOf(path: string): string {
  return /^[!^:]|[*?[\\]/.test(path) ? `:(top,literal)${path}` : `:/${path}`;
}
