import { javascriptRunner } from '../define.ts';
import type { JavaScriptRunnerSpec } from '../types.ts';
import type { Runner } from '../../types.ts';

export interface TapRunnerSpec extends Partial<Pick<JavaScriptRunnerSpec, 'configFile' | 'manifestKeys'>> {
  /** Of the package, and of its program. */
  readonly name: string;
  /** The options of the script that are left out. */
  readonly dropped?: RegExp;
  /** The arguments with which it runs every test and prints TAP. `tests` are the files that look like tests. */
  argumentsFor(given: readonly string[], context: { major: number; tests: readonly string[] }): string[];
}

const NO_FILE = /^$/;

/** A whole runner from an npm package whose program prints TAP. Nothing traces it, so it always runs whole. */
export function tapRunner(spec: TapRunnerSpec): Runner {
  const { name, configFile = NO_FILE, manifestKeys = [] } = spec;
  return javascriptRunner({
    name,
    configFile,
    manifestKeys,
    packageName: name,
    // Other runners' tests may import it for its assertions, so an import is no sign of it.
    testModule: undefined,
    argumentsIn: ([program, ...args]) => (program === name ? args : undefined),
    command: ({ settings }) => ['npx', '--no', '--', name, ...settings.args],
    start: async (project, workspace) => (await import('./session.ts')).tapSession(spec, project, workspace),
  });
}
