import path from 'node:path';
import { reachable } from '../../syntax/kit/walk.ts';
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

/** The targets that are compiled for a unit, its own first. */
export function targetsBehind({ owner, target }: CargoUnit, packages: readonly Package[]): Target[] {
  const shared = closureOf(owner, packages).flatMap(({ targets }) =>
    targets.filter(({ kind }) => kind === 'lib' || kind === 'custom-build'),
  );
  const programs = target.kind === 'test' ? owner.targets.filter(({ kind }) => kind === 'bin') : [];
  return [...new Set([target, ...shared, ...programs])];
}
