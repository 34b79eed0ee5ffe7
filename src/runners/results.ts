import type { FileResult, UnitResult } from './result-types.ts';

export function hasFailure({ files }: UnitResult): boolean {
  return files.some(holdsFailure);
}

export function holdsFailure({ failure, tests }: FileResult): boolean {
  return failure !== undefined || tests.some(({ status }) => status === 'failed');
}

/** What became of each test, without the words of any failure. */
export function statusesOf({ files }: UnitResult): unknown {
  return files.map(({ tests, failure }) => [failure !== undefined, tests.map(({ name, status }) => [name, status])]);
}
