import type { Runner } from '../types.ts';
import { fingerprint } from './dependencies/fingerprint.ts';
import { configureProject } from './detect/configure.ts';
import { detectProjects } from './detect/projects.ts';
import { isHarness, manifestOf } from './harness.ts';
import { reaches } from './reaches.ts';
import type { JavaScriptProject, JavaScriptRunnerSpec } from './types.ts';

/** A whole runner, from the little that sets one JavaScript runner apart. */
export function javascriptRunner(spec: JavaScriptRunnerSpec): Runner {
  return {
    name: spec.name,
    detect: (tree) => detectProjects(spec, tree),
    configure: (settings, tree) => configureProject(spec, settings, tree),
    isHarness: (path) => isHarness(spec, path),
    manifest: manifestOf(spec.manifestKeys),
    reaches: (change, trace, project) => reaches(spec, change, trace, project as JavaScriptProject),
    fingerprint,
    command: (project, units, only) => spec.command(project as JavaScriptProject, units, only),
    async provide(project, workspace) {
      const { provide } = await import('./dependencies/provide.ts');
      const { shared = [], before } = (project as JavaScriptProject).settings;
      const scripts = [shared, { dir: project.dir, before }].flat();
      const pretest = scripts.flatMap(({ dir, before: lines }) =>
        lines.map((line) => ({ dir, event: 'pretest', line })),
      );
      await provide(project, pretest, spec.packageName, workspace);
    },
    start: (project, workspace) => spec.start(project as JavaScriptProject, workspace),
    boot: (project, workspace) => spec.boot?.(project as JavaScriptProject, workspace),
  };
}
