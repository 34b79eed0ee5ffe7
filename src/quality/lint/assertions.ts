import type { Policy } from '../../config/schema.ts';
import type { Habits } from '../../syntax/habits.ts';
import { findPhrases } from '../../syntax/kit/phrases.ts';
import { isWord } from '../../syntax/kit/tokens.ts';
import type { Check, TestCase } from '../../syntax/types.ts';
import { count } from '../../system/text.ts';
import type { Flaw } from './problem.ts';

type Limits = Policy['antiCheat'];

const TRUTH = /truthy|(?:^|\.)(?:ok|isOk|assert!?|assertTrue|True)$/i;
/** A name that promises a boolean, of which "truthy" says all that there is to say. */
const PREDICATE =
  /^_?(?:is|has|can|should|was|are|does|will|needs|allows|accepts|contains|includes|matches|exists|equals|starts|ends|valid|ok|all|any|every|some)(?:[A-Z_]|$)|^(?:Is|Has|Can)[A-Z]|(?:Equals?|Exists|Sync|[a-z]ed|Valid|Empty|able)$/;

/** The one thing most wrong with what a test checks. */
export function assertionFlaw(test: TestCase, limits: Limits, habits: Habits | undefined): Flaw | undefined {
  const flaw = (kind: Flaw['kind'], says: string): Flaw => ({ kind, says, test, line: test.line });
  const checks = test.checks.filter(({ strength }) => strength !== 'none');
  const fewest = limits.minAssertionsPerTest;
  if (checks.length === 0) {
    if (test.checks.length > 0) return flaw('tautology', 'checks only what is true whatever the code does');
    return fewest > 0 ? flaw('no-assertion', 'has no assertion') : undefined;
  }
  // A helper from another file may make any number of checks, of any strength.
  if (checks.some(({ strength }) => strength === 'helper')) return undefined;
  if (checks.every((check) => isOnMock(check, habits))) return flaw('mocks-only', 'checks only calls to mocks');
  if (checks.every(onlyExists))
    return flaw('existence-only', 'checks only that a value exists, is truthy or has a type');
  if (checks.length < fewest) {
    return flaw('few-assertions', `has ${count(checks.length, 'assertion')}, and the policy asks for ${fewest}`);
  }
  return checks.every((check) => onlyExists(check) || isLoose(check))
    ? flaw('weak-matcher', 'has only checks that almost any value passes')
    : undefined;
}

function isOnMock({ subject, matcher }: Check, habits: Habits | undefined): boolean {
  return findPhrases([...subject, '.', matcher], habits?.mockChecks ?? []).length > 0;
}

function onlyExists({ strength, matcher, subject }: Check): boolean {
  // The class of an error, and a test of types, are what such a test is for.
  if (strength !== 'existence' || /^(?:rejects\.|type$)/.test(matcher) || subject.some(namesError)) return false;
  return !TRUTH.test(matcher) || !PREDICATE.test(lastName(subject));
}

function namesError(token: string): boolean {
  return /^(?:e|err|error|caught|thrown)$/.test(token);
}

/** "Not this one value", or "more than nothing". */
function isLoose({ matcher, expected, range, strength }: Check): boolean {
  if (strength !== 'partial') return false;
  if (range) return range[1] === Infinity && range[0] < Number.EPSILON && range[0] >= 0;
  const [only = '', ...rest] = expected;
  return /^not\.(?:toBe|\w*equals?)$/i.test(matcher) && rest.length === 0 && /^["\d]/.test(only);
}

/** The property or function that gives an expression its value: `has` in `cart.has(item)`. */
function lastName(tokens: readonly string[]): string {
  let depth = 0;
  const outer = tokens.filter((token) => {
    depth += Number(token === '(' || token === '[') - Number(token === ')' || token === ']');
    return depth === 0 && isWord(token);
  });
  return outer.at(-1) ?? '';
}
