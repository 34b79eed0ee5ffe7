import type { UnitResult } from '../result-types.ts';
import type { RunRequest } from '../session-types.ts';
import type { Built } from './build.ts';
import type { Cargo } from './cargo.ts';
import { emptyProfiles, readCoverage } from './coverage/measure.ts';
import { hasExamples, runDocTests } from './doc-tests.ts';
import type { Printed } from './libtest.ts';
import { filesIn, modulesOf } from './modules.ts';
import { nextestOf, runNextest } from './nextest.ts';
import { fileResults } from './results.ts';
import { runProgram } from './tests.ts';
import { traceOf } from './trace.ts';
import type { CargoUnit, Package } from './types.ts';

export interface UnitRun {
  readonly cargo: Cargo;
  readonly packages: readonly Package[];
  readonly request: RunRequest;
  /** The folder of the standard library. */
  readonly libraries: string;
  /** The workspace's code is instrumented. */
  readonly measures: boolean;
}

/** Runs the tests of a target that has been built, and its doc tests. */
export async function runUnit(unit: CargoUnit, built: Built, context: UnitRun): Promise<UnitResult> {
  const { cargo, packages, request, libraries, measures } = context;
  const { workspace } = cargo;
  const { tree } = workspace;
  const { target } = unit;
  const { executable, failure, usable } = built;
  const started = performance.now();
  const profiles = emptyProfiles(workspace);
  const options = { seconds: request.timeoutSeconds, env: profiles.env };

  const nextest = executable === undefined ? undefined : nextestOf(cargo);
  const tests = nextest
    ? await runNextest(cargo, unit, { nextest, packages }, options)
    : await runProgram(cargo, unit, built, options, libraries);
  const isDocumented =
    !(request.bail && tests.some(hasFailed)) && usable.includes(target) && (await hasExamples(tree, target));
  const examples = isDocumented ? await runDocTests(cargo, unit, packages, options, measures) : [];
  const files = await fileResults(cargo, await modulesOf(tree, target, 'with tests'), { tests, examples, failure });

  const ending = [...tests, ...examples].some(hasFailed) ? 'failed' : 'passed';
  const trace = await traceOf(tree, unit, packages, failure ? 'unbuilt' : ending);
  const inCover = (all: readonly string[]): string[] => all.filter((file) => request.cover.has(file));
  const binaries = [executable ?? [], built.artifacts.filter((file) => !/\.(rmeta|so|dylib|a)$/.test(file))].flat();
  return {
    unit: target.id,
    files,
    trace,
    // A macro runs in the compiler, which may have had nothing to do.
    coverage:
      measures && !target.isMacro
        ? await readCoverage(workspace, profiles.folder, binaries, inCover(trace.loads))
        : undefined,
    compiled: inCover(await filesIn(tree, usable, 'without tests')),
    milliseconds: performance.now() - started,
  };
}

function hasFailed({ status }: Printed): boolean {
  return status === 'failed';
}
