import type { Tree } from '../../git/tree.ts';
import { unique } from '../../system/collections.ts';
import { hasExamples } from './doc-tests.ts';
import { hasUnlistedCrates, specOf, targetsBehind, unitesFeatures } from './metadata.ts';
import { filesIn } from './modules.ts';
import type { CargoUnit, Package, Target } from './types.ts';
import type { Compilation } from './wrappers.ts';

/** The flags that make Cargo build these units, and as few others as it can be told. */
export function selectionFlags(
  units: readonly CargoUnit[],
  packages: readonly Package[],
  cargoArgs: readonly string[],
): string[] {
  const targets = units.map(({ target }) => target);
  const owners = unitesFeatures(packages, cargoArgs)
    ? ['--workspace']
    : units.map(({ owner }) => `--package=${specOf(owner)}`);
  const named = targets.every(({ kind, needsFeatures }) => kind === 'test' && !needsFeatures)
    ? targets.map(({ name }) => `--test=${name}`)
    : ['--tests', ...(targets.some(({ kind }) => kind === 'lib') ? ['--lib'] : [])];
  return unique([...owners, ...named]);
}

/** All that these units need compiled. `cover` holds the files that differ among the trees to come. */
export async function compilationsFor(
  tree: Tree,
  units: readonly CargoUnit[],
  packages: readonly Package[],
  cover: ReadonlySet<string>,
): Promise<Compilation[]> {
  const tested = new Set(units.map(({ target }) => target));
  const plain = new Set(units.flatMap((unit) => targetsBehind(unit, packages).slice(1)));
  for (const unit of units.filter(({ target }) => target.kind === 'lib')) {
    // The results of a library's users outlast an edit to it only if it is seen to compile for them.
    const vouches =
      hasUsers(unit, packages) && (await filesIn(tree, [unit.target], 'without tests')).some((file) => cover.has(file));
    if (vouches || (await hasExamples(tree, unit.target))) plain.add(unit.target);
  }
  const mayNeedAny = await hasUnlistedCrates(tree, packages, packages);
  const isPlain = (target: Target): boolean =>
    plain.has(target) || (mayNeedAny && (target.kind === 'lib' || target.kind === 'custom-build'));
  return packages.flatMap(({ name, targets }) => [
    ...targets.filter((target) => tested.has(target)).map((target): Compilation => [name, target.name, 'tests']),
    ...targets.filter(isPlain).map((target): Compilation => [name, target.name, 'plain']),
  ]);
}

function hasUsers({ owner, target }: CargoUnit, packages: readonly Package[]): boolean {
  return (
    owner.targets.some((other) => other !== target && other.tested) ||
    packages.some(({ dependencies }) => dependencies.some(({ dir }) => dir === owner.dir))
  );
}
