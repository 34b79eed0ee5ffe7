import type { FileResult, UnitResult } from './result-types.ts';

export function hasFailure({ files }: UnitResult): boolean {
  return files.some(holdsFailure);
}

export function holdsFailure({ failure, tests }: FileResult): boolean {
  return failure !== undefined || tests.some(({ status }) => status === 'failed');
}
