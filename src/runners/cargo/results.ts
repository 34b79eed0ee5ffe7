import { outlineOf } from '../../syntax/index.ts';
import { groupBy, remember } from '../../system/collections.ts';
import { completed } from '../compiled/results.ts';
import type { Failure, FileResult, TestName, TestResult } from '../result-types.ts';
import type { Cargo } from './cargo.ts';
import type { DocTest } from './doc-tests.ts';
import type { Printed } from './libtest.ts';
import { testFailure } from './panics.ts';

export interface Printouts {
  readonly tests: readonly Printed[];
  readonly examples: readonly DocTest[];
  readonly failure: Failure | undefined;
}

/** The results of a target, by the file that holds each test. The first of `modules` is its root. */
export async function fileResults(
  cargo: Cargo,
  modules: ReadonlyMap<string, readonly string[]>,
  { tests, examples, failure }: Printouts,
): Promise<FileResult[]> {
  const { tree } = cargo.workspace;
  const [root = ''] = modules.keys();
  const byFile = new Map<string, TestResult[]>([...modules.keys()].map((file) => [file, []]));
  const add = async (file: string, name: TestName, { status, retried, output }: Printed): Promise<void> => {
    const result = {
      name,
      status,
      ...(retried && { retried }),
      ...(status === 'failed' && { failure: await testFailure(output, cargo) }),
    };
    remember(byFile, file, () => []).push(result);
  };

  const deepestFirst = [...modules].sort(([, a], [, b]) => b.length - a.length);
  for (const test of tests) {
    const name = test.name.replaceAll('r#', '').split('::');
    const [file = root, prefix = []] =
      deepestFirst.find(([, path]) => path.length < name.length && path.every((part, at) => part === name[at])) ?? [];
    await add(file, name.slice(prefix.length), test);
  }
  // Rustdoc names an example by its line, which any edit above it changes.
  for (const [, group] of groupBy(examples, ({ file, item }) => `${file} ${item}`)) {
    for (const [index, example] of group.sort((a, b) => a.line - b.line).entries()) {
      const file = modules.has(example.file) ? example.file : root;
      const source = (await outlineOf(tree, example.file))?.tests.find(({ line }) => line === example.line);
      await add(file, source?.name ?? [example.item || example.file, `doc test ${index + 1}`], example);
    }
  }
  return (await Promise.all([...byFile].map(([file, results]) => completed(tree, file, results, failure)))).flat();
}
