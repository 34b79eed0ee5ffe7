export type Tally = 'passed' | 'failed' | 'skipped' | 'total';

export interface Count {
  /** Vitest's "Test Files" and Jest's "Test Suites" count files. */
  readonly unit: 'test' | 'file';
  readonly tally: Tally;
  readonly amount: number;
}

const TALLIES: [Tally, string][] = [
  ['passed', 'pass(?:ed|ing|es)?'],
  ['failed', 'fail(?:ed|ing|ures?|s)?|errors?'],
  ['skipped', 'skipped|pending|ignored|todo'],
  ['total', 'total|tests?(?: run)?|examples?|runs?'],
];
const WORD = TALLIES.map(([, word]) => word).join('|');
const NUMBER = String.raw`(?<![\w.])(\d{1,3}(?:,\d{3})+|\d+)`;
const NOUN = String.raw`(?:(?:new|unit) )?(?:((?:test )?(?:files?|suites?))|tests?|specs?|cases?)`;
/** "2 passed", "1 of 3 tests failed", "2/2 passing". */
const NUMBER_FIRST = new RegExp(String.raw`${NUMBER}(?: ?(?:/|of|out of) ?(\d+))? (?:${NOUN} )?(${WORD})\b`, 'gi');
/** "# fail 1", "Failures: 1", "failures=1", "PASS (2/2)". */
const WORD_FIRST = new RegExp(String.raw`\b(${WORD})(?: ?[:=] ?| \(?)${NUMBER}(?:/(\d+))?(?![\w.])`, 'gi');
const TOTAL = /\b(?:collected|running) (\d+) (?:items?|tests?)|\((\d+)\)$/gi;
const FILES = /^\W*(test files|test suites|suites|files)\b/i;
const TIME = /\b\d+(\.\d+)? ?(m?s|seconds)\b|\(\d+:\d\d:\d\d\)/g;
/** What else a summary line may hold. */
const FILLER =
  /\b(tests?|files|suites|result|ok|failed|in|finished|ran|all|no|measured|filtered out|warnings?|deselected|selected|x(failed|passed)|reruns?|assertions|skips|subtests passed)\b|ℹ/gi;

/** The counts in any words, as in "1 failed, 2 passed". */
export function countsIn(words: string): Count[] {
  const counts: Count[] = [];
  removeCounts(words, counts);
  return counts;
}

/** The counts of a line that is a runner's summary. A test whose title holds "3 failed" is none. */
export function summaryIn(line: string): Count[] | undefined {
  const counts: Count[] = [];
  const rest = removeCounts(line, counts).replaceAll(FILLER, '');
  // Linters and compilers count errors too. Pytest's line, which does, is the one that ends in a time.
  const onlyErrors = /^\W*(errors\W+)?\d+ errors?(, \d+ warnings?)?\W*$/i.test(line);
  return counts.length === 0 || onlyErrors || /\p{L}/u.test(rest) ? undefined : counts;
}

export function countsAny(counts: readonly Count[], wanted: Tally): boolean {
  return counts.some(({ tally, amount }) => tally === wanted && amount > 0);
}

export function withoutCounts(words: string): string {
  return removeCounts(words, []);
}

function removeCounts(words: string, found: Count[]): string {
  const lineUnit = FILES.test(words) ? 'file' : 'test';
  const take = (word: string, amount: string, outOf?: string, files?: string): string => {
    const unit = files ? 'file' : lineUnit;
    const [tally = 'total'] = TALLIES.find(([, pattern]) => new RegExp(`^(${pattern})$`, 'i').test(word)) ?? [];
    found.push({ unit, tally, amount: Number(amount.replaceAll(',', '')) });
    if (outOf) found.push({ unit, tally: 'total', amount: Number(outOf) });
    return ' ';
  };
  return words
    .replaceAll(TIME, '')
    .replaceAll(/\s+/g, ' ')
    .trim()
    .replaceAll(NUMBER_FIRST, (_, amount: string, outOf?: string, files?: string, word = '') =>
      take(word, amount, outOf, files),
    )
    .replaceAll(WORD_FIRST, (all, word: string, amount: string, outOf: string | undefined, at: number, text: string) =>
      // In "Tests 2 xfailed", the number belongs to the word after it.
      /^ [a-z]/i.test(text.slice(at + all.length)) && word.startsWith('T') ? all : take(word, amount, outOf),
    )
    .replaceAll(TOTAL, (all, items?: string, total?: string) =>
      items || found.length > 0 ? take('total', items ?? total ?? '') : all,
    );
}
