import { posix } from 'node:path';
import { remember } from '../../../system/collections.ts';
import { isWithin, joinFolder } from '../../../system/folders.ts';
import type { Json } from '../../../system/json.ts';
import { shellLine } from '../../../system/text.ts';
import type { JavaScriptProject, JavaScriptRunnerSpec } from '../types.ts';
import { runsTests, scriptSteps, type ScriptStep, TEST_SCRIPTS } from './steps.ts';

const stepsByManifest = new WeakMap<Json, ScriptStep[][]>();

/** The steps of a package's first script that runs tests; else those of `test`. */
export function testSteps(spec: JavaScriptRunnerSpec, manifest: Json): ScriptStep[] {
  const scripts = remember(stepsByManifest, manifest, () => TEST_SCRIPTS.map((name) => scriptSteps(manifest, name)));
  return scripts.find((steps) => steps.some((step) => runsTests(step) || starts(spec, step))) ?? scripts[0] ?? [];
}

/** The projects of this runner that these steps start. A call after a further build tests the package, not the source. */
export function projectsIn(spec: JavaScriptRunnerSpec, steps: readonly ScriptStep[], dir: string): JavaScriptProject[] {
  const calls = steps.filter((step) => step.kind === 'runner' || starts(spec, step));
  return calls.flatMap((call) => {
    const launcher = spec.launchers?.find((command) => command === call.argv.slice(0, 2).join(' '));
    const args = launcher ? call.argv.slice(2) : spec.argumentsIn(call.argv);
    const folder = joinFolder(dir, call.cwd);
    const first = steps.findIndex((step) => calls.includes(step) && step.cwd === call.cwd);
    const rebuilt = steps
      .slice(first, steps.indexOf(call))
      .some((step) => step.kind === 'build' && !calls.includes(step));
    if (!args || rebuilt || !isWithin('.', folder)) return [];
    const earlier = steps.slice(0, steps.indexOf(call)).filter((step) => !calls.includes(step));
    const { nodeArgs, env, envFiles } = call;
    const before = buildLines(earlier, dir, folder);
    const settings = {
      args,
      ...(launcher && { launcher }),
      nodeArgs,
      env,
      ...(envFiles.length > 0 && { envFiles }),
      before,
    };
    return [{ runner: spec.name, dir: folder, settings }];
  });
}

/** The runner with no arguments, after `pretest`. */
export function plainProject(spec: JavaScriptRunnerSpec, manifest: Json, dir: string): JavaScriptProject {
  const before = buildLines(scriptSteps(manifest, 'pretest'), dir, dir);
  return { runner: spec.name, dir, settings: { args: [], nodeArgs: [], env: {}, before } };
}

/** The build steps of the package in `dir`, as lines that run in the folder `from`. */
export function buildLines(steps: readonly ScriptStep[], dir: string, from: string): string[] {
  return steps
    .filter(({ kind }) => kind === 'build')
    .map(({ cwd, line }) => {
      const way = posix.relative(`/${from}`, posix.join('/', dir, cwd));
      return way === '' ? line : `cd ${shellLine([way])} || exit; ${line}`;
    });
}

/** A runner may know ways to start it that `isRunner` does not. A script that runs before the tests is not one. */
function starts(spec: JavaScriptRunnerSpec, step: ScriptStep): boolean {
  return step.kind === 'build' && !step.scripts.includes('pretest') && spec.argumentsIn(step.argv) !== undefined;
}
