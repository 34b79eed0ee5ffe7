import { includesInOrder, includesRun, isLiteral, sameTokens, startsWith } from './kit/tokens.ts';
import type { Check, Tokens } from './types.ts';

type Replaces = (later: Check, earlier: Check) => boolean;

/** Matchers of different libraries that ask the same thing. */
const FAMILIES = [
  /throw|raise|reject|panic/i,
  /contain|include/i,
  /match(?!Object)|regex/i,
  /truthy|^(?:not\.)?(?:ok|assert)$/i,
  /instance/i,
];
const EQUALITY = /equal|\.(?:toBe|is|eql?)$/i;
const ACCESS = new Set(['.', '?.', '[', '->', '::']);

/** Ways for one later check to stand for one earlier check, the surest first. */
const ONE_FOR_ONE: readonly Replaces[] = [
  (later, earlier) => isSameSubject(later, earlier) && asksTheSame(later, earlier),
  (later, earlier) => isSameSubject(later, earlier) && isAsStrong(later, earlier),
  asksTheSame,
  gainsEntries,
];

/**
 * The earlier checks that no later one is at least as strong as: dropped, loosened, made conditional or made unable to
 * fail. Both versions are known to pass, so two exact checks of one subject agree, however they are spelled.
 */
export function droppedChecks(earlier: readonly Check[], later: readonly Check[]): Check[] {
  const before = distinct(earlier);
  const after = distinct(later);
  const added = [...after].filter(([key]) => !before.has(key)).map(([, check]) => check);
  let lost = [...before].filter(([key]) => !after.has(key)).map(([, check]) => check);
  const unmatched = new Set(added);
  for (const replaces of ONE_FOR_ONE) {
    lost = lost.filter((check) => {
      const replacement = [...unmatched].find((other) => runsAsOften(other, check) && replaces(other, check));
      return !(replacement && unmatched.delete(replacement));
    });
  }
  const remaining = [...after.values()];
  return lost.filter(
    (check) =>
      !remaining.some((other) => runsAsOften(other, check) && implies(other, check)) &&
      !added.some((other) => runsAsOften(other, check) && combines(other, check)),
  );
}

/** The checks that can fail, with each duplicate left out. */
function distinct(checks: readonly Check[]): Map<string, Check> {
  const keyOf = ({ subject, matcher, expected, strength, conditional }: Check): string =>
    JSON.stringify([subject, matcher, expected, strength, conditional]);
  return new Map(checks.filter(({ strength }) => strength !== 'none').map((check) => [keyOf(check), check]));
}

function runsAsOften(later: Check, earlier: Check): boolean {
  return earlier.conditional || !later.conditional;
}

function isSameSubject(later: Check, earlier: Check): boolean {
  return sameTokens(later.subject, earlier.subject);
}

function asksTheSame(later: Check, earlier: Check): boolean {
  if (later.strength !== earlier.strength || !sameTokens(later.expected, earlier.expected)) return false;
  const asksOneValue = later.strength === 'exact' && later.expected.length > 0;
  return asksOneValue || isSameMatcher(later, earlier) || isNarrower(later, earlier);
}

/** `double([1])` equals `[2]` becomes `double([1, 5])` equals `[2, 10]`: input and result both keep what they had. */
function gainsEntries(later: Check, earlier: Check): boolean {
  const words = ({ expected }: Check): Tokens => expected.flatMap((token) => token.match(/[\p{L}\d]+|\S/gu) ?? []);
  if (later.strength !== 'exact' || earlier.strength !== 'exact') return false;
  const tableStart = earlier.subject.findIndex((token) => token === '[' || token === '{');
  const hasTable = tableStart >= 0 && earlier.subject.slice(tableStart).some(isLiteral);
  if (!hasTable) return false;
  const isSameCall = startsWith(later.subject, earlier.subject.slice(0, tableStart + 1));
  const keepsEntries = includesInOrder(later.subject, earlier.subject);
  return isSameCall && keepsEntries && includesInOrder(words(later), words(earlier));
}

/** For two checks of one subject. */
function isAsStrong(later: Check, earlier: Check): boolean {
  if (later.strength === 'helper' || earlier.strength === 'helper') return false;
  if (later.strength === 'exact' || earlier.strength === 'exact') return later.strength === 'exact';
  if (later.range && earlier.range) return isNarrower(later, earlier);
  if (earlier.strength === 'existence') {
    if (later.strength === 'partial') return !isNegated(later);
    const nowAsksForType = earlier.expected.length === 0 && later.expected.length > 0 && !onlyExists(later);
    return asksTheSame(later, earlier) || onlyExists(earlier) || nowAsksForType;
  }
  if (later.strength !== 'partial') return false;
  const onlyAskedForFailure = earlier.subject.length === 0 && earlier.expected.length === 0;
  if (onlyAskedForFailure) return true;
  if (!isSameMatcher(later, earlier)) return false;
  // Under `not` the shorter text is the stronger check: what does not contain "err" cannot contain "error".
  return isNegated(earlier) ? asksForMore(earlier, later) : asksForMore(later, earlier);
}

