import { TddError } from '../system/errors.ts';
import type { Role } from '../agents/types.ts';
import { onError } from '../system/promises.ts';
import type { Cause } from './events.ts';

/** A turn's work is discarded. It costs one attempt. */
export class Rejection extends Error {
  readonly why: Cause;
  readonly rules: string[];
  /** For the next attempt: the findings, with the runner's own words. */
  readonly detail: string;
  /** The implementer's discarded diff. Only its own next attempt is shown that. */
  discarded: string | undefined;

  constructor(why: Cause, message: string, more: { rules?: string[]; detail?: string } = {}) {
    super(message);
    this.why = why;
    this.rules = more.rules ?? [];
    this.detail = more.detail ?? message;
  }
}

/** A step can go no further without a person. */
export class Escalation extends Error {}

/** A role has said that its task is wrong. */
export class Stopped extends Escalation {
  readonly role: Role;
  readonly reason: string;

  constructor(role: Role, reason: string) {
    super(`The ${role} stopped: ${reason}`);
    this.role = role;
    this.reason = reason;
  }
}

/** A rejection for breaking a rule. `more`, such as the runner's output, is shown only to the next attempt. */
export function ruleBroken(rule: string, reason: string, more?: string): Rejection {
  const message = `${rule}: ${reason}`;
  return new Rejection('gate', message, {
    rules: [rule],
    detail: more === undefined ? message : `${message}\n\n${more}`,
  });
}

/** For `catch`. The tests ran before the turn, so a runner that now hangs or crashes does so because of the turn. */
export const blameTurn = onError(TddError, ({ message, output }) => {
  const reason = `The work could not be verified. ${message}`;
  throw new Rejection('gate', reason, { detail: [reason, output].filter(Boolean).join('\n\n') });
});
