import os from 'node:os';
import { blameDisk, DiskFull } from './disk.ts';

const FREE_SPACE =
  'Free some space, then run this again. TMPDIR moves the scratch folders, and XDG_CACHE_HOME the installs.';

/** A fault that the user can mend. Every command prints it with its remedy and exits with 2. */
export class TddError extends Error {
  readonly remedy: string;
  /** Output of the program that failed. */
  output: string | undefined;

  constructor(message: string, remedy: string, output?: string) {
    super(message);
    this.name = 'TddError';
    this.remedy = remedy;
    this.output = output;
  }
}

/** Gives any thrown value a cause and a remedy. */
export function toTddError(error: unknown): TddError {
  if (error instanceof DiskFull) return new TddError(error.message, FREE_SPACE);
  if (!(error instanceof Error)) return new TddError(String(error), 'Report this as a bug in tdd.');
  // Neither git nor a failed write says which disk it means.
  const full = blameDisk(['.', os.tmpdir()], error instanceof TddError ? error.output : error.message);
  if (full) return toTddError(full);
  if (error instanceof TddError) return error;
  if ('code' in error && (error.code === 'ENOSPC' || error.code === 'EDQUOT')) {
    return new TddError('A disk is full, or your quota on it is used up.', FREE_SPACE, error.message);
  }
  if ('syscall' in error) return new TddError(error.message, 'Check that the path exists and that you may use it.');
  return new TddError(`tdd failed unexpectedly: ${error.message}`, 'Report this as a bug in tdd.', error.stack);
}
