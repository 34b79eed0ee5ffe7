import type { Check } from '../../syntax/types.ts';

const TRUTH = /truthy|falsy|true|false|(?:^|\.)(?:is)?(?:ok|assert!?)$/i;
const EMPTY = /^(?:null|undefined|nil|None|0|false|False|""|\[ \]|\{ \})$/;

/** It cannot fail, or asks only that a value is defined, not null, or of a type. */
export function asksOnlyExistence(check: Check): boolean {
  return check.strength === 'none' || (check.strength === 'existence' && !asksTruth(check));
}

/** Any value will do, and no predicate's answer is asked for: `ok(cart)` as well, but not `ok(isEmpty(cart))`. */
export function isShallow(check: Check): boolean {
  const { strength, subject } = check;
  return asksOnlyExistence(check) || (strength === 'existence' && (subject.length === 1 || subject[0] === 'new'));
}

/** It asks that something is not there, or that a value which the test holds is as it was. */
export function asksForNoEffect({ subject, matcher, expected }: Check): boolean {
  const isAbsence = /(?:^|\.)not\.|falsy|false|empty|null/i.test(matcher) || EMPTY.test(expected.join(' '));
  return !isAboutThrowing(matcher) && (isAbsence || !subject.includes('('));
}

export function isAboutThrowing(matcher: string): boolean {
  return /throw|raise|reject|resolve|panic/i.test(matcher);
}

/** The answer of a predicate, and whether a spy was called, are behaviour although they name no value. */
function asksTruth({ matcher, expected }: Check): boolean {
  return (TRUTH.test(matcher) && expected.length === 0) || /call/i.test(matcher);
}
