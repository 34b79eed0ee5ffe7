import { defineRunner } from '../define.ts';
import type { Session } from '../session-types.ts';
import type { Runner, Workspace } from '../types.ts';
import { fingerprint } from './dependencies/fingerprint.ts';
import { configureProject } from './detect/configure.ts';
import { detectProjects } from './detect/projects.ts';
import { isHarness, manifestOf } from './harness.ts';
import { reaches } from './reaches.ts';
import type { JavaScriptProject, JavaScriptRunnerSpec } from './types.ts';

/** A whole runner, from the little that sets one JavaScript runner apart. */
export function javascriptRunner(spec: JavaScriptRunnerSpec): Runner {
  const provide = async (project: JavaScriptProject, workspace: Workspace): Promise<void> => {
    const { shared = [], before } = project.settings;
    const scripts = [shared, { dir: project.dir, before }].flat();
    const pretest = scripts.flatMap(({ dir, before: lines }) => lines.map((line) => ({ dir, event: 'pretest', line })));
    const wants = { pretest, runnerPackage: spec.packageName, traced: spec.isTraced ? project : undefined };
    await (await import('./dependencies/provide.ts')).provide(project, wants, workspace);
  };
  const open = async (
    start: () => Promise<Session>,
    project: JavaScriptProject,
    workspace: Workspace,
  ): Promise<Session> => {
    const { openSession } = await import('./session.ts');
    return openSession(project, workspace, start, async () => {
      await provide(project, workspace);
      return spec.start(project, workspace);
    });
  };

  return defineRunner<JavaScriptProject>({
    name: spec.name,
    detect: (tree) => detectProjects(spec, tree),
    configure: (settings, tree) => configureProject(spec, settings, tree),
    isHarness: (path) => isHarness(spec, path),
    manifest: manifestOf(spec.manifestKeys),
    reaches: (change, trace, project) => reaches(spec, change, trace, project),
    measuresOnDisk: true,
    fingerprint,
    command: (project, units, only) => spec.command(project, units, only),
    async harmless(changes, trace, project, earlier, later) {
      const { harmlessChanges } = await import('./dependencies/harmless.ts');
      return harmlessChanges(changes, trace, project, [earlier, later]);
    },
    provide,
    async prepareForCommands(project, workspace) {
      if ((await import('./dependencies/provided.ts')).requireOwnInstall(workspace)) await provide(project, workspace);
    },
    start: (project, workspace) => open(() => spec.start(project, workspace), project, workspace),
    boot(project, workspace) {
      const booted = spec.boot?.(project, workspace);
      return booted && { ...booted, start: () => open(() => booted.start(), project, workspace) };
    },
  });
}
