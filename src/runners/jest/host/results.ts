import { stripVTControlCharacters } from 'node:util';
import { remember } from '../../../system/collections.ts';
import { describeError, type ThrownError, toFailure } from '../../reports/thrown.ts';
import type { Failure, FileResult, TestName, TestResult } from '../../result-types.ts';
import type { AssertionResult, CircusBlock, CircusEvent, Environment, SuiteResult } from './jest-api.ts';

const NO_TESTS = 'Your test suite must contain at least one test.';
/** Jest puts a page of advice before the stack of a syntax error. */
const ADVICE = /^.*Jest encountered an unexpected token.*?Details:\s*/s;
const RANK: TestResult['status'][] = ['skipped', 'passed', 'failed'];

/** The outcome of one test file, in each project that collects it. */
export class Outcome {
  private readonly file: string;
  private readonly describe: (error: unknown) => Failure;
  private readonly tests = new Map<string, TestResult>();
  private failure: Failure | undefined;
  private done: TestResult[] = [];
  private unprepared: TestName[] = [];

  constructor(file: string, root: string, dir: string) {
    this.file = file;
    this.describe = (error) => toFailure(asThrown(error), root, dir);
  }

  /** Jest's own result does not tell a failed `beforeAll` from a failed test, and never comes if the process exits. */
  listen(environment: Environment): void {
    const own = environment.handleTestEvent?.bind(environment);
    environment.handleTestEvent = (event, state) => {
      this.hear(event);
      return own?.(event, state);
    };
  }

  add({ testResults, testExecError }: SuiteResult): void {
    this.merge(testResults.map((result) => this.testResult(result)));
    if (testExecError && describeError(testExecError).message !== NO_TESTS)
      this.failure ??= this.describe(testExecError);
  }

  /** The process is about to end. */
  cutShort(error: unknown): void {
    this.merge(this.done);
    this.failure = this.describe(error);
  }

  result(): FileResult {
    return { file: this.file, tests: [...this.tests.values()], ...(this.failure && { failure: this.failure }) };
  }

  private hear({ name, hook, test, error }: CircusEvent): void {
    if (name === 'hook_failure' && hook?.type === 'beforeAll') {
      this.failure ??= this.describe(error);
      this.unprepared.push(nameOf(hook.parent));
    }
    if (name !== 'test_done' || !test) return;
    const [thrown] = test.errors.flat();
    const failed = test.errors.length > 0;
    this.done.push({
      name: nameOf(test),
      status: failed ? 'failed' : 'passed',
      ...(failed && { failure: this.describe(thrown) }),
    });
  }

  private testResult(result: AssertionResult): TestResult {
    const { ancestorTitles, title, status, invocations = 1, failureMessages, failureDetails } = result;
    const name = [...ancestorTitles, title];
    if (status === 'passed') return { name, status, ...(invocations > 1 && { retried: true }) };
    if (status !== 'failed') return { name, status: 'skipped' };
    const failure = this.describe(failureMessages[0] ?? '');
    return { name, status, failure: failureDetails?.[0]?.matcherResult ? { ...failure, kind: 'assertion' } : failure };
  }

  /** Of one test's results in several projects, the worst counts. */
  private merge(results: readonly TestResult[]): void {
    const namesakes = new Map<string, TestResult[]>();
    for (const result of results) {
      const { name, status } = result;
      const title = JSON.stringify(name);
      const key = title + remember(namesakes, title, () => []).push(result);
      const kept = this.unprepared.some((suite) => suite.every((part, at) => part === name[at]));
      if (status === 'failed' && kept) continue;
      const earlier = this.tests.get(key);
      if (!earlier || RANK.indexOf(status) > RANK.indexOf(earlier.status)) this.tests.set(key, result);
    }
    [this.done, this.unprepared] = [[], []];
  }
}

/** The outermost block is Jest's own. */
function nameOf({ name, parent }: CircusBlock): string[] {
  return parent ? [...nameOf(parent), name] : [];
}

/** Jest keeps some errors only as the text of their stack. */
function asThrown(error: unknown): ThrownError {
  const thrown = describeError(error);
  const stack = (typeof error === 'string' ? stripVTControlCharacters(error) : thrown.stack).replace(ADVICE, '');
  if (typeof error !== 'string' && thrown.message !== '') return { ...thrown, stack };
  const [, name = '', message = stack] = /^(?:\/.+:\d+\n[^]*?\n\n)?(\w*Error): ([^]*)/.exec(stack) ?? [];
  return { ...thrown, name, message, stack };
}
