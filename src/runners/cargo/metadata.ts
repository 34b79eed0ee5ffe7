import path from 'node:path';
import type { Tree } from '../../git/tree.ts';
import { reachable } from '../../syntax/kit/walk.ts';
import { groupBy } from '../../system/collections.ts';
import { TddError } from '../../system/errors.ts';
import { describeProject } from '../failures.ts';
import type { Cargo } from './cargo.ts';
import type { CargoUnit, Package, Target } from './types.ts';

export interface RawTarget {
  name: string;
  kind: string[];
  src_path: string;
  test: boolean;
  doctest: boolean;
  'required-features'?: string[];
}

interface RawPackage {
  name: string;
  version: string;
  manifest_path: string;
  targets: RawTarget[];
  features: Record<string, unknown>;
  dependencies: {
    name: string;
    path?: string;
    kind: string | null;
    features: string[];
    uses_default_features: boolean;
  }[];
}

const KINDS = ['bin', 'test', 'example', 'bench', 'custom-build'] as const;
const SETTINGS = /^(Cargo|config)\.toml$/;

/** The members of the workspace, as Cargo sees them. */
export async function readPackages(cargo: Cargo): Promise<Package[]> {
  const { root, timeouts } = cargo.workspace;
  const command = ['cargo', 'metadata', '--no-deps', '--offline', '--format-version=1'];
  const { code, stdout, stderr } = await cargo.call(command, { seconds: timeouts.install });
  if (code !== 0) {
    throw new TddError(
      `${describeProject(cargo.project)} cannot read its manifest.`,
      'Check out that commit, and mend what `cargo metadata` reports.',
      stderr.replaceAll(`${root}/`, ''),
    );
  }
  const inTree = (file: string): string => path.relative(root, file).replaceAll(path.sep, '/') || '.';
  return (JSON.parse(stdout) as { packages: RawPackage[] }).packages.map((raw) => ({
    name: raw.name,
    version: raw.version,
    dir: inTree(path.dirname(raw.manifest_path)),
    hasFeatures: Object.keys(raw.features).length > 0,
    targets: raw.targets.map((target): Target => {
      const kind = kindOf(target);
      return {
        id: [raw.name, kind, ...(kind === 'lib' ? [] : [target.name])].join('/'),
        name: target.name,
        kind,
        root: inTree(target.src_path),
        tested: target.test,
        doctested: target.doctest,
        isMacro: target.kind.includes('proc-macro'),
        needsFeatures: Boolean(target['required-features']?.length),
      };
    }),
    dependencies: raw.dependencies.map((one) => ({
      name: one.name,
      dir: one.path && inTree(one.path),
      forTests: one.kind === 'dev',
      features: JSON.stringify([one.uses_default_features, one.features]),
    })),
  }));
}

export function kindOf({ kind }: RawTarget): Target['kind'] {
  return KINDS.find((known) => kind.includes(known)) ?? 'lib';
}

export function unitsOf(packages: readonly Package[]): CargoUnit[] {
  return packages.flatMap((owner) =>
    owner.targets.filter(({ tested, doctested }) => tested || doctested).map((target) => ({ owner, target })),
  );
}

/** A package, and the members that its tests are built from. */
export function closureOf(owner: Package, packages: readonly Package[]): Package[] {
  return [
    ...reachable([owner], (one) =>
      packages.filter(({ dir }) =>
        one.dependencies.some((needed) => needed.dir === dir && (one === owner || !needed.forTests)),
      ),
    ),
  ];
}

/** The targets that are compiled for a unit: its own with its tests, then each that it needs without. */
export function targetsBehind({ owner, target }: CargoUnit, packages: readonly Package[]): Target[] {
  const closure = closureOf(owner, packages);
  // What a library's tests use may use that library.
  const isUsedBack = closure.some((one) =>
    one.dependencies.some(({ dir, forTests }) => dir === owner.dir && (one === owner || !forTests)),
  );
  const shared = closure
    .flatMap(({ targets }) => targets)
    .filter((one) => (one.kind === 'lib' || one.kind === 'custom-build') && (one !== target || isUsedBack));
  const runsPrograms = target.kind === 'test' || target.kind === 'bench';
  return [target, ...shared, ...owner.targets.filter(({ kind }) => runsPrograms && kind === 'bin')];
}

/**
 * Cargo unites the features that the chosen packages ask for. Where that could matter all must be chosen, so that a
 * result does not depend on which other units ran.
 */
export function unitesFeatures(packages: readonly Package[], cargoArgs: readonly string[]): boolean {
  const asked = groupBy(
    packages.flatMap(({ dependencies }) => dependencies),
    ({ name }) => name,
  );
  return (
    cargoArgs.length > 0 ||
    packages.some(({ hasFeatures }) => hasFeatures) ||
    [...asked.values()].some((all) => all.some(({ features }) => features !== all[0]?.features))
  );
}

/**
 * Whether `users` may be built from folders of the tree that their dependencies do not lead to: through a crate that is
 * no member, or one that a `[patch]` or a vendored source puts in place of a crate from a registry.
 */
export async function hasUnlistedCrates(
  tree: Tree,
  users: readonly Package[],
  packages: readonly Package[],
): Promise<boolean> {
  const folders = users.flatMap(({ dependencies }) => dependencies.flatMap(({ dir }) => dir ?? []));
  if (folders.some((folder) => !packages.some(({ dir }) => dir === folder))) return true;
  const texts = await Promise.all(tree.find(SETTINGS).map((file) => tree.text(file)));
  return texts.some((text) => /^\s*\[(patch|replace|source)\b/m.test(text ?? ''));
}

export function specOf({ name, version }: Package): string {
  return `${name}@${version}`;
}
