import { posix } from 'node:path';
import type { Failure } from '../../runners/result-types.ts';
import { unique } from '../../system/collections.ts';
import { isWithin } from '../../system/folders.ts';
import type { Outcomes } from '../outcomes.ts';
import type { Unpassed } from './types.ts';

const PATH_LIKE = /[\p{L}\p{N}_.@+/-]+/gu;

export function unpassedIn({ files }: Outcomes): Unpassed[] {
  return [...files.values()].flatMap(({ file, unit, tests, failure }) => {
    const found = tests
      .filter(({ leftOut }) => !leftOut)
      .flatMap(({ name, status, failure: own, skipReason }): Unpassed[] =>
        status === 'passed' ? [] : [{ file, name, status, unit, failure: own, text: skipReason ?? textOf(own) }],
      );
    if (failure) found.push({ file, name: undefined, status: 'failed', unit, failure, text: textOf(failure) });
    return found;
  });
}

/** The paths that the test's unit was seen to look for, found or not. */
export function tracedPaths({ unit: { trace } }: Unpassed): string[] {
  return [...trace.loads, ...trace.reads, ...trace.lists];
}

/** Whether the unit may have looked for files that its trace does not name. */
export function isTracePartial({ unit }: Unpassed): boolean {
  return unit.trace.beyond !== 'nothing';
}

/** Each word of `text` as a path from the root, the project, the test's folder and the place of the failure. */
export function pathsIn(text: string, { file, unit, failure }: Unpassed): string[] {
  const folders = unique(['.', unit.project.dir, posix.dirname(file), posix.dirname(failure?.file ?? file)]);
  const words = unique(text.match(PATH_LIKE) ?? []).map((word) => word.replace(/[./]+$/, ''));
  const relative = words.filter((word) => word !== '' && !word.startsWith('/'));
  const paths = relative.flatMap((word) => folders.map((folder) => posix.join(folder, word)));
  return unique(paths).filter((path) => isWithin('.', path));
}

function textOf(failure: Failure | undefined): string {
  return [failure?.message, failure?.detail].filter(Boolean).join('\n');
}
