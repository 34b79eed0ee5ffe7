import { writeFileSync } from 'node:fs';
import { describeError } from '../javascript/failure.ts';
import type { FileTask, Task } from './host/api.ts';

interface Settings {
  readonly config: { bail?: number };
  readonly projects?: readonly Settings[];
}

/** Writes the tasks of a run, without their cycles, to the file that TDD_REPORT names. */
export default class Reporter {
  onInit(vitest: Settings): void {
    for (const { config } of [vitest, ...(vitest.projects ?? [])]) config.bail = 0;
  }

  onFinished(files: readonly FileTask[] = [], unhandled: readonly unknown[] = []): void {
    const tasks = files.map((file) => ({ ...plain(file), filepath: file.filepath, projectName: file.projectName }));
    writeFileSync(process.env['TDD_REPORT'] ?? '', JSON.stringify({ tasks, unhandled: unhandled.map(describeError) }));
  }
}

function plain({ name, mode, tasks, result }: Task): object {
  const errors = result?.errors ?? (result && 'error' in result && result.error ? [result.error] : []);
  const outcome = result && { state: result.state, retryCount: result.retryCount, errors: errors.map(describeError) };
  return { name, mode, tasks: tasks?.map(plain), result: outcome };
}
