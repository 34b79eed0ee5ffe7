import type { Declaration } from '../../syntax/types.ts';

/** Code whose own text stays as it was, and that may now do something else. */
export interface IndirectChange {
  readonly file: string;
  /** In the later tree. Undefined for the file as a whole. */
  readonly code: Declaration | undefined;
  /** Completes "it cannot be compared, because …". */
  readonly reason: string;
}
