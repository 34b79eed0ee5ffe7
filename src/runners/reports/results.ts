import type { TestCase } from '../../syntax/types.ts';
import { remember } from '../../system/collections.ts';
import type { Failure, FileResult, TestResult } from '../types.ts';
import { failureOf } from './failure.ts';
import { locator } from './locate.ts';
import type { Site } from './site.ts';
import type { Report } from './types.ts';

/** A report's cases, by the test file that holds them. */
export function fileResults({ cases }: Report, site: Site): FileResult[] {
  const locate = locator(site);
  const files = new Map<string, { file: string; tests: TestResult[]; failure?: Failure }>();
  const positions = new Map<TestCase, number>();
  for (const reported of cases) {
    const { file, name, partOf } = locate(reported);
    const result = remember(files, file, () => ({ file, tests: [] }));
    const failure = reported.error && failureOf(reported.error, name === undefined, site.root, site.dir);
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
  return [...files.values()];
}

/** The results of a run that `failure` cut short: each file that did not report all its tests shares it. */
export function cutShort(results: readonly FileResult[], failure: Failure, { files }: Site): FileResult[] {
  const byFile = new Map(results.map((result) => [result.file, result]));
  for (const { path: file, tests } of files) {
    const result = byFile.get(file) ?? { file, tests: [] };
    if (result.tests.length < Math.max(1, tests.length)) byFile.set(file, { failure, ...result });
  }
  return [...byFile.values()];
}
