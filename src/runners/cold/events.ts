import { readInside } from '../../sandbox/files.ts';
import { groupBy } from '../../system/collections.ts';
import { runnerCrashed } from '../failures.ts';
import { cleanMessage } from '../messages.ts';
import type { Failure, FileResult, TestResult } from '../result-types.ts';
import type { Project, Workspace } from '../types.ts';
import { endedEarly, failureAt, inTree, nothingLoaded } from './failure.ts';
import type { Attempt, Ended } from './session.ts';

/** The variable that names the file to which a reporter adds one `RunEvent` a line, as JSON. */
export const EVENTS_VARIABLE = 'TDD_EVENTS';

interface Thrown {
  readonly kind: Failure['kind'];
  readonly message: string;
  readonly stack: string;
}

interface TestEvent extends Pick<TestResult, 'name' | 'status'> {
  readonly type: 'test';
  readonly file: string;
  /** Sorts the tests of a file as its source does. */
  readonly order: string;
  readonly error?: Thrown | null;
}

export type RunEvent =
  | TestEvent
  /** Code of this file is about to run. */
  | { readonly type: 'enter'; readonly file: string }
  /** A file did not load. Without `file`, it is one that every test needs. */
  | { readonly type: 'unloaded'; readonly file: string | null; readonly error: Thrown }
  /** A hook around the tests of a file failed. Without `file`, around them all. */
  | { readonly type: 'hook'; readonly file: string | null; readonly error: Thrown }
  | { readonly type: 'finished' };

export function readEvents(file: string): RunEvent[] {
  const lines = readInside(file)?.split('\n').slice(0, -1) ?? [];
  return lines.map((line) => JSON.parse(line) as RunEvent);
}

/** What a run came to. `files` are those that should hold tests. */
export function attemptOf(
  events: readonly RunEvent[],
  ended: Ended,
  files: readonly string[],
  project: Project,
  workspace: Workspace,
): Attempt {
  const fileOf = ({ file }: { file: string | null }): string | undefined => inTree(file ?? '', project, workspace);
  const failureOf = ({ kind, message, stack }: Thrown): Failure => failureAt(kind, message, stack, project, workspace);
  const reported = groupBy(
    events
      .filter((event) => event.type === 'test')
      .sort((a, b) => a.order.localeCompare(b.order, 'en', { numeric: true })),
    (event) => fileOf(event) ?? project.dir,
  );
  const resultOf = (file: string, failure: Failure | undefined): FileResult => ({
    file,
    tests: (reported.get(file) ?? []).map(({ name, status, error }) => ({
      name,
      status,
      ...(error && { failure: failureOf(error) }),
    })),
    ...(failure && { failure }),
  });

  const unloaded = events.filter((event) => event.type === 'unloaded');
  const shared = unloaded.find((event) => fileOf(event) === undefined);
  if (shared) return nothingLoaded(files, failureOf(shared.error), project);
  if (unloaded.length > 0) {
    return { stopped: true, files: unloaded.map((event) => resultOf(fileOf(event) ?? '', failureOf(event.error))) };
  }

  const crash = (): Error => runnerCrashed(project, cleanMessage(ended.output, workspace.root));
  if (!events.some(({ type }) => type === 'finished')) {
    const last = events.findLast((event) => event.type === 'enter');
    const file = last && fileOf(last);
    if (file === undefined) throw crash();
    return { stopped: true, files: [resultOf(file, endedEarly(ended.code))] };
  }

  const hooks = events.filter((event) => event.type === 'hook');
  const around = hooks.find((event) => fileOf(event) === undefined);
  if (around && reported.size === 0) return nothingLoaded(files, failureOf(around.error), project);
  const holding = new Set([...reported.keys(), ...hooks.flatMap((event) => fileOf(event) ?? [])]);
  return {
    files: [...holding].map((file) => {
      const hook = hooks.find((event) => fileOf(event) === file) ?? around;
      return resultOf(file, hook && failureOf(hook.error));
    }),
  };
}
