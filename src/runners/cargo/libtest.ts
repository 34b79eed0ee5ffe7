import { stripVTControlCharacters } from 'node:util';
import type { TestResult } from '../result-types.ts';

/** A test as Rust's own harness prints it. */
export interface Printed {
  readonly name: string;
  readonly status: TestResult['status'];
  readonly retried?: boolean | undefined;
  /** What a failed test wrote, with its panic. */
  readonly output: string;
}

export interface Printout {
  readonly tests: readonly Printed[];
  /** Every run in it ended with a summary, and those count just these tests. */
  readonly isComplete: boolean;
}

const STATUS = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' } as const;
const RESULT = /^test (.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. (ok|FAILED|ignored)\b/gm;
const SUMMARY = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored;.*$/gm;

/** Undefined where the output is not the harness's. Doc tests may print several runs. */
export function readLibtest(raw: string): Printout | undefined {
  const text = stripVTControlCharacters(raw).replaceAll('\r\n', '\n');
  if (!/^running \d+ tests?$/m.test(text)) return undefined;
  const summaries = [...text.matchAll(SUMMARY)];
  const tests = text.split(/^test result: .*$/m).flatMap((part) => {
    // What a failed test printed may look like a result, and comes after all of those.
    const [results = '', ...rest] = part.split(/^failures:$/m);
    const outputs = outputsIn(rest.slice(0, -1).join('failures:'));
    return Array.from(results.matchAll(RESULT), ([, name = '', word]) => ({
      name,
      status: STATUS[word as keyof typeof STATUS],
      output: outputs.get(name) ?? '',
    }));
  });
  const agrees = Object.values(STATUS).every(
    (status, at) =>
      tests.filter((test) => test.status === status).length ===
      summaries.reduce((sum, summary) => sum + Number(summary[at + 1]), 0),
  );
  return { tests, isComplete: summaries.length > 0 && agrees };
}

function outputsIn(text: string): Map<string, string> {
  const [, ...parts] = text.split(/^---- (.+) stdout ----$/m);
  return new Map(parts.flatMap((name, at) => (at % 2 === 0 ? [[name, parts[at + 1]?.trim() ?? '']] : [])));
}
