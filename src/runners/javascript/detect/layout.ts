import { posix } from 'node:path';
import type { Tree } from '../../../git/tree.ts';
import { remember, unique } from '../../../system/collections.ts';
import { ancestors, isWithin } from '../../../system/folders.ts';
import { SAMPLE_FOLDER } from '../../layout.ts';
import { hasPackage } from '../packages.ts';

const SCRIPT = /\.[cm]?[jt]sx?$/;
const TEST_FILE = /(^|\/)((tests?|__tests__|spec)\/.*|test(-[^/]+)?|[^/]+[._-](test|spec))\.[cm]?[jt]sx?$/;

const testFiles = new WeakMap<Tree, string[]>();
const importsByBlob = new Map<string, Promise<string[]>>();

/** The files that look like tests, below `dir` and in no package below it. */
export function ownTestFiles(tree: Tree, dir: string): string[] {
  return remember(testFiles, tree, () => tree.find(SCRIPT).filter((path) => TEST_FILE.test(path))).filter((path) => {
    if (!isWithin(dir, path)) return false;
    const between = ancestors(posix.dirname(path)).filter((above) => !isWithin(above, dir));
    return !between.some((above) => SAMPLE_FOLDER.test(posix.basename(above)) || hasPackage(tree, above));
  });
}

/** Whether one of the folder's own test files imports a module that `wanted` accepts. */
export async function testsImport(
  tree: Tree,
  dir: string,
  wanted: (module: string, test: string) => boolean,
): Promise<boolean> {
  const tests = ownTestFiles(tree, dir);
  const imports = tests.map((path) =>
    remember(importsByBlob, tree.entry(path)?.oid ?? '', async () => {
      const found = ((await tree.text(path)) ?? '').matchAll(/\b(?:from|import|require)\s*\(?\s*['"]([^'"\n]+)['"]/g);
      return unique([...found].map(([, module = '']) => module));
    }),
  );
  return (await Promise.all(imports)).some((modules, at) => modules.some((module) => wanted(module, tests[at] ?? '')));
}

/** The files directly in `dir` whose names match. */
export function filesIn(tree: Tree, dir: string, name: RegExp): string[] {
  return tree
    .list(dir)
    .filter((own) => name.test(own))
    .map((own) => posix.join(dir, own));
}
