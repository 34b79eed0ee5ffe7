import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Change, Tree } from '../../git/tree.ts';
import { groupBy, unique } from '../../system/collections.ts';
import { type Json, objectIn, withoutKeys } from '../../system/json.ts';
import type { Trace } from '../result-types.ts';
import { LOCKFILE } from './manifest.ts';
import { nameIn } from './project/packages.ts';
import { listIn, tomlAt } from './project/toml.ts';

// Bots bump linters and type checkers every week. No test loads those, so such a bump needs no install and no run.

/** Those of `changes` that edit a lockfile, and only in packages that a run on `earlier` had at hand and left unused. */
export async function bumpsOfUnusedPackages(
  changes: readonly Change[],
  { packages: loaded, reads }: Trace,
  [earlier, later]: readonly [Tree, Tree],
): Promise<Change[]> {
  if (!loaded) return [];
  const harmless: Change[] = [];
  for (const change of changes) {
    const { path, before, after } = change;
    if (!LOCKFILE.test(posix.basename(path)) || !before || !after || reads.includes(path)) continue;
    if (differOnlyInUnused(await tomlAt(earlier, '.', path), await tomlAt(later, '.', path), loaded)) {
      harmless.push(change);
    }
  }
  return harmless;
}

function differOnlyInUnused(old: Json, current: Json, loaded: readonly string[]): boolean {
  const [oldPackages, packages] = [packagesIn(old), packagesIn(current)];
  const isHarmless = (name: string): boolean => {
    const [was, is] = [oldPackages.get(name), packages.get(name)];
    if (isDeepStrictEqual(was, is)) return true;
    // A package that the run did not have may be a plugin, or one that it tried to import.
    if (!was || loaded.includes(name) || was.some(isLocal)) return false;
    return loaded.every((other) => dependsOn(was, other) === dependsOn(is ?? [], other));
  };
  const names = unique([...oldPackages.keys(), ...packages.keys()]);
  return oldPackages.size > 0 && isDeepStrictEqual(settingsIn(old), settingsIn(current)) && names.every(isHarmless);
}

/** A lockfile may hold several versions of a package, for different platforms. */
function packagesIn(lock: Json): Map<string, Json[]> {
  // uv repeats the ranges of pyproject.toml under `metadata`.
  const packages = listIn(lock['package']).map((one) => withoutKeys(objectIn(one), ['metadata']));
  return groupBy(packages, ({ name }) => nameIn(String(name)));
}

/** The hash is that of pyproject.toml, which is compared in its own right. */
function settingsIn(lock: Json): unknown {
  const metadata = withoutKeys(objectIn(lock['metadata']), ['content-hash', 'content_hash']);
  return { ...withoutKeys(lock, ['package', 'revision']), metadata };
}

/** uv lists the project itself, and its entry says which packages are installed. */
function isLocal({ source }: Json): boolean {
  return ['editable', 'virtual'].some((kind) => kind in objectIn(source));
}

function dependsOn(versions: readonly Json[], name: string): boolean {
  const words = JSON.stringify(versions.map(({ dependencies }) => dependencies)).match(/[\w.-]+/g) ?? [];
  return words.map(nameIn).includes(name);
}
