import type { Tree } from '../../../git/tree.ts';
import { unique } from '../../../system/collections.ts';
import { isWithin } from '../folders.ts';
import { dependenciesOf, hasPackage, type Package, packageDirs, readPackage, workspaceRoot } from '../packages.ts';
import type { JavaScriptProject, JavaScriptRunnerSpec } from '../types.ts';
import { covers } from './covers.ts';
import { buildLines, plainProject, projectsIn, testSteps } from './from-script.ts';
import { filesIn, ownTestFiles, standingOf, testsImport } from './layout.ts';
import { RUNNER_PACKAGES } from './programs.ts';
import { runsTests } from './steps.ts';

/** Every project of one runner in a tree. */
export async function detectProjects(spec: JavaScriptRunnerSpec, tree: Tree): Promise<JavaScriptProject[]> {
  const projects: JavaScriptProject[] = [];
  for (const dir of unique(['.', ...packageDirs(tree)])) {
    // The manifests around a fixture may be broken on purpose, so they are not read.
    if (standingOf(dir, true) === 'sample') continue;
    const root = await workspaceRoot(tree, dir);
    const standing = standingOf(dir, root !== dir);
    if (standing === 'sample') continue;

    for (const project of await projectsOfPackage(spec, tree, dir, standing === 'main')) {
      const outer = projects.filter((other) => isWithin(other.dir, project.dir));
      if (outer.some((other) => other.dir === project.dir)) continue;
      const covered = await Promise.all(outer.map((other) => root !== dir && covers(spec, tree, other, dir)));
      if (!covered.includes(true)) projects.push(project);
    }
  }
  return projects;
}

/** The projects that a package's test script starts. Where it starts none, `guess` allows other signs. */
export async function projectsOfPackage(
  spec: JavaScriptRunnerSpec,
  tree: Tree,
  dir: string,
  guess: boolean,
): Promise<JavaScriptProject[]> {
  const found = await readPackage(tree, dir);
  const steps = testSteps(spec, found.manifest);
  const projects = projectsIn(spec, steps, dir);
  if (guess && projects.length === 0 && !steps.some(runsTests) && (await showsSigns(spec, tree, found))) {
    projects.push(plainProject(spec, found.manifest, dir));
  }
  if (projects.length === 0) return [];

  // A root script such as `npm run build && npm test --workspaces` builds for each package.
  const root = await workspaceRoot(tree, dir);
  const rootSteps = root === dir ? [] : testSteps(spec, (await readPackage(tree, root)).manifest);
  const shared = rootSteps.slice(
    0,
    Math.max(
      0,
      rootSteps.findIndex(({ kind }) => kind === 'delegate'),
    ),
  );
  return projects.map((project) => ({
    ...project,
    settings: { ...project.settings, before: [...buildLines(shared, root, project.dir), ...project.settings.before] },
  }));
}

/** Whether a package with no usable test script has this runner's config, depends on it, or has tests that import it. */
async function showsSigns(spec: JavaScriptRunnerSpec, tree: Tree, { dir, manifest }: Package): Promise<boolean> {
  const { name, packageName, testModule } = spec;
  const hasTests = ownTestFiles(tree, dir).length > 0;
  // A config named for another tool, such as vite.config.js, is no sign.
  const configured =
    filesIn(tree, dir, spec.configFile).some((path) => path.slice(path.lastIndexOf('/') + 1).includes(name)) ||
    spec.manifestKeys.some((key) => key === name && key in manifest);
  const inner = packageDirs(tree).filter((other) => other !== dir && isWithin(dir, other));
  if (!hasTests && inner.some((other) => standingOf(other, false) === 'main')) {
    // The tests are in the packages below, and those with scripts of their own are projects of their own.
    const scripted = inner
      .filter((other) => standingOf(other, false) === 'main')
      .map(async (other) => testSteps(spec, (await readPackage(tree, other)).manifest).some(runsTests));
    if ((await Promise.all(scripted)).includes(true)) return false;
  }
  if (configured && hasPackage(tree, dir)) return true;

  const declared = dependenciesOf(manifest);
  const isDeclared = packageName !== undefined && declared.has(packageName);
  const rivals = RUNNER_PACKAGES.filter((other) => other !== packageName && declared.has(other));
  if (isDeclared && rivals.length === 0) return true;
  if (await testsImport(tree, dir, (module) => module === testModule)) {
    return packageName === undefined || hasPackage(tree, dir);
  }
  if (!isDeclared || RUNNER_PACKAGES.find((other) => declared.has(other) && other !== 'vitest') !== packageName)
    return false;
  // Tests that import no runner use globals, which Vitest lacks unless it is configured.
  const rivalConfig = tree.list(dir).some((own) => rivals.some((rival) => own.includes(rival)));
  return !rivalConfig && !(await testsImport(tree, dir, (module) => rivals.includes(module)));
}
