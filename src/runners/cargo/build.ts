import path from 'node:path';
import { groupBy, unique } from '../../system/collections.ts';
import { runnerCrashed } from '../failures.ts';
import { cleanMessage } from '../javascript/failure.ts';
import type { Failure } from '../types.ts';
import type { CallOptions, Cargo } from './cargo.ts';
import { compileFailure, type Diagnostic } from './diagnostics.ts';
import { closureOf, kindOf, type RawTarget, targetsBehind } from './metadata.ts';
import type { CargoUnit, Package, Target } from './types.ts';

interface Message {
  reason: string;
  package_id?: string;
  target?: RawTarget;
  message?: Diagnostic;
  profile?: { test: boolean };
  filenames?: string[];
  executable?: string | null;
  out_dir?: string;
  linked_paths?: string[];
  env?: [string, string][];
}

/** What a build made for one unit. */
export interface Built {
  /** Its tests. Undefined where they did not compile, or need a feature that is off. */
  readonly executable: string | undefined;
  readonly failure: Failure | undefined;
  /** The libraries and programs of the workspace that it uses. */
  readonly artifacts: readonly string[];
  /** It is a library that compiles, with or without its tests. */
  readonly isUsable: boolean;
  /** The variables that its build script and its programs add. */
  readonly env: Record<string, string>;
  readonly libraryFolders: readonly string[];
}

/** Compiles the tests of these units, and as many as it can where some fail. */
export async function build(
  cargo: Cargo,
  units: readonly CargoUnit[],
  packages: readonly Package[],
  options: CallOptions,
): Promise<(unit: CargoUnit) => Built> {
  const { root } = cargo.workspace;
  const { cargoArgs } = cargo.project.settings;
  const profile = cargoArgs.some((word) => /^(-r|--release|--profile)\b/.test(word)) ? [] : ['--profile=test'];
  const args = [
    '--keep-going',
    ...profile,
    ...cargoArgs,
    ...packageFlags(units, packages, cargoArgs),
    ...targetFlags(units),
  ];
  const { code, stdout, stderr } = await cargo.build(args, options);
  const messages = stdout
    .split('\n')
    .flatMap((line) => (line.startsWith('{"reason"') ? (JSON.parse(line) as Message) : []));
  if (messages.at(-1)?.reason !== 'build-finished') throw runnerCrashed(cargo.project, stderr);

  const byTarget = groupBy(
    messages,
    ({ target }) => target && `${kindOf(target)} ${path.relative(root, target.src_path)}`,
  );
  const about = (target: Target): Message[] => byTarget.get(`${target.kind} ${path.normalize(target.root)}`) ?? [];
  const artifact = (target: Target, forTests: boolean): Message | undefined =>
    about(target).find((one) => one.profile?.test === forTests);
  const errorsOf = (target: Target): Diagnostic[] =>
    about(target).flatMap(({ message }) => (message?.level === 'error' ? message : []));

  const failureOf = (unit: CargoUnit): Failure | undefined => {
    const { target, owner } = unit;
    const errors = targetsBehind(unit, packages).flatMap((one) =>
      one === target || !artifact(one, false) ? errorsOf(one) : [],
    );
    if (errors.length > 0) return compileFailure(errors, cargo);
    if (code === 0 || target.needsFeatures || !target.tested) return undefined;
    // A dependency that does not build is a fault of the machine, and no red.
    const isOwnScript = closureOf(owner, packages).some(({ name }) =>
      stderr.includes(`custom build command for \`${name} v`),
    );
    if (!isOwnScript) throw runnerCrashed(cargo.project, stderr);
    return { kind: 'exception', message: cleanMessage(stderr.slice(stderr.indexOf('error: failed to run')), root) };
  };
  const scripts = messages.filter(({ reason }) => reason === 'build-script-executed');
  return (unit) => {
    const { owner, target } = unit;
    const executable = artifact(target, true)?.executable ?? undefined;
    const script = scripts.find(({ package_id: id }) => id === about(target)[0]?.package_id);
    const programs = owner.targets.flatMap((one) => {
      const program = one.kind === 'bin' && artifact(one, false)?.executable;
      return program ? [[`CARGO_BIN_EXE_${one.name}`, program]] : [];
    });
    return {
      executable,
      failure: executable === undefined ? failureOf(unit) : undefined,
      artifacts: targetsBehind(unit, packages).flatMap((one) =>
        one.kind === 'custom-build' ? [] : (artifact(one, false)?.filenames ?? []),
      ),
      isUsable: target.kind === 'lib' && artifact(target, false) !== undefined,
      env: Object.fromEntries([...programs, ...(script?.env ?? []), ...(script ? [['OUT_DIR', script.out_dir]] : [])]),
      libraryFolders: scripts.flatMap((one) => one.linked_paths ?? []).map((folder) => folder.replace(/^\w+=/, '')),
    };
  };
}

/**
 * Cargo unites the features that the chosen packages ask for. Where that could matter all are chosen, so that a result
 * does not depend on which other units ran.
 */
function packageFlags(
  units: readonly CargoUnit[],
  packages: readonly Package[],
  cargoArgs: readonly string[],
): string[] {
  const asked = groupBy(
    packages.flatMap(({ dependencies }) => dependencies),
    ({ name }) => name,
  );
  const unites =
    cargoArgs.length > 0 ||
    packages.some(({ hasFeatures }) => hasFeatures) ||
    [...asked.values()].some((all) => all.some(({ features }) => features !== all[0]?.features));
  return unites ? ['--workspace'] : unique(units.map(({ owner }) => `--package=${specOf(owner)}`));
}

function targetFlags(units: readonly CargoUnit[]): string[] {
  const targets = units.map(({ target }) => target);
  if (targets.every(({ kind, needsFeatures }) => kind === 'test' && !needsFeatures)) {
    return unique(targets.map(({ name }) => `--test=${name}`));
  }
  // Doc tests link to the library as its users do.
  return ['--tests', ...(targets.some(({ doctested }) => doctested) ? ['--lib'] : [])];
}

export function specOf({ name, version }: Package): string {
  return `${name}@${version}`;
}
