import type { UnitResult } from '../types.ts';

export function hasFailure({ files }: UnitResult): boolean {
  return files.some(({ failure, tests }) => failure !== undefined || tests.some(({ status }) => status === 'failed'));
}
