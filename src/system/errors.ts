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
  if (error instanceof TddError) return error;
  if (!(error instanceof Error)) return new TddError(String(error), 'Report this as a bug in tdd.');
  if ('code' in error && (error.code === 'ENOSPC' || error.code === 'EDQUOT')) {
    return new TddError('The disk is full.', 'Free some space, or point TMPDIR at a disk with room.', error.message);
  }
  if ('syscall' in error) return new TddError(error.message, 'Check that the path exists and that you may use it.');
  return new TddError(`tdd failed unexpectedly: ${error.message}`, 'Report this as a bug in tdd.', error.stack);
}
