import type { Tree } from '../../git/tree.ts';
import { outlineOf } from '../../syntax/index.ts';
import type { TestCase } from '../../syntax/types.ts';
import type { Failure, FileResult, TestResult } from '../result-types.ts';

/**
 * A file's results, in the order of its source. The tests that it holds and the runner did not report are hidden by
 * `failure`. Without one they are skipped: the build leaves them out, on this platform or with these settings.
 */
export async function completed(
  tree: Tree,
  file: string,
  reported: readonly TestResult[],
  failure: Failure | undefined,
): Promise<FileResult[]> {
  const outline = await outlineOf(tree, file);
  const cases = outline?.tests ?? [];
  const placed = reported.map((test) => ({ test, at: cases.findIndex((source) => isResultOf(source, test)) }));
  const seen = new Set(placed.map(({ at }) => at));
  const unreported = cases.flatMap(({ name }, at) =>
    seen.has(at) ? [] : { test: { name, status: 'skipped' as const, leftOut: true }, at },
  );
  const tests = [...placed, ...(failure ? [] : unreported)]
    .sort((a, b) => a.at - b.at || a.test.name.join().localeCompare(b.test.name.join(), 'en', { numeric: true }))
    .map(({ test }) => test);
  const hides = unreported.length > 0 || (failure?.kind === 'syntax' && failure.file === file && tests.length === 0);
  if (failure && hides) return [{ file, tests, failure }];
  return tests.length > 0 ? [{ file, tests }] : [];
}

function isResultOf({ name, pattern }: TestCase, test: TestResult): boolean {
  const full = test.name.join(' > ');
  return pattern === undefined ? name.join(' > ') === full : new RegExp(pattern, 's').test(full);
}
