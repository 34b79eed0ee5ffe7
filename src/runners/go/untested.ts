import path from 'node:path';
import { compilerCrashed } from '../failures.ts';
import { timeLimit } from '../launch.ts';
import type { FileResult } from '../result-types.ts';
import type { Workspace } from '../types.ts';
import { buildFailure, CRASH } from './failure.ts';
import { launchAtFixedPlace } from './fixed-place.ts';
import type { Package } from './packages.ts';
import type { Toolchain } from './toolchain.ts';
import type { GoProject } from './types.ts';

/** `go test` compiles and vets packages that have no tests too. Each that fails is reported under its first file. */
export async function buildUntested(
  project: GoProject,
  untested: readonly Package[],
  { go, env }: Toolchain,
  workspace: Workspace,
): Promise<FileResult[]> {
  const { buildFlags, testFlags } = project.settings;
  const command = [go, 'test', ...buildFlags, ...testFlags, ...untested.map(({ importPath }) => importPath)];
  const { code, output } = await launchAtFixedPlace(command, {
    project,
    workspace,
    env,
    limit: timeLimit(workspace.timeouts.run),
  });
  if (code === 0) return [];
  if (CRASH.test(output)) throw compilerCrashed(project, output);

  const module = path.join(workspace.root, project.dir);
  const places = { root: workspace.root, module, package: module };
  const reports = output.replaceAll(/^(FAIL|\?)(\s.*)?$/gm, '').split(/^(?=# )/m);
  const failures = reports.map((report) => buildFailure(report, places));
  return untested.flatMap(({ files }) => {
    const failure = failures.find(({ file }) => files.includes(file ?? ''));
    return failure ? [{ file: files[0] as string, tests: [], failure }] : [];
  });
}
