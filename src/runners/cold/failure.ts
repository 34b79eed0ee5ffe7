import { runnerCrashed } from '../failures.ts';
import { cleanMessage } from '../messages.ts';
import { fileNamed } from '../reports/context.ts';
import type { Failure } from '../result-types.ts';
import type { Project, Workspace } from '../types.ts';
import type { Attempt } from './session.ts';

/** `file.rb:3`, as most tools write it, and PHP's `file.php on line 3` and `file.php(3)`. */
const PLACE = /([^\s'"`(]+\.\w+)(?::| on line |\()(\d+)/g;

/** A failure, at the first place in the tree that its message or its stack names. */
export function failureAt(
  kind: Failure['kind'],
  message: string,
  stack: string,
  project: Project,
  workspace: Workspace,
): Failure {
  const [place] = placesIn(`${message}\n${stack}`, project, workspace);
  return { kind, message: cleanMessage(message, workspace.root) || 'The runner gives no reason.', ...place };
}

export function placesIn(text: string, project: Project, workspace: Workspace): { file: string; line: number }[] {
  return [...text.matchAll(PLACE)].flatMap(([, name, line]) => {
    const file = inTree(name, project, workspace);
    return file === undefined ? [] : { file, line: Number(line) };
  });
}

/** The file of the tree that a runner's path names. */
export function inTree(name: string | undefined, { dir }: Project, { tree, root }: Workspace): string | undefined {
  return fileNamed(name, { tree, root, dir });
}

/**
 * Something that every test needs did not load. A missing symbol or a syntax error is then the outcome of them all.
 * Anything else may be the machine's fault, and is a crash.
 */
export function nothingLoaded(files: readonly string[], failure: Failure, project: Project): Attempt {
  if (failure.kind !== 'missing' && failure.kind !== 'syntax') throw runnerCrashed(project, failure.message);
  return { files: files.map((file) => ({ file, tests: [], failure })) };
}

/** The failure of a file whose code ended the runner's process. */
export function endedEarly(code: number): Failure {
  return { kind: 'exception', message: `The process ended with code ${code} before the tests of this file did.` };
}
