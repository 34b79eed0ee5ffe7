import { createHash } from 'node:crypto';

/** A short, stable name for any JSON values. */
export function digest(...values: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(values)).digest('hex').slice(0, 32);
}
