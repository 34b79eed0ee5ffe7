import which from 'which';

/** The Node that a test script with this environment would start. */
export async function nodeProgram(env: Readonly<Record<string, string>>): Promise<string> {
  return (await which('node', { path: env.PATH, nothrow: true })) ?? process.execPath;
}
