import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { groupBy } from '../../system/collections.ts';
import { toFailure } from '../reports/thrown.ts';
import type { Failure, FileResult, TestResult } from '../result-types.ts';
import type { RunReport, ReportedError, ReportedTest } from './protocol.ts';

/** Where several browsers ran a test, the first of these outcomes speaks for it. */
const PRECEDENCE: ReportedTest['outcome'][] = ['unexpected', 'unrun', 'flaky', 'expected', 'skipped'];
const STATUS = { unexpected: 'failed', flaky: 'passed', expected: 'passed', skipped: 'skipped' } as const;
// A check's own message, or the time that it waited, may come before the matcher.
const ASSERTION = /^(?:Error: )?(?:Timed out \d+ms waiting for )?expect(?:\.\w+)?\(/m;

/** What a run says of one file of the checkout at `root`. */
export function fileResult({ tests, errors }: RunReport, file: string, root: string): FileResult {
  const own = tests.filter((test) => test.file === path.join(root, file));
  const merged = [...groupBy(own, ({ name }) => JSON.stringify(name)).values()].flatMap((runs) =>
    runs.toSorted((a, b) => PRECEDENCE.indexOf(a.outcome) - PRECEDENCE.indexOf(b.outcome)).slice(0, 1),
  );
  const results = merged.flatMap((test): TestResult[] => {
    const { name, outcome } = test;
    if (outcome === 'unrun') return [];
    const failure = outcome === 'unexpected' && { failure: failureOfTest(test, root) };
    return [{ name, status: STATUS[outcome], ...failure, ...(outcome === 'flaky' && { retried: true }) }];
  });
  if (errors[0]) return { file, tests: results, failure: failureOf(errors[0], root) };
  if (results.length === merged.length) return { file, tests: results };

  // An earlier test of a serial group failed, or a set-up project did.
  const cause = [...own, ...tests].find(({ outcome }) => outcome === 'unexpected');
  const failure: Failure = cause
    ? failureOfTest(cause, root)
    : { kind: 'exception', message: 'The run was cut short.' };
  return { file, tests: results, failure };
}

function failureOfTest({ errors, timedOut }: ReportedTest, root: string): Failure {
  const [first = { message: 'The test was expected to fail, and passed.' }, ...later] = errors;
  if (!timedOut) return failureOf(first, root);
  // The first error only gives the limit. The next says what the test was waiting for.
  const message = errors.map((error) => error.message).join('\n');
  return { ...failureOf({ ...(later[0] ?? first), message }, root), kind: 'timeout' };
}

function failureOf({ message, value, stack, snippet, location }: ReportedError, root: string): Failure {
  const text = stripVTControlCharacters(message ?? value ?? '');
  const name = /^\w*Error(?=:)/.exec(text)?.[0];
  // Only the compiler's errors name their file in the message.
  const place = location && text.includes(`${location.file}: `) ? `${location.file}:${location.line}` : undefined;
  const failure = toFailure({ name, message: text, stack, detail: snippet, place }, root);
  return ASSERTION.test(text) ? { ...failure, kind: 'assertion' } : failure;
}
