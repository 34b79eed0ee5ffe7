import { startsWith } from '../../syntax/kit/tokens.ts';
import type { TestCase } from '../../syntax/types.ts';
import type { Failure, FileResult, TestName, TestResult } from '../result-types.ts';
import type { Reported } from './events.ts';
import { PANIC, type Places, testFailure } from './failure.ts';

/** The results of one test file. `cases` are the tests that its syntax shows, and `failure` is the package's own. */
export function fileResult(
  file: string,
  cases: readonly TestCase[],
  reported: readonly Reported[],
  failure: Failure | undefined,
  places: Places,
): FileResult {
  const casesUnder = (name: TestName): TestCase[] =>
    cases.filter((one) => one.name.length > name.length && startsWith(one.name, name));
  const isCase = (name: TestName): boolean => cases.some((one) => !one.pattern && one.name.join() === name.join());
  let hiding = failure;

  /** `inherited` is the failure of a test that only groups this one. */
  const resultsOf = (test: Reported, inherited: Failure | undefined, panic: string): TestResult[] => {
    const { name, action, children } = test;
    // Go prints a panic last, under the outermost test.
    const at = test.output.search(PANIC);
    const [said, thrown] = at < 0 ? [test.output, panic] : [test.output.slice(0, at), test.output.slice(at)];
    const unwell = children.filter(hasFailed);
    const isOwnFault = hasFailed(test) && (unwell.length === 0 || (isCase(name) && said.trim() !== ''));
    const own = isOwnFault ? ownFailure(test, unwell.length === 0 ? said + thrown : said, places) : undefined;
    const expected = casesUnder(name);
    if (own && (thrown || expected.length > 0 || action === undefined)) hiding ??= own;

    const counts = isCase(name) || (children.length === 0 && expected.length === 0);
    const below = children.flatMap((child) =>
      resultsOf(child, counts ? inherited : (own ?? inherited), child === unwell.at(-1) ? thrown : ''),
    );
    const unrun =
      action === 'skip' && children.length === 0
        ? expected.map((one, index): TestResult => {
            // Go counts a test that skips before its subtests start once.
            const leftOut = counts || index > 0;
            return { name: one.name, status: 'skipped', ...(leftOut && { leftOut }) };
          })
        : [];
    if (!counts || (action === undefined && !own)) return [...below, ...unrun];
    const why = own ?? (action === 'skip' ? undefined : inherited);
    const skipReason = action === 'skip' ? said.trim() : '';
    return [
      why
        ? { name, status: 'failed', failure: why }
        : { name, status: action === 'skip' ? 'skipped' : 'passed', ...(skipReason && { skipReason }) },
      ...below,
      ...unrun,
    ];
  };

  const tests = reported.flatMap((test) => resultsOf(test, undefined, ''));
  const isReported = ({ name, pattern }: TestCase): boolean =>
    tests.some((test) =>
      pattern === undefined ? name.join() === test.name.join() : new RegExp(pattern, 's').test(test.name.join(' > ')),
    );
  return hiding && (failure?.file === file || !cases.every(isReported))
    ? { file, tests, failure: hiding }
    : { file, tests };
}

/** It failed, or was running when the process ended. */
export function hasFailed({ action, paused, children }: Reported): boolean {
  return action === 'fail' || (action === undefined && !paused && (children.length === 0 || children.some(hasFailed)));
}

function ownFailure({ action }: Reported, output: string, places: Places): Failure {
  if (action !== undefined || PANIC.test(output)) return testFailure(output, places);
  return { ...testFailure(`The run ended before this test did.\n${output}`, places), kind: 'exception' };
}
