import { posix } from 'node:path';
import { machineEnv } from '../../sandbox/environment.ts';
import type { ProjectSettings } from '../../config/schema.ts';
import type { Tree } from '../../git/tree.ts';
import { unique } from '../../system/collections.ts';
import { TddError } from '../../system/errors.ts';
import { isWithin } from '../../system/folders.ts';
import { run, UNCONFINED } from '../../system/process.ts';
import { filterAsync } from '../../system/promises.ts';
import { wordsOf } from '../compiled/settings.ts';
import { standingOf } from '../layout.ts';
import type { Host, Project } from '../types.ts';

export interface ColdProject extends Project {
  /** What the policy's `testCommand` passes to the runner. */
  readonly settings: { readonly args: readonly string[] };
}

/** A project in each of `dirs` that is no sample, docs site or the like. */
export function coldProjects(runner: string, dirs: readonly string[]): ColdProject[] {
  return unique(dirs)
    .filter((dir) => standingOf(dir, false) === 'main')
    .map((dir) => ({ runner, dir, settings: { args: [] } }));
}

/** Empty where the program is missing. The run says so, with a remedy. */
export async function versionOf(command: readonly string[], { userRoot, timeouts }: Host): Promise<string> {
  const env = machineEnv();
  return (await run(command, { sandbox: UNCONFINED, cwd: userRoot, env, timeoutSeconds: timeouts.install })).output;
}

/** The folders that hold a file of this name. */
export function foldersWith(tree: Tree, name: RegExp): string[] {
  return tree.find(name).map((file) => posix.dirname(file));
}

/** The same, where the file's text passes `test`. */
export async function foldersWithText(tree: Tree, name: RegExp, test: (text: string) => boolean): Promise<string[]> {
  const files = await filterAsync(tree.find(name), async (file) => test((await tree.text(file)) ?? ''));
  return files.map((file) => posix.dirname(file));
}

/** Those of `dirs` that lie in no other. */
export function outermost(dirs: readonly string[]): string[] {
  return dirs.filter((dir) => !dirs.some((other) => other !== dir && isWithin(other, dir)));
}

/** The project that the policy describes. `program` matches the start of the runner's command, up to its arguments. */
export function configureCold(
  name: string,
  program: RegExp,
  { dir, testRunner, testCommand }: ProjectSettings,
): ColdProject | undefined {
  const words = testCommand === undefined ? [] : (wordsOf(testCommand) ?? []);
  const start = program.exec(`${words.join(' ')} `)?.[0];
  if (start === undefined && testRunner !== name) return undefined;
  if (start === undefined && testCommand !== undefined) {
    throw new TddError(
      `The testCommand does not start ${name}, which testRunner names.`,
      `In .tdd.config.json, give the command that starts ${name} itself, or remove testRunner and set \`report\`.`,
    );
  }
  return { runner: name, dir, settings: { args: words.slice(start?.trim().split(' ').length) } };
}
