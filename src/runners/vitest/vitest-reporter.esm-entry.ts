import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../system/collections.ts';
import { objectIn } from '../../system/json.ts';
import { toFailure } from '../reports/thrown.ts';
import type { Failure } from '../result-types.ts';
import type { FileTask, Task } from './host/api.ts';
import { fileResult } from './host/results.ts';

interface Settings {
  readonly config: { bail?: number };
  readonly projects?: readonly Settings[];
}

// The public interface for reporters, from Vitest 3.

interface TestCase {
  readonly type: 'test';
  readonly name: string;
  result(): { state: keyof typeof STATES; errors?: readonly unknown[] };
  diagnostic(): { retryCount: number } | undefined;
}

interface TestSuite {
  readonly type: 'suite' | 'module';
  readonly name?: string;
  readonly children: Iterable<TestSuite | TestCase>;
  errors(): readonly unknown[];
}

interface TestModule extends TestSuite {
  readonly moduleId: string;
  readonly project: { readonly name: string };
}

const STATES = { passed: 'pass', failed: 'fail', skipped: 'skip', pending: 'run' };
const { TDD_REPORT = '', TDD_ROOT = '', TDD_DIR } = process.env;
const describe = (error: unknown): Failure => toFailure(error, TDD_ROOT, TDD_DIR);

/** See `ReportedRunner`. */
export default class Reporter {
  onInit(vitest: Settings): void {
    for (const { config } of [vitest, ...(vitest.projects ?? [])]) config.bail = 0;
  }

  /** Vitest before 3 calls this. */
  onFinished(tasks: readonly FileTask[] = [], unhandled: readonly unknown[] = []): void {
    report(tasks, unhandled);
  }

  onTestRunEnd(modules: readonly TestModule[], unhandled: readonly unknown[]): void {
    const tasks = modules.map((file) => ({ ...taskOf(file), filepath: file.moduleId, projectName: file.project.name }));
    report(tasks, unhandled);
  }
}

function report(tasks: readonly FileTask[], unhandled: readonly unknown[]): void {
  const byFile = groupBy(tasks, ({ filepath }) => filepath);
  const files = [...byFile].map(([file, own]) => {
    // An error outside any test fails Vitest's run. One that names no file counts for them all.
    const error = unhandled.find((thrown) => (objectIn(thrown).VITEST_TEST_PATH ?? file) === file);
    const failure = error === undefined ? undefined : { ...describe(error), unhandled: true };
    return { failure, ...fileResult(path.relative(TDD_ROOT, file), own, describe) };
  });
  writeFileSync(TDD_REPORT, JSON.stringify(files));
}

function taskOf(entity: TestSuite | TestCase): Task {
  const { type, name = '' } = entity;
  if (entity.type !== 'test') {
    const result = { state: '', errors: entity.errors() };
    return { type, name, mode: 'run', tasks: [...entity.children].map(taskOf), result };
  }
  const { state, errors } = entity.result();
  const result = { state: STATES[state], errors, retryCount: entity.diagnostic()?.retryCount };
  return { type, name, mode: 'run', result };
}
