import { includesInOrder, includesRun, isLiteral, sameTokens, startsWith } from './kit/tokens.ts';
import type { Check, Tokens } from './types.ts';

type Vouches = (later: Check, earlier: Check) => boolean;

/** Matchers of different libraries that ask the same thing. */
const FAMILIES = [
  /throw|raise|reject|panic/i,
  /contain|include/i,
  /match(?!Object)|regex/i,
  /truthy|^(?:not\.)?(?:ok|assert)$/i,
  /instance/i,
];
const ACCESS = new Set(['.', '?.', '[', '->', '::']);

/** Ways for one later check to stand for one earlier check, the surest first. */
const ONE_FOR_ONE: readonly Vouches[] = [
  (later, earlier) => isAbout(later, earlier) && asksTheSame(later, earlier),
  (later, earlier) => isAbout(later, earlier) && isAsStrong(later, earlier),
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
  const spare = new Set(added);
  for (const vouches of ONE_FOR_ONE) {
    lost = lost.filter((check) => {
      const heir = [...spare].find((other) => runsAsOften(other, check) && vouches(other, check));
      return !(heir && spare.delete(heir));
    });
  }
  const remaining = [...after.values()];
  return lost.filter(
    (check) =>
      !remaining.some((other) => runsAsOften(other, check) && implies(other, check)) &&
      !added.some((other) => runsAsOften(other, check) && absorbs(other, check)),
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

function isAbout(later: Check, earlier: Check): boolean {
  return sameTokens(later.subject, earlier.subject);
}

function asksTheSame(later: Check, earlier: Check): boolean {
  if (later.strength !== earlier.strength || !sameTokens(later.expected, earlier.expected)) return false;
  return (
    (later.strength === 'exact' && later.expected.length > 0) ||
    isSameMatcher(later, earlier) ||
    isNarrower(later, earlier)
  );
}

/** A list or a table of inputs gains entries, and the result that is expected keeps all that it had. */
function gainsEntries(later: Check, earlier: Check): boolean {
  const words = ({ expected }: Check): Tokens => expected.flatMap((token) => token.match(/[\p{L}\d]+|\S/gu) ?? []);
  const table = earlier.subject.findIndex((token) => token === '[' || token === '{');
  return (
    later.strength === 'exact' &&
    earlier.strength === 'exact' &&
    table >= 0 &&
    earlier.subject.slice(table).some(isLiteral) &&
    startsWith(later.subject, earlier.subject.slice(0, table + 1)) &&
    includesInOrder(later.subject, earlier.subject) &&
    includesInOrder(words(later), words(earlier))
  );
}

/** For two checks of one subject. */
function isAsStrong(later: Check, earlier: Check): boolean {
  if (later.strength === 'helper' || earlier.strength === 'helper') return false;
  if (later.strength === 'exact' || earlier.strength === 'exact') return later.strength === 'exact';
  if (later.range && earlier.range) return isNarrower(later, earlier);
  if (earlier.strength === 'existence') {
    if (later.strength === 'partial') return !isNegated(later);
    return (
      asksTheSame(later, earlier) ||
      onlyExists(earlier) ||
      (earlier.expected.length === 0 && later.expected.length > 0 && !onlyExists(later))
    );
  }
  if (later.strength !== 'partial') return false;
  if (earlier.subject.length === 0 && earlier.expected.length === 0) return true;
  return (
    isSameMatcher(later, earlier) && (isNegated(earlier) ? asksForMore(earlier, later) : asksForMore(later, earlier))
  );
}

/** A check that was there before, or is new, makes the earlier one redundant. */
function implies(later: Check, earlier: Check): boolean {
  if (isAbout(later, earlier)) return earlier.strength !== 'exact' && isAsStrong(later, earlier);
  // To read a property is to prove that its object exists, and to check a call's arguments that it was made.
  if (isPartOf(later.subject, earlier.subject)) {
    const provesCall =
      /called$/i.test(earlier.matcher) &&
      !isNegated(earlier) &&
      /called/i.test(later.matcher) &&
      later.expected[0] !== '0';
    const provesEmpty =
      earlier.expected.join('') === '[]' &&
      later.subject.slice(earlier.subject.length).join('') === '.length' &&
      later.strength === 'exact' &&
      later.expected.join('') === '0';
    return (
      !isNegated(later) &&
      (provesCall || provesEmpty || (earlier.strength === 'existence' && earlier.expected.length === 0))
    );
  }
  if (later.strength !== 'exact' || !isPartOf(earlier.subject, later.subject)) return false;
  return earlier.strength !== 'exact' || earlier.subject.at(-1) === 'length' || mentions(later, earlier);
}

/** A new check does the work of several: on their common parent, or in a helper. So does a helper written out. */
function absorbs(later: Check, earlier: Check): boolean {
  if (later.strength === 'helper') return isPassed(later, earlier);
  if (earlier.strength === 'helper') return later.strength !== 'existence' && isPassed(earlier, later);
  if (!isPartOf(earlier.subject, later.subject)) return false;
  return later.strength === 'exact' || (later.strength === 'partial' && !isNegated(later) && mentions(later, earlier));
}

function isPassed(helper: Check, check: Check): boolean {
  const passed = [...helper.subject, ',', ...helper.expected];
  return (
    includesRun(passed, check.subject) || includesRun(passed, check.expected) || isPartOf(check.subject, helper.subject)
  );
}

/** A check of an object names the key and the value that a check of one of its properties did. */
function mentions(whole: Check, part: Check): boolean {
  const key = part.subject.at(-1) ?? '';
  return includesRun(whole.expected, key === ']' ? part.expected : [key, ':', ...part.expected]);
}

function isPartOf(part: Tokens, whole: Tokens): boolean {
  return whole.length > 0 && ACCESS.has(part[whole.length] ?? '') && startsWith(part, whole);
}

function isNarrower({ range: inner }: Check, { range: outer }: Check): boolean {
  return inner !== undefined && outer !== undefined && outer[0] <= inner[0] && inner[1] <= outer[1];
}

/** Any error becomes a certain error, a text a longer text, or some properties more of them. */
function asksForMore({ expected: more }: Check, { expected: less }: Check): boolean {
  if (less.length === 0 || sameTokens(more, less)) return true;
  const [text = ''] = less;
  if (less.length === 1 && text.startsWith('"'))
    return more.some((token) => token.startsWith('"') && token.includes(text.slice(1, -1)));
  return (less.includes('{') || less.includes('[')) && includesInOrder(more, less);
}

function isSameMatcher(a: Check, b: Check): boolean {
  if (a.matcher === b.matcher) return true;
  if (isNegated(a) !== isNegated(b) || a.strength === 'helper') return false;
  return (
    FAMILIES.some((family) => family.test(a.matcher) && family.test(b.matcher)) ||
    (isNegated(a) && [a, b].every(({ matcher }) => /equal|\.(?:toBe|is|eql?)$/i.test(matcher)))
  );
}

function isNegated({ matcher }: Check): boolean {
  return /(?:^|\.)not\b/.test(matcher);
}

function onlyExists({ matcher, expected }: Check): boolean {
  return /defined|exist|null|nil|none/i.test([matcher, ...expected].join(' '));
}
