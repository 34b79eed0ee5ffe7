import path from 'node:path';
import { outlineOf } from '../../syntax/index.ts';
import { type ThrownError, toFailure } from '../reports/thrown.ts';
import { sourceOf } from '../node-test/built.ts';
import type { Failure, FileResult, Trace } from '../result-types.ts';
import type { Project, Workspace } from '../types.ts';
import type { FileReport } from './protocol.ts';

export async function fileResult(
  report: FileReport,
  { loads }: Trace,
  project: Project,
  workspace: Workspace,
): Promise<FileResult> {
  const file = sourceOf(path.relative(workspace.root, report.file), workspace.tree);
  const describe = (error: ThrownError): Promise<Failure> => failureOf(error, [file, ...loads], project, workspace);
  const tests = report.tests.map(async ({ error, ...test }) =>
    error ? { ...test, failure: await describe(error) } : test,
  );
  return { file, tests: await Promise.all(tests), ...(report.error && { failure: await describe(report.error) }) };
}

/** Node does not say which ES module failed to parse, so that is looked for among `suspects`. */
export async function failureOf(
  error: ThrownError,
  suspects: readonly string[],
  { dir }: Project,
  { root, tree }: Workspace,
): Promise<Failure> {
  const failure = toFailure(error, root, dir);
  // Old versions give the error no code.
  if (error.code === 'ERR_MOCHA_TIMEOUT' || /^timeout of \d+ms exceeded/i.test(error.message))
    return { ...failure, kind: 'timeout' };
  if (failure.kind !== 'syntax' || failure.file !== undefined) return failure;
  for (const file of suspects) {
    const line = (await outlineOf(tree, file))?.brokenAt;
    if (line !== undefined) return { ...failure, file, line };
  }
  return failure;
}
