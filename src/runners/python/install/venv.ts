/** The command that makes an environment for a manager to fill. Such a manager needs no pip in it. */
export function emptyEnvironment(python: string, folder: string): string[] {
  return [python, '-m', 'venv', '--without-pip', folder];
}
