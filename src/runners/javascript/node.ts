import which from 'which';

/** The Node that a test script with this environment would start. */
export function nodeProgram(env: Readonly<Record<string, string>>): string {
  return which.sync('node', { path: env.PATH, nothrow: true }) ?? process.execPath;
}
