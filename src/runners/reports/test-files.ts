import path from 'node:path';
import type { Tree } from '../../git/tree.ts';
import { looksLikeTest } from '../../model/paths.ts';
import { outlineOf } from '../../syntax/index.ts';
import type { TestCase } from '../../syntax/types.ts';

/** A file that may hold tests. */
export interface TestFile {
  readonly path: string;
  readonly text: string;
  /** Empty where its language has no syntax support. */
  readonly tests: readonly TestCase[];
}

const SUPPORT =
  /(^|[/._-])(node_modules|fixtures?|testdata|helpers?|support|utils?|mocks|conftest|setup|init)([/._-]|$)/i;

/** The files of a project that may hold tests. A report names no more than the tests that ran. */
export async function testFilesIn(tree: Tree, dir: string): Promise<TestFile[]> {
  const paths = tree.paths(dir).filter(looksLikeTest);
  const files = await Promise.all(
    paths.sort().map(async (file) => ({
      path: file,
      text: (await tree.text(file)) ?? '',
      tests: (await outlineOf(tree, file))?.tests ?? [],
    })),
  );
  return files.filter((file) => file.tests.length > 0 || !SUPPORT.test(path.posix.relative(dir, file.path)));
}
