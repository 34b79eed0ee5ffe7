import fs from 'node:fs';
import path from 'node:path';
import { readInside } from '../../sandbox/files.ts';
import { outlineOf } from '../../syntax/index.ts';
import type { TestCase } from '../../syntax/types.ts';
import { unique } from '../../system/collections.ts';
import { compilerCrashed, runnerCrashed, RunTimeout } from '../failures.ts';
import { requireNotKilled, type TimeLimit } from '../launch.ts';
import type { Failure, UnitResult } from '../result-types.ts';
import type { RunRequest } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { readTranscript, type Reported, type Transcript } from './events.ts';
import { buildFailure, CRASH, PANIC, type Places, testFailure } from './failure.ts';
import { launchAtFixedPlace, withRealPaths } from './fixed-place.ts';
import type { Package } from './packages.ts';
import { fileResult, hasFailed } from './results.ts';
import type { Toolchain } from './toolchain.ts';
import { coverageOf, traceOf } from './trace.ts';
import type { GoProject } from './types.ts';

/** A panic ends the process, so the tests that it kept from running get a new one, this many times at most. */
const RESTARTS = 8;

export interface PackageRun {
  readonly project: GoProject;
  readonly workspace: Workspace;
  readonly toolchain: Toolchain;
  readonly request: RunRequest;
  /** For the whole request. */
  readonly limit: TimeLimit;
}

interface Attempt extends Transcript {
  readonly passed: boolean;
  readonly built: boolean;
  /** Undefined where the process ended before it wrote these. */
  readonly log: string | undefined;
  readonly profile: string | undefined;
}

/** Runs the tests of `tested`, which are built from `packages`. */
export async function runPackage(
  tested: Package,
  packages: readonly Package[],
  context: PackageRun,
): Promise<UnitResult> {
  const { project, workspace, request } = context;
  const started = performance.now();
  const places = {
    root: workspace.root,
    module: path.join(workspace.root, project.dir),
    package: path.join(workspace.root, tested.dir),
  };
  const cases = new Map<string, readonly TestCase[]>();
  for (const file of tested.testFiles) cases.set(file, (await outlineOf(workspace.tree, file))?.tests ?? []);
  const covered = packages.filter(({ files }) => files.some((file) => request.cover.has(file)));

  const first = await attempt(tested, covered, [], context);
  const tests = [...first.tests];
  let last = first;
  for (let restarts = 0; restarts < RESTARTS && !request.bail && wasCutShort(last); restarts++) {
    const done = tests.filter((test) => test.action !== undefined || hasFailed(test));
    const titles = unique([...cases.values()].flat().map(({ name }) => name[0]));
    const left = titles.filter((title) => !done.some(({ id }) => id === title));
    if (left.length === 0) break;
    last = await attempt(tested, [], [`-run=^(${left.join('|')})$`], context);
    tests.splice(0, tests.length, ...done, ...last.tests);
  }

  const failure = packageFailure(last, places);
  const homes = new Map([...cases].flatMap(([file, all]) => all.map(({ name }) => [name[0], file] as const)).reverse());
  const homeOf = ({ id }: Reported): string | undefined => homes.get(id) ?? tested.testFiles[0];
  const files = [...cases].map(([file, all]) =>
    fileResult(
      file,
      all,
      tests.filter((test) => homeOf(test) === file),
      failure,
      places,
    ),
  );
  // A failure that hides no test and belongs to none must still be seen.
  const [head, ...rest] = files;
  const isLost =
    failure && !files.some((file) => file.failure || (first.built && file.tests.some((test) => test.failure)));
  const trace = await traceOf(packages, first.log ?? '', workspace);
  const isWhole = first.built && first.log !== undefined && !wasCutShort(first);
  const isMeasured = !first.built || (isWhole && (covered.length === 0 || first.profile !== undefined));
  return {
    unit: tested.dir,
    files: isLost && head ? [{ ...head, failure }, ...rest] : files,
    trace: isWhole ? trace : { ...trace, beyond: trace.beyond === 'subprocess' ? trace.beyond : 'tree' },
    coverage: isMeasured
      ? await coverageOf(first.profile ?? '', first.built ? covered : [], request.cover, workspace)
      : undefined,
    compiled: first.built ? covered.flatMap((one) => one.files).filter((file) => request.cover.has(file)) : [],
    milliseconds: performance.now() - started,
  };
}

async function attempt(
  tested: Package,
  covered: readonly Package[],
  flags: readonly string[],
  context: PackageRun,
): Promise<Attempt> {
  const { project, workspace, toolchain, request, limit } = context;
  const { buildFlags, testFlags } = project.settings;
  const folder = fs.mkdtempSync(path.join(workspace.temp, 'go-'));
  const [log, profile] = [path.join(folder, 'log'), path.join(folder, 'profile')];
  const options = [
    '-json',
    '-count=1',
    ...buildFlags,
    ...testFlags,
    ...coverFlags(tested, covered, profile),
    ...flags,
    ...(request.bail ? ['-failfast'] : []),
  ];
  const command = [toolchain.go, 'test', ...options, tested.importPath, '-args', `-test.testlogfile=${log}`];
  const exit = await launchAtFixedPlace(command, { project, workspace, limit, env: toolchain.env }).catch(inPlainWords);
  requireNotKilled(exit, context);
  const text = exit.stderr + exit.stdout;
  const built = !/\[(?:build|setup) failed\]/.test(text);
  const transcript = readTranscript(text);
  const opened = readInside(log);
  const found = {
    ...transcript,
    passed: exit.code === 0,
    built: built || transcript.tests.length > 0,
    log: opened === undefined ? undefined : withRealPaths(opened, workspace),
    profile: readInside(profile),
  };
  fs.rmSync(folder, { recursive: true, force: true });
  if (!found.built && CRASH.test(transcript.output)) throw compilerCrashed(project, transcript.output);
  const wasKilled = /"Output":"signal: killed|no space left on device/.test(text);
  if (wasKilled || (built && !text.includes('"Package":')))
    throw runnerCrashed(project, transcript.output || exit.output);
  return found;
}

function coverFlags(tested: Package, covered: readonly Package[], profile: string): string[] {
  if (covered.length === 0) return [];
  // Go covers the tested package by default. To name it would have it compiled a second time, without its tests.
  const named = covered.some((one) => one !== tested) ? covered.map(({ importPath }) => importPath) : [];
  return [`-coverprofile=${profile}`, ...(named.length > 0 ? [`-coverpkg=${named.join(',')}`] : [])];
}

/** What Go printed before a timeout is JSON events. */
function inPlainWords(error: unknown): never {
  if (error instanceof RunTimeout) error.output = readTranscript(error.output ?? '').output;
  throw error;
}

function wasCutShort({ tests }: Attempt): boolean {
  return tests.some((test) => hasFailed(test) && (test.action === undefined || PANIC.test(allOutput(test))));
}

function allOutput({ output, children }: Reported): string {
  return output + children.map(allOutput).join('');
}

/** What kept tests from running, or failed the package when no test did. */
function packageFailure(last: Attempt, places: Places): Failure | undefined {
  if (!last.built) return buildFailure(last.output, places);
  const failed = last.tests.filter(hasFailed);
  if (last.passed || (failed.length > 0 && !wasCutShort(last))) return undefined;
  const { message, file, line, kind } = testFailure(failed.map(allOutput).join('') + last.output, places);
  return { kind: kind === 'timeout' ? kind : 'exception', message, ...(failed.length === 0 && file && { file, line }) };
}
