import { posix } from 'node:path';
import type { Tree } from '../git/tree.ts';
import { belongsToTests, isTestName } from '../model/paths.ts';
import { outlineOf } from '../syntax/index.ts';
import { foldersOf } from '../system/folders.ts';
import { importersOf } from './importers.ts';
import { projectOf } from '../runners/manifests.ts';

// A product may be about tests, so some of its files have the word in their path.

const SURELY_FOR_TESTS =
  /\.(test|spec|cy|e2e)s?(-d)?\.|_(test|spec)s?\.|Tests?\.|^test_|^tests\.py$|^test-(setup|utils?|helpers?|data|support|fixtures?|server|db|env|app|client|factor|mock|stub|render|wrapper|context|config|harness|kit)/;
const TEST_LIBRARY = /^(node:test|vitest|@jest\/|@testing-library\/|@playwright\/|msw|sinon|supertest)/;

/** `src/ab-test.js`, or a file in `src/exams/tests/` where that folder holds no test. */
export async function onlyLooksLikeTest(tree: Tree, file: string): Promise<boolean> {
  if ((await outlineOf(tree, file))?.tests.length) return false;
  const folder = foldersOf(file).findLast((one) => belongsToTests(`${one}/`));
  if (folder === undefined) return isNamesake(tree, file);
  const isAtRoot = posix.dirname(folder) === projectOf(tree, folder);
  return /(?:^|\/)tests?$/i.test(folder) && !isAtRoot && !tree.paths(folder).some(isTestName);
}

/**
 * Whether a file with a test's path is the product's own. What loads it outranks its path. But in a real test folder
 * only the base's imports count: source that newly imports a fixture does not make the fixture source.
 */
export async function isProductModule(tree: Tree, base: Tree, file: string): Promise<boolean> {
  if (await isNamesake(tree, file)) return true;
  const outline = await outlineOf(tree, file);
  if (!outline || isTestName(file) || outline.tests.length + outline.checks.length > 0) return false;
  const decidingTree = (await onlyLooksLikeTest(tree, file)) ? tree : base;
  return decidingTree.has(file) && isLoadedByProduct(decidingTree, file, new Set([file]));
}

async function isLoadedByProduct(tree: Tree, file: string, seen: Set<string>): Promise<boolean> {
  const isToolSetup = (other: string): boolean => /(?:^|\/)\.|\.(?:config|conf|setup)\.|setupTests/.test(other);
  const mayBeProduct = (other: string): boolean => !seen.has(other) && !isTestName(other) && !isToolSetup(other);
  for (const importer of await importersOf(tree, file, mayBeProduct)) {
    const holdsTests = (await outlineOf(tree, importer))?.tests.length !== 0;
    if (holdsTests) continue;
    if (!belongsToTests(importer) || (await isLoadedByProduct(tree, importer, seen.add(importer)))) return true;
  }
  return false;
}

/** Source with the word in its name, outside any test folder: `src/ab-test.js`, `src/commands/test.ts`. */
async function isNamesake(tree: Tree, file: string): Promise<boolean> {
  const name = posix.basename(file);
  if (belongsToTests(`${posix.dirname(file)}/`) || !isTestName(file) || SURELY_FOR_TESTS.test(name)) return false;
  const outline = await outlineOf(tree, file);
  return (
    outline?.tests.length === 0 &&
    outline.checks.length === 0 &&
    !outline.imports.some(({ from }) => TEST_LIBRARY.test(from))
  );
}
