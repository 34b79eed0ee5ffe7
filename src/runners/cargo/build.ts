import path from 'node:path';
import { groupBy } from '../../system/collections.ts';
import { compilerCrashed, runnerCrashed } from '../failures.ts';
import { cleanMessage } from '../messages.ts';
import type { Failure, FileResult } from '../result-types.ts';
import { CHOOSES_PROFILE } from './arguments.ts';
import type { Cargo } from './cargo.ts';
import { emptyProfiles } from './coverage/measure.ts';
import { compileFailure, type Diagnostic, showsCrash } from './diagnostics.ts';
import { closureOf, kindOf, type RawTarget, targetsBehind } from './metadata.ts';
import { compilationsFor, selectionFlags } from './plan.ts';
import type { CargoUnit, Package, Target } from './types.ts';
import { compileOnly } from './wrappers.ts';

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

interface Compiled {
  readonly messages: readonly Message[];
  readonly stderr: string;
  readonly about: (target: Target) => Message[];
  readonly errorsOf: (target: Target) => Diagnostic[];
}

/** What a build made for one unit. */
export interface Built {
  /** Its tests. Undefined where they did not compile, or need a feature that is off. */
  readonly executable: string | undefined;
  readonly failure: Failure | undefined;
  /** The libraries and programs of the workspace that it uses. */
  readonly artifacts: readonly string[];
  /** Its own target and those behind it that compiled without their tests. */
  readonly usable: readonly Target[];
  /** The variables that its build script and its programs add. */
  readonly env: Record<string, string>;
  readonly libraryFolders: readonly string[];
}

/** Compiles the tests of these units, and as many as it can where some fail. */
export async function build(
  cargo: Cargo,
  units: readonly CargoUnit[],
  packages: readonly Package[],
  cover: ReadonlySet<string>,
): Promise<(unit: CargoUnit) => Built> {
  const { root, tree, temp } = cargo.workspace;
  const flags = selectionFlags(units, packages, cargo.project.settings.cargoArgs);
  const wanted = await compilationsFor(tree, units, packages, cover);
  const { messages, stderr, about, errorsOf } = await compile(cargo, flags, compileOnly(wanted, temp));
  const artifact = (target: Target, forTests: boolean): Message | undefined =>
    about(target).find((one) => one.profile?.test === forTests);

  const failureOf = (unit: CargoUnit): Failure | undefined => {
    const { target, owner } = unit;
    const errors = targetsBehind(unit, packages).flatMap((one) =>
      one === target || !artifact(one, false) ? errorsOf(one) : [],
    );
    if (errors.length > 0) return compileFailure(errors, cargo);
    if (target.needsFeatures || !target.tested) return undefined;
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
      usable: targetsBehind(unit, packages).filter((one) => artifact(one, false)),
      env: Object.fromEntries([...programs, ...(script?.env ?? []), ...(script ? [['OUT_DIR', script.out_dir]] : [])]),
      libraryFolders: scripts.flatMap((one) => one.linked_paths ?? []).map((folder) => folder.replace(/^\w+=/, '')),
    };
  };
}

/** Compiles every library, program and example without its tests. Each that fails is reported under its root file. */
export async function buildUntested(cargo: Cargo, packages: readonly Package[]): Promise<FileResult[]> {
  const targets = packages.flatMap((one) => one.targets);
  const libraries = targets.some(({ kind }) => kind === 'lib') ? ['--lib'] : [];
  const { errorsOf } = await compile(cargo, ['--workspace', ...libraries, '--bins', '--examples'], {});
  return targets
    .filter((target) => errorsOf(target).length > 0)
    .map((target) => ({ file: target.root, tests: [], failure: compileFailure(errorsOf(target), cargo) }));
}

/** Builds as much as it can. Throws where Cargo or the compiler crashes. */
async function compile(cargo: Cargo, flags: readonly string[], variables: Record<string, string>): Promise<Compiled> {
  const { root, timeouts } = cargo.workspace;
  const { cargoArgs } = cargo.project.settings;
  const profile = cargoArgs.some((word) => CHOOSES_PROFILE.test(word)) ? [] : ['--profile=test'];
  // Build scripts and macros are instrumented too.
  const env = { ...variables, ...emptyProfiles(cargo.workspace).env };
  const args = ['--keep-going', ...profile, ...cargoArgs, ...flags];
  const { stdout, stderr } = await cargo.build(args, { seconds: timeouts.install, env });
  const messages = stdout
    .split('\n')
    .flatMap((line) => (line.startsWith('{"reason"') ? (JSON.parse(line) as Message) : []));
  if (messages.at(-1)?.reason !== 'build-finished') throw runnerCrashed(cargo.project, stderr);

  const errorTexts = messages.flatMap(({ message }) =>
    message?.level.startsWith('error') ? (message.rendered ?? '') : [],
  );
  // An error quotes the source, which may hold any words.
  const said = [stderr, ...errorTexts].join('\n');
  if (showsCrash(said.replaceAll(/^ *\d+ +\|.*/gm, ''))) throw compilerCrashed(cargo.project, cleanMessage(said, root));

  const byTarget = groupBy(
    messages,
    ({ target }) => target && `${kindOf(target)} ${path.relative(root, target.src_path)}`,
  );
  const about = (target: Target): Message[] => byTarget.get(`${target.kind} ${path.normalize(target.root)}`) ?? [];
  const errorsOf = (target: Target): Diagnostic[] =>
    about(target).flatMap(({ message }) => (message?.level === 'error' ? message : []));
  return { messages, stderr, about, errorsOf };
}
