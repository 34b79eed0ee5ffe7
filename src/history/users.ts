import path from 'node:path';
import type { Tree } from '../git/tree.ts';
import { isTestName } from '../model/paths.ts';
import { literally } from '../syntax/kit/names.ts';
import { sourceWhere } from '../syntax/mentions.ts';

// Some paths could be the product's or the tests', such as `src/fixtures/a.js`. It depends on who uses the file.

const EXPECTED = /(?:^|[/._-])(fixture|expected|golden|case(?=s)|test-?data)s?(?:[/._-]|$)/i;
const HELPER_NAME = /([^/]+\.(?:fixtures?|mocks?|cases|test-?(?:data|utils?|helpers?)))\.\w+$/i;
const HELPER_FOLDER = /\/(fixtures|mocks)\//;
const DATA = /\.(?:jsonl?|ya?ml|[ct]sv|xml|html|txt|out|golden|expected)$/i;
const CONFIG = /(?:^|\/)\.|\.(?:config|conf)\./;
const TOOLING = /(?:^|\/)(?:scripts?|tools?|build|bench\w*)[/.]|(?:gulp|grunt)file\./i;

/** Data outside any test folder that is named as a fixture, where no source has that word in a string. */
export async function isStrayFixture(tree: Tree, file: string): Promise<boolean> {
  const word = DATA.test(file) ? EXPECTED.exec(file)?.[1] : undefined;
  if (word === undefined) return false;
  const inPath = new RegExp(`['"\`/.]${word}s?['"\`/.]|${literally(path.posix.parse(file).name)}\\.`, 'i');
  return (await sourceWhere(tree, (text) => inPath.test(text))).every((user) => CONFIG.test(user));
}

/**
 * Code outside any test folder that is named as a fixture or a mock, and that no source imports. `cart.fixtures.js` stays
 * one when source on the branch imports it. A folder named `fixtures` may be the product's own.
 */
export async function isStrayHelper(tree: Tree, base: Tree, file: string): Promise<boolean> {
  if (file.endsWith('.go')) return isGoHelper(tree, path.posix.dirname(file));
  const [stem, folder] = [HELPER_NAME.exec(file)?.[1], HELPER_FOLDER.exec(file)?.[1]];
  const word = stem ?? folder;
  if (word === undefined || !/\.[cm]?[jt]sx?$/.test(file)) return false;
  const hasOwnTest = (other: string): boolean => isTestName(other) && other.includes(word);
  if (tree.paths().some(hasOwnTest)) return false;
  const users = await sourceImporting(stem ? base : tree, `[^'"\\n]*/${literally(word)}['"./]`);
  return users.every((user) => CONFIG.test(user) || HELPER_NAME.test(user) || HELPER_FOLDER.test(user));
}

/** A package that is named as `httptest` is, and imports `testing`. It has no tests itself, and no source imports it. */
async function isGoHelper(tree: Tree, folder: string): Promise<boolean> {
  if (!/test(?:ing)?$/.test(folder)) return false;
  const files = tree.list(folder).filter((name) => name.endsWith('.go'));
  const holds = async (names: readonly string[], pattern: RegExp): Promise<boolean> => {
    const texts = await Promise.all(names.map((name) => tree.text(path.posix.join(folder, name))));
    return texts.some((text = '') => pattern.test(text));
  };
  const helpers = files.filter((name) => !isTestName(name));
  if (!(await holds(helpers, /"testing"/)) || (await holds(files.filter(isTestName), /^func Test/m))) return false;
  const users = await sourceWhere(tree, (text) => text.includes(`/${path.posix.basename(folder)}"`));
  return users.every((user) => path.posix.dirname(user) === folder);
}

/** What is named like a tool's settings, but the product imports: code in a dot folder, or `shop.config.js`. */
export async function isImportedByProduct(tree: Tree, file: string): Promise<boolean> {
  const folder = /^\.[^/]+\//.exec(file)?.[0];
  const target = folder ? literally(folder) : `${literally(path.posix.parse(file).name)}(?:\\.\\w+)?['"]`;
  const users = await sourceImporting(tree, `(?:(?:\\.{1,2}|[@~])/)+${target}`);
  return users.some((user) => !CONFIG.test(user) && (folder !== undefined || !TOOLING.test(user)));
}

/**
 * The source files that import a path which matches `pattern`. This scans text where `importersOf` parses, because it
 * must also find a computed path, as in import(`./fixtures/${name}.js`), and a file that the tree does not have yet.
 */
function sourceImporting(tree: Tree, pattern: string): Promise<string[]> {
  const imported = new RegExp(`\\b(?:from|import|require)\\W{1,3}${pattern}`);
  return sourceWhere(tree, (text) => imported.test(text));
}
