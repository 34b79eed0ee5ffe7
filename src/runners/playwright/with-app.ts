import { type App, withApp } from '../../app/app.ts';
import { AppError } from '../../app/errors.ts';
import type { AppSettings } from '../../config/app-schema.ts';
import { cleanMessage } from '../messages.ts';
import type { Failure, FileResult } from '../result-types.ts';
import type { Workspace } from '../types.ts';

const LOG_LINES = 40;

/** Runs one file's tests against a fresh app, so that no result depends on which files ran before it. */
export async function runAgainstApp(
  file: string,
  settings: AppSettings,
  { root, env, sandbox }: Workspace,
  runTests: (variables: App['variables']) => Promise<FileResult[]>,
): Promise<FileResult[]> {
  try {
    return await withApp(settings, { root, env, sandbox }, async (app) => {
      const results = await runTests(app.variables);
      // The port and the data folder differ from run to run, and reports are compared.
      const normalise = (text: string): string =>
        text.replaceAll(`:${app.port}`, ':$PORT').replaceAll(app.data, '$TDD_APP_DATA');
      const explain = <T extends { failure?: Failure }>(result: T): T =>
        result.failure ? { ...result, failure: withLog(result.failure, app.log(), root, normalise) } : result;
      return results.map((result) => explain({ ...result, tests: result.tests.map(explain) }));
    });
  } catch (error) {
    // A commit may hold an app that does not start yet, just as it may hold a module that does not load.
    if (!(error instanceof AppError && error.crashed)) throw error;
    const failure = withLog({ kind: 'exception', message: error.message }, error.output ?? '', root);
    return [{ file, tests: [], failure }];
  }
}

function withLog(failure: Failure, log: string, root: string, normalise = (text: string): string => text): Failure {
  const lines = cleanMessage(log, root).split('\n').slice(-LOG_LINES).join('\n');
  const detail = [failure.detail, lines && `App log:\n${lines}`].filter(Boolean).join('\n\n');
  return { ...failure, message: normalise(failure.message), ...(detail && { detail: normalise(detail) }) };
}
