import { posix } from 'node:path';
import type { TestName } from '../result-types.ts';
import type { Runner } from '../types.ts';
import { definePythonRunner } from './define.ts';
import { type SuiteCommand, suiteCommand } from './project/commands.ts';

/** unittest and Django differ only in the command that starts them. */
export function defineSuiteRunner(name: SuiteCommand['runner'], usualArgs: readonly string[]): Runner {
  return definePythonRunner({
    name,
    usualArgs,
    async settingsIn(words, tree, dir) {
      const command = await suiteCommand(words, tree, dir);
      return command?.runner === name ? command.settings : undefined;
    },
    argsFor(args, files, only) {
      // Nothing is known of the options of a project's own script.
      const takesPatterns = args[0] === '-m' || args[1] === 'test';
      return [...args, ...(takesPatterns ? files.flatMap((file) => ['-k', patternFor(file, only)]) : [])];
    },
  });
}

/** A test's full name is its module, its class and its method. Which packages come before depends on the command. */
function patternFor(file: string, only: TestName): string {
  const module = posix.basename(file.replace(/\/__init__\.py$/, ''), '.py');
  return `*${module}.${only.join('.') || '*'}`;
}
