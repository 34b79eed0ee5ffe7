import { type Count, countsAny, countsIn, summaryIn, withoutCounts } from './counts.ts';

/** One thing that quoted output says of a run. `line` is how it was written. */
export type Statement = { readonly line: string } & (
  | { readonly kind: 'counts'; readonly counts: Count[] }
  | { readonly kind: 'test'; readonly title: string; readonly passed: boolean }
  /** `paraphrase` means that a person wrote it in their own words, and did not paste it. */
  | { readonly kind: 'failure'; readonly error: string; readonly message: string; readonly paraphrase?: boolean }
);

export interface Reading {
  readonly statements: Statement[];
  /** The counts of each summary that ends a run. */
  readonly summaries: Count[][];
  /** It shows a run that fails, and a run that passes. Code and logs show neither. */
  readonly red: boolean;
  readonly green: boolean;
}

const LOG_PREFIX = /^(\d{4}-\d\d-\d\dT\S+ )?(\S+[: ]test\S*: )?/;
const PASSED =
  /^(?:[✓✔√] |ok \d+ (?:- )?|--- PASS: |PASS(?:ED)?\b(?!:))\s*(.*)|^test (\S+) \.\.\. ok$|^(\S+::.*) PASSED\b/;
const FAILED =
  /^(?:[×✕✖✗●] |not ok \d+ (?:- )?|--- FAIL: |FAIL(?:ED)?\b|ERROR (?=\S+\.py))\s*(.*)|^test (\S+) \.\.\. FAILED$|^(\S+::.*) FAILED\b/;
const GO_PASSED = /^(ok\s+\S+\s+(\d[\d.]*s|\(cached\))|OK$)/;
const NOT_COMPILED = /^error(\[E\d+\]|: could not compile)/;
const VITEST_FILE = /^\S+ .*\.\w+ +\((\d+ tests?[^)]*)\)/;
const ERROR = String.raw`\b((?:[A-Z]\w*)?(?:Error|Exception))\b(?: \[\w+\])?`;
const THROWN = new RegExp(String.raw`^(?:E\s+|# |FAILED .* - |[\w.]+\.)?${ERROR}(?::(.*)|$)`);
/** Where each runner prints what was expected and seen. */
const MESSAGES = [
  /^(?:E\s+|→ |FAILED .* - |\S+_test\.go:\d+: |error(?:\[E\d+\])?: |panic: |\S+\.go:\d+:\d+: )(.+)/,
  /^((?:expected|received|actual|left|right)\b.+|expect\(received\).*|assertion .*failed.*)/i,
  /^((?!\w+\s*\(|>? ?\d+ ?\|)[^|]+ (?:!==?|===?) [^|;{]+)$/,
];
const DIFF_HEAD = /^[+-] (expected|actual|received)\b/i;

/** Reads the output of Vitest, Jest, node:test, pytest, go test, cargo test and the like, whole or in part. */
export function readOutput(text: string): Reading {
  const lines = text.split(/\r\n?|\n/).map((line) => line.replace(LOG_PREFIX, '').trim().slice(0, 1000));
  const summaries = summariesIn(lines);
  const tests = lines.flatMap(testIn);

  const red =
    summaries.some(({ counts }) => countsAny(counts, 'failed')) ||
    tests.some(({ passed, title }) => !passed && title !== 'Console') ||
    lines.some((line) => NOT_COMPILED.test(line));
  const green =
    summaries.some(({ counts }) => countsAny(counts, 'passed') && !countsAny(counts, 'failed')) ||
    lines.some((line) => GO_PASSED.test(line)) ||
    (!red && tests.some(({ passed }) => passed));
  const files = lines.flatMap((line): Statement[] => {
    const counts = countsIn(VITEST_FILE.exec(line)?.[1] ?? '');
    return counts.length > 0 ? [{ kind: 'counts', line, counts }] : [];
  });
  // Passing tests may log errors, which are no failures.
  const failures = green && !red ? [] : failuresIn(lines);
  const statements = [...summaries, ...files, ...tests, ...failures];
  return { statements, summaries: summaries.map(({ counts }) => counts), red, green };
}

/** Reads a result in a person's words, such as "1 failed (AssertionError)". */
export function readResult(line: string): Statement[] {
  const [quote = '', error, message = ''] = new RegExp(String.raw`${ERROR}(?::([^\n]*))?`).exec(line) ?? [];
  const [compared = ''] = /\bexpected\b[^\n]*/i.exec(line.replace(quote, '')) ?? [];
  const counts = line
    .replace(message, (words) => words.match(/\)\W*\d.*/)?.[0] ?? '')
    .split(/[\n;]|(?=\btest (?:files|suites)\b ?:? ?\d)|(?<=[,)|] ?)(?=tests\b)/i)
    .flatMap(countsIn);
  const words = error ? withoutCounts(message).replace(/\)[^()]*$/, '') : '';
  const numbers = withoutCounts(compared).match(/-?\d+/g)?.join(' ') ?? '';
  const paraphrased = `${words} ${numbers}`;
  const failure: Statement = { kind: 'failure', line, error: error ?? '', message: paraphrased, paraphrase: true };
  // Each count is checked by itself, because "1 failed, then 2 passed" for a derived red describes two trees.
  return [
    ...counts.map((one): Statement => ({ kind: 'counts', line, counts: [one] })),
    ...(error || numbers ? [failure] : []),
  ];
}

/** A summary may take several lines in a row. A tally that comes again starts the next. */
function summariesIn(lines: readonly string[]): (Statement & { kind: 'counts' })[] {
  const summaries: { kind: 'counts'; line: string; counts: Count[] }[] = [];
  let latest = Number.NEGATIVE_INFINITY;
  for (const [index, line] of lines.entries()) {
    const counts = summaryIn(line);
    if (!counts) continue;
    const last = index - latest <= 2 ? summaries.at(-1) : undefined;
    const repeats = counts.some((one) =>
      last?.counts.some(({ unit, tally }) => unit === one.unit && tally === one.tally),
    );
    if (last && !repeats) Object.assign(last, { line: `${last.line} ${line}`, counts: [...last.counts, ...counts] });
    else summaries.push({ kind: 'counts', line, counts });
    latest = index;
  }
  return summaries;
}

function testIn(line: string): (Statement & { kind: 'test' })[] {
  const [passed, failed] = [PASSED.exec(line), FAILED.exec(line)];
  const name = (passed ?? failed)?.slice(1).find((group) => group !== undefined);
  if (name === undefined || /# (skip|todo)\b/i.test(name)) return [];
  const bare = name.replace(/\s+\(?[\d.]+ ?m?s\)?$/, '').replace(/(?<=::\S+) - .*/, '');
  return [{ kind: 'test', line, title: bare.split(/ [>›] |::/).at(-1) ?? '', passed: passed !== null }];
}

function failuresIn(lines: readonly string[]): Statement[] {
  const diff = lines.findIndex((line) => DIFF_HEAD.test(line));
  return lines.flatMap((line, index): Statement[] => {
    const [, error, thrown = ''] = THROWN.exec(line) ?? [];
    if (error) return [{ kind: 'failure', line, error, message: thrown }];
    const isDiff = diff >= 0 && index > diff && /^[+-] /.test(line) && !DIFF_HEAD.test(line);
    const isTapMessage = lines[index - 1] === 'error: |-';
    const message = isDiff || isTapMessage ? line : MESSAGES.map((form) => form.exec(line)?.[1]).find(Boolean);
    return message && testIn(line).every(() => line.startsWith('FAILED'))
      ? [{ kind: 'failure', line, error: '', message }]
      : [];
  });
}
