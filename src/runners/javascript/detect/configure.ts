import type { ProjectSettings } from '../../../config/schema.ts';
import type { Tree } from '../../../git/tree.ts';
import { TddError } from '../../../system/errors.ts';
import { joinFolder } from '../../../system/folders.ts';
import { shellLine } from '../../../system/text.ts';
import { readPackage } from '../packages.ts';
import type { JavaScriptProject, JavaScriptRunnerSpec } from '../types.ts';
import { plainProject, projectsIn } from './from-script.ts';
import { projectsOfPackage } from './projects.ts';
import { commandSteps } from './steps.ts';

/** The project that the policy describes, if it names this runner, or its command or folder implies it. */
export async function configureProject(
  spec: JavaScriptRunnerSpec,
  { testRunner, testCommand, report, ...settings }: ProjectSettings,
  tree: Tree,
): Promise<JavaScriptProject | undefined> {
  if (testRunner === undefined ? report !== undefined : testRunner !== spec.name) return undefined;
  const dir = joinFolder(settings.dir);
  const { manifest } = await readPackage(tree, dir);
  const line = typeof testCommand === 'object' ? shellLine(testCommand) : testCommand;
  const steps = line === undefined ? [] : commandSteps(manifest, line);
  const [project] = line === undefined ? await projectsOfPackage(spec, tree, dir, true) : projectsIn(spec, steps, dir);
  if (project || testRunner === undefined) return project;

  // `npm test` may start no runner yet, on a tree from before the tests were set up.
  if (line === undefined || /^(npm|pnpm|yarn|bun) /.test(line) || steps.some(({ kind }) => kind === 'delegate')) {
    return plainProject(spec, manifest, dir);
  }
  throw new TddError(
    `The testCommand \`${line}\` does not start ${spec.name}, which testRunner names.`,
    `In .tdd.config.json, give the command that starts ${spec.name} itself, or remove testRunner and set \`report\`.`,
  );
}
