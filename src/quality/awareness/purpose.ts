import { posix } from 'node:path';
import type { Tree } from '../../git/tree.ts';
import { habitsOf } from '../../syntax/habits.ts';
import { outlineOf } from '../../syntax/index.ts';
import { sourceWhere } from '../../syntax/mentions.ts';
import { contains } from '../../syntax/spans.ts';
import type { Import } from '../../syntax/types.ts';
import { projectOf } from '../../runners/manifests.ts';
import type { Tie } from './ties.ts';

/** Files such as `mocks/server.js` or `Cart.stories.tsx`. They count as source, but are no part of the product. */
const HELPER_NAMES = [
  /(?:^|[/._-])(?:mocks?|testing|testkit|vitest|jest|mocha|setup-?tests?|test[._-]?(?:setup|lib|\w*helpers?|\w*utils?))[/._-]/i,
  // A product may well deal in stories or contracts, so these words count only as a suffix or in a usual folder.
  /\.(?:stories|bench|perf|contract|fixtures?|fake)\.\w+$/,
  /(?:^|\/)(?:benchmarks?|benches|__\w+__)\/|^(?:bench|perf|stories)\//,
];
/** Programs that work on the repository, and so may well open its tests. */
const TOOL = /(?:^|\/)(?:scripts?|tools?|tasks|xtask|examples?|demos?|docs?)\//;
const NAMES_A_RUNNER = /test|jest|mocha|junit|\bava\b|\bexpect\b/i;

/** Whether it is the job of the file, or of its project, to know of tests. */
export async function isMeantToKnow(tie: Tie, before: Tree, after: Tree): Promise<boolean> {
  const { file, kind } = tie;
  const onlyImports = kind === 'test-file' || kind === 'runner-import';
  const isHelper = isNamedAsHelper(file) || (onlyImports && (TOOL.test(file) || (await declaresTests(after, file))));
  if (isHelper && !(await isImportedByProduct(after, file))) return true;
  if (kind === 'test-file') return false;

  const habits = habitsOf(file);
  if (await habits?.shipsWithRunner?.(file, before)) return true;
  // A new plugin declares its runner in the commit that first imports it.
  if ((await importsRunner(after, file)) && (await habits?.shipsWithRunner?.(file, after))) return true;
  for (const other of await sourceWhere(before, (text) => NAMES_A_RUNNER.test(text))) {
    const isProduct =
      habitsOf(other) === habits && !isOutsideProduct(other) && projectOf(before, other) === projectOf(after, file);
    if (isProduct && (await importsRunner(before, other)) && !(await declaresTests(before, other))) return true;
  }
  return false;
}

function isNamedAsHelper(file: string): boolean {
  return HELPER_NAMES.some((pattern) => pattern.test(file));
}

function isOutsideProduct(file: string): boolean {
  return (
    isNamedAsHelper(file) || TOOL.test(file) || /(?:^|\/)(?:\.|conftest\.|setup\.)|\.(?:config|setup)\./.test(file)
  );
}

/** A suite that test files share and run. */
async function declaresTests(tree: Tree, file: string): Promise<boolean> {
  const outline = await outlineOf(tree, file);
  return (
    outline !== undefined && outline.tests.length > 0 && outline.inlineTests.length === 0 && outline.checks.length > 0
  );
}

async function importsRunner(tree: Tree, file: string): Promise<boolean> {
  return (await importsOf(tree, file)).some(({ from }) => habitsOf(file)?.runnerModules.test(from));
}

async function isImportedByProduct(tree: Tree, file: string): Promise<boolean> {
  const { name, dir } = posix.parse(file);
  const words = [name, posix.basename(dir)].filter(Boolean);
  for (const other of await sourceWhere(tree, (text) => words.some((word) => text.includes(word)))) {
    for (const { from } of isOutsideProduct(other) ? [] : await importsOf(tree, other)) {
      if ((await habitsOf(other)?.resolve(from, other, tree))?.includes(file)) return true;
    }
  }
  return false;
}

async function importsOf(tree: Tree, file: string): Promise<Import[]> {
  const outline = await outlineOf(tree, file);
  return outline?.imports.filter(({ span }) => !outline.inlineTests.some((block) => contains(block, span))) ?? [];
}
