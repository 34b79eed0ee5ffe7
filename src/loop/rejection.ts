import { TddError } from '../system/errors.ts';
import type { Cause } from './events.ts';

/** A turn's work is discarded. It costs one attempt. */
export class Rejection extends Error {
  readonly why: Cause;
  readonly rules: string[];
  /** For the next attempt: the findings, with the runner's own words. */
  readonly detail: string;

  constructor(why: Cause, message: string, more: { rules?: string[]; detail?: string } = {}) {
    super(message);
    this.why = why;
    this.rules = more.rules ?? [];
    this.detail = more.detail ?? message;
  }
}

/** A step can go no further without a person. */
export class Escalation extends Error {}

/** The tests ran before the turn, so a runner that now hangs or crashes does so because of the turn. */
export function faultOf(error: unknown): never {
  if (!(error instanceof TddError)) throw error;
  const message = `The work could not be verified. ${error.message}`;
  throw new Rejection('gate', message, { detail: [message, error.output].filter(Boolean).join('\n\n') });
}
