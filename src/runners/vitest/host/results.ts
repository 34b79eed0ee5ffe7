import type { Failure, FileResult, TestName, TestResult } from '../../result-types.ts';
import type { FileTask, Task } from './api.ts';

type Describe = (error: unknown) => Failure;

const NO_TESTS = /^No test (suite )?found in (file|suite) /;
const FINISHED = /^(pass|fail|skip|todo)$/;

export function isFinished(task: Task | undefined): boolean {
  return FINISHED.test(task?.result?.state ?? '');
}

/** One result for a file, from its task in each project that ran it. */
export function fileResult(file: string, tasks: readonly FileTask[], describe: Describe): FileResult {
  const ordered = tasks.toSorted((a, b) => (a.projectName ?? '').localeCompare(b.projectName ?? '', 'en'));
  const tests = ordered.flatMap((task) => testsIn(task, tasks.length > 1 ? [task.projectName ?? ''] : [], describe));
  const [error] = ordered.flatMap(errorsAround);
  return { file, tests, ...(error !== undefined && { failure: describe(error) }) };
}

function testsIn(suite: Task, titles: TestName, describe: Describe): TestResult[] {
  const tests = (suite.tasks ?? []).flatMap((task): TestResult[] => {
    const name = [...titles, task.name];
    return task.tasks ? testsIn(task, name, describe) : testResult(task, name, describe);
  });
  // After a `beforeAll` that throws, Vitest calls the tests skipped, although nobody asked for that.
  const keptFromRunning = ownErrors(suite).length > 0 && tests.every(({ status }) => status === 'skipped');
  return keptFromRunning ? [] : tests;
}

function testResult({ mode, result }: Task, name: TestName, describe: Describe): TestResult[] {
  if (result?.state === 'pass') return [{ name, status: 'passed', ...(result.retryCount && { retried: true }) }];
  if (result?.state === 'fail') return [{ name, status: 'failed', failure: describe(result.errors?.[0]) }];
  return /^(skip|todo)$/.test(result?.state ?? mode) ? [{ name, status: 'skipped' }] : [];
}

/** The failures of loading and of hooks. */
function errorsAround(suite: Task): unknown[] {
  return [...ownErrors(suite), ...(suite.tasks ?? []).filter((task) => task.tasks).flatMap(errorsAround)];
}

function ownErrors({ result }: Task): unknown[] {
  return (result?.errors ?? []).filter((error) => !NO_TESTS.test(String((error as Partial<Error> | null)?.message)));
}
