import { posix } from 'node:path';
import type { Tree } from '../../../git/tree.ts';
import { isWithin } from '../../../system/folders.ts';
import { stringsIn } from '../../../system/json.ts';
import { filesIn, testsImport } from '../detect/layout.ts';
import { dependenciesOf, type Package } from '../packages.ts';

// Whether a package's tests need what its build writes.

const MAY_HOLD_ALIASES = /^(?:(?:vite|vitest|jest|babel)\.(?:config|workspace)\..+|[jt]sconfig.*\.json|\.babelrc.*)$/;

/** The tests import the package as its users do, or from a folder that the tree lacks. */
export function testsUseOutput(tree: Tree, found: Package): Promise<boolean> {
  const built = [posix.join(found.dir, 'dist'), ...missingFolders(tree, found)];
  return testsImport(
    tree,
    found.dir,
    (module, test) => isByName(module, found) || isByPath(module, test, built) || /^[./]+$/.test(module),
  );
}

/** The tests import the package, and cannot find it until it is built. */
export async function testsLackOutput(tree: Tree, found: Package): Promise<boolean> {
  const built = missingFolders(tree, found);
  if (built.length === 0) return false;
  if (await testsImport(tree, found.dir, (module, test) => isByPath(module, test, built))) return true;
  const importsByName = await testsImport(tree, found.dir, (module) => isByName(module, found));
  return importsByName && !(await nameMayLeadElsewhere(tree, found));
}

/** The folders of the package's entry points that are not in the tree, such as `dist`. */
function missingFolders(tree: Tree, { dir, manifest }: Package): string[] {
  const fields = [manifest.main, manifest.module, manifest.exports, ...stringsIn(manifest.bin).values()];
  const folders = [...JSON.stringify(fields).matchAll(/"(?:\.\/)?([\w-]+)\//g)].map(([, folder = '']) => folder);
  return folders.map((folder) => posix.join(dir, folder)).filter((folder) => !tree.hasFolder(folder));
}

function isByName(module: string, { manifest }: Package): boolean {
  return `${module}/`.startsWith(`${String(manifest.name)}/`);
}

function isByPath(module: string, test: string, folders: readonly string[]): boolean {
  const target = posix.join(posix.dirname(test), module);
  return module.startsWith('.') && folders.some((folder) => isWithin(folder, target));
}

/** A config may send the package's name to its source, or an earlier release may be installed under it. */
async function nameMayLeadElsewhere(tree: Tree, { dir, manifest }: Package): Promise<boolean> {
  const name = String(manifest.name);
  const configs = await Promise.all(filesIn(tree, dir, MAY_HOLD_ALIASES).map((file) => tree.text(file)));
  const hasSourceEntry = /"(?:\.\/)?src\//.test(JSON.stringify([manifest.main, manifest.exports]));
  const isInConfig = [...configs, JSON.stringify(manifest.jest)].some((text) => text?.includes(name));
  // With `exports`, the package's own name comes before any that is installed.
  const isInstalled = manifest.exports === undefined && dependenciesOf(manifest).has(name);
  return hasSourceEntry || isInConfig || isInstalled;
}