/** A check that was there before, or is new, makes the earlier one redundant. */
function implies(later: Check, earlier: Check): boolean {
  if (isSameSubject(later, earlier)) return earlier.strength !== 'exact' && isAsStrong(later, earlier);
  if (isPartOf(later.subject, earlier.subject)) return partProvesWhole(later, earlier);
  const pinsWhole = later.strength === 'exact' && isPartOf(earlier.subject, later.subject);
  if (!pinsWhole) return false;
  return earlier.strength !== 'exact' || earlier.subject.at(-1) === 'length' || mentions(later, earlier);
}

/** A check of `cart.total` proves that `cart` exists, and `items.length` being 0 proves that `items` is `[]`. */
function partProvesWhole(part: Check, whole: Check): boolean {
  if (isNegated(part)) return false;
  const askedExistence = whole.strength === 'existence' && whole.expected.length === 0;

  const askedCall = /called$/i.test(whole.matcher) && !isNegated(whole);
  const showsCall = /called/i.test(part.matcher) && part.expected[0] !== '0';

  const askedEmpty = whole.expected.join('') === '[]';
  const isLength = part.subject.slice(whole.subject.length).join('') === '.length';
  const showsEmpty = isLength && part.strength === 'exact' && part.expected.join('') === '0';

  return askedExistence || (askedCall && showsCall) || (askedEmpty && showsEmpty);
}

/**
 * One new check may replace several: checks of `cart.total` and `cart.size` become one of `cart`, or a helper's call.
 * The reverse holds too, where a helper's call is replaced by its checks.
 */
function combines(later: Check, earlier: Check): boolean {
  if (later.strength === 'helper') return isHandedTo(later, earlier);
  if (earlier.strength === 'helper') return later.strength !== 'existence' && isHandedTo(earlier, later);
  if (!isPartOf(earlier.subject, later.subject)) return false;
  if (later.strength === 'exact') return true;
  return later.strength === 'partial' && !isNegated(later) && mentions(later, earlier);
}

/** The helper is given the check's subject, its expected value, or an object that holds its subject. */
function isHandedTo(helper: Check, check: Check): boolean {
  const passed = [...helper.subject, ',', ...helper.expected];
  return (
    includesRun(passed, check.subject) || includesRun(passed, check.expected) || isPartOf(check.subject, helper.subject)
  );
}

/** `cart` equals `{ total: 5 }` mentions the check that `cart.total` equals `5`. */
function mentions(whole: Check, part: Check): boolean {
  const key = part.subject.at(-1) ?? '';
  return includesRun(whole.expected, key === ']' ? part.expected : [key, ':', ...part.expected]);
}

/** `cart.total` and `cart[0]` are parts of `cart`. */
function isPartOf(part: Tokens, whole: Tokens): boolean {
  return whole.length > 0 && ACCESS.has(part[whole.length] ?? '') && startsWith(part, whole);
}

function isNarrower({ range: inner }: Check, { range: outer }: Check): boolean {
  return inner !== undefined && outer !== undefined && outer[0] <= inner[0] && inner[1] <= outer[1];
}

/** The first expects more than the second: a named error for any error, a longer text, or more properties. */
function asksForMore({ expected: more }: Check, { expected: less }: Check): boolean {
  // In a pattern, `\.` matches less than `.` does.
  const unescaped = more.map((token) => token.replaceAll(/\\+\./g, '.'));
  if (less.length === 0 || sameTokens(more, less) || sameTokens(unescaped, less)) return true;
  const [text = ''] = less;
  if (less.length === 1 && text.startsWith('"'))
    return more.some((token) => token.startsWith('"') && token.includes(text.slice(1, -1)));
  return (less.includes('{') || less.includes('[')) && includesInOrder(more, less);
}

function isSameMatcher(a: Check, b: Check): boolean {
  if (a.matcher === b.matcher) return true;
  if (isNegated(a) !== isNegated(b) || a.strength === 'helper') return false;
  const areBoth = (pattern: RegExp): boolean => pattern.test(a.matcher) && pattern.test(b.matcher);
  return FAMILIES.some(areBoth) || (isNegated(a) && areBoth(EQUALITY));
}

function isNegated({ matcher }: Check): boolean {
  return /(?:^|\.)not\b/.test(matcher);
}

function onlyExists({ matcher, expected }: Check): boolean {
  return /defined|exist|null|nil|none/i.test([matcher, ...expected].join(' '));
}
