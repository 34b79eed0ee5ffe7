import type { TestCase } from '../../syntax/types.ts';
import { remember } from '../../system/collections.ts';
import type { Failure, FileResult, TestResult } from '../result-types.ts';
import { failureOf } from './failure.ts';
import { locator } from './locate.ts';
import type { ReportContext } from './context.ts';
import type { Report, ReportedCase } from './types.ts';

/** A report's cases, by the test file that holds them. `stderr` explains a file that failed without a word. */
export function fileResults({ cases }: Report, context: ReportContext, stderr = ''): FileResult[] {
  const locate = locator(context);
  const files = new Map<string, { file: string; tests: TestResult[]; failure?: Failure }>();
  const positions = new Map<object, number>();
  for (const reported of cases.map(withCulprit)) {
    const { file, name, partOf } = locate(reported);
    const result = remember(files, file, () => ({ file, tests: [] }));
    const isMute = name === undefined && reported.error?.message === '' && reported.error.text === '';
    const error = reported.error && (isMute ? { ...reported.error, text: stderr } : reported.error);
    const failure = error && failureOf(error, name === undefined, context.root, context.dir);
    if (name === undefined) {
      if (failure) result.failure ??= failure;
      continue;
    }
    const test = {
      name,
      status: reported.status,
      ...(failure && { failure }),
      ...(reported.retried && { retried: true }),
    };
    // Assertions that are reported one by one make one test, which fails with the first of them.
    const at = partOf ? remember(positions, partOf, () => result.tests.length) : result.tests.length;
    const earlier = result.tests[at];
    if (!earlier || earlier.status === 'skipped' || (earlier.status === 'passed' && failure)) result.tests[at] = test;
  }
  // tape says nothing of a skipped test.
  for (const { path: file, tests } of context.files) {
    const reported = files.get(file)?.tests;
    const isUnreported = ({ name }: TestCase): boolean => !reported?.some((test) => test.name.at(-1) === name.at(-1));
    const skipped = tests.filter((test) => test.marker === 'skip' && test.pattern === undefined && isUnreported(test));
    if (!files.get(file)?.failure) reported?.push(...skipped.map(({ name }) => ({ name, status: 'skipped' as const })));
  }
  return [...files.values()];
}

/** AVA reports an uncaught error without its file, and then the file whose process that ended. */
function withCulprit(reported: ReportedCase, at: number, all: readonly ReportedCase[]): ReportedCase {
  if (reported.file !== undefined || !/^\w*Error( \[\w+\])?: /.test(reported.title ?? '')) return reported;
  const ended = all.slice(at).map(({ title = '' }) => /^(.+) exited with a non-zero exit code/.exec(title)?.[1]);
  return { ...reported, file: ended.find(Boolean) };
}

/** The results of a run that `failure` cut short: its own file shares it, and each that did not report all its tests. */
export function cutShort(results: readonly FileResult[], failure: Failure, { files }: ReportContext): FileResult[] {
  const byFile = new Map(results.map((result) => [result.file, result]));
  for (const { path: file, tests } of files) {
    const result = byFile.get(file) ?? { file, tests: [] };
    const lacksTests = result.tests.length < Math.max(1, tests.length);
    const diedUnreported = file === failure.file && !result.tests.some(({ status }) => status === 'failed');
    if (lacksTests || diedUnreported) byFile.set(file, { failure, ...result });
  }
  return [...byFile.values()];
}
