import { posix } from 'node:path';
import type { Tree } from '../../../git/tree.ts';
import { isWithin, joinFolder } from '../../../system/folders.ts';
import type { Host } from '../../types.ts';
import { aboutIn, entryPointsIn, sourceFoldersIn, takesVersionFromGit, versionFilesIn } from './pyproject.ts';
import { tomlAt } from './toml.ts';

/** A package of the repository itself. Its code is always imported from the checkout. */
export interface OwnPackage {
  readonly name: string;
  readonly version: string;
  /** Its build asks git for the version, so `version` is only a default. */
  readonly hasTaggedVersion: boolean;
  readonly dir: string;
  /** From the root of the repository. See `sourceFoldersIn` and `versionFilesIn`. */
  readonly sourceFolders: readonly string[];
  readonly versionFiles: readonly string[];
  /** By group, as `console_scripts` or `pytest11`. */
  readonly entryPoints: Readonly<Record<string, Record<string, string>>>;
}

const SETUP_NAME = /(?:^|setup\()\s*name\s*=\s*["']?([\w.-]+)/m;
const SETUP_VERSION_FILE = /\b(?:write_to|version_file)["']?\s*[=:]\s*["']([^"']+\.py)["']/;

export async function packagesIn(tree: Tree, folders: readonly string[]): Promise<OwnPackage[]> {
  const found = await Promise.all(folders.map((dir) => packageIn(tree, dir)));
  return found.filter((one) => one !== undefined);
}

/** The version that these packages get from git, if any of them does. */
export async function versionFromGit(packages: readonly OwnPackage[], host: Host): Promise<string | undefined> {
  return packages.some(({ hasTaggedVersion }) => hasTaggedVersion) ? host.taggedVersion() : undefined;
}

/** The text of setup.cfg and setup.py. */
export async function setupText(tree: Tree, dir: string): Promise<string> {
  const texts = await Promise.all(['setup.cfg', 'setup.py'].map((name) => tree.text(posix.join(dir, name))));
  return texts.join('\n');
}

/** The normalised name that a requirement starts with: `my-shop` for `My_Shop[cli]>=2`. */
export function nameIn(requirement: string): string {
  return (/^[\w.-]*/.exec(requirement.trim())?.[0] ?? '').toLowerCase().replaceAll(/[-_.]+/g, '-');
}

async function packageIn(tree: Tree, dir: string): Promise<OwnPackage | undefined> {
  const pyproject = await tomlAt(tree, dir, 'pyproject.toml');
  const setup = await setupText(tree, dir);
  const about = aboutIn(pyproject);
  const name = about['name'] ?? SETUP_NAME.exec(setup)?.[1];
  if (typeof name !== 'string') return undefined;
  const versionFiles = [...versionFilesIn(pyproject), ...(SETUP_VERSION_FILE.exec(setup)?.slice(1) ?? [])];
  return {
    name: nameIn(name),
    version: String(about['version'] ?? '0.0.0'),
    hasTaggedVersion: about['version'] === undefined && takesVersionFromGit(pyproject),
    dir,
    sourceFolders: inFolder(dir, sourceFoldersIn(pyproject)),
    versionFiles: inFolder(dir, versionFiles),
    entryPoints: entryPointsIn(about),
  };
}

/** Less any path that leads out of the repository. */
function inFolder(folder: string, paths: readonly string[]): string[] {
  return paths.map((path) => joinFolder(folder, path)).filter((path) => isWithin('.', path));
}
