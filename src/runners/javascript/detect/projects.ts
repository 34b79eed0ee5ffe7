import type { Tree } from '../../../git/tree.ts';
import { unique } from '../../../system/collections.ts';
import { isWithin } from '../../../system/folders.ts';
import { packageDirs, readPackage, workspaceRoot } from '../packages.ts';
import type { JavaScriptProject, JavaScriptRunnerSpec } from '../types.ts';
import { covers } from './covers.ts';
import { buildLines, plainProject, projectsIn, testSteps } from './from-script.ts';
import { standingOf } from '../../layout.ts';
import { nxProjects } from './nx.ts';
import { underNodeTest } from './plain-scripts.ts';
import { showsSigns } from './signs.ts';
import { runsTests } from './steps.ts';

/** Every project of one runner in a tree. */
export async function detectProjects(spec: JavaScriptRunnerSpec, tree: Tree): Promise<JavaScriptProject[]> {
  const projects: JavaScriptProject[] = [];
  const ofNx = await nxProjects(spec, tree);
  for (const dir of unique(['.', ...packageDirs(tree)])) {
    // The manifests above a fixture may be broken on purpose, so its path is judged before they are read.
    if (standingOf(dir, true) === 'sample') continue;
    const root = await workspaceRoot(tree, dir);
    const standing = standingOf(dir, root !== dir);
    if (standing === 'sample') continue;

    const earlier = [...projects];
    // Under Nx, a config at the root only gathers those of the projects.
    const mayGuess = standing === 'main' && !ofNx.has(dir) && (dir !== '.' || ofNx.size === 0);
    for (const project of await projectsOfPackage(spec, tree, dir, mayGuess)) {
      const outer = earlier.filter((other) => isWithin(other.dir, project.dir));
      if (outer.some((other) => other.dir === project.dir)) continue;
      const covered = await Promise.all(outer.map((other) => root !== dir && covers(spec, tree, other, dir)));
      if (!covered.includes(true)) projects.push(project);
    }
  }
  const isLeft = (folder: string): boolean => !projects.some(({ dir }) => isWithin(dir, folder));
  return [...projects, ...[...ofNx].flatMap(([folder, own]) => (isLeft(folder) ? own : []))];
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
  if (guess && projects.length === 0 && !steps.some(runsTests)) {
    if (await showsSigns(spec, tree, found)) projects.push(plainProject(spec, found.manifest, dir));
    else projects.push(...projectsIn(spec, underNodeTest(steps, found), dir));
  }
  if (projects.length === 0) return [];

  // A root script such as `npm run build && npm test --workspaces` builds for each package.
  const root = await workspaceRoot(tree, dir);
  const rootSteps = root === dir ? [] : testSteps(spec, (await readPackage(tree, root)).manifest);
  const delegate = rootSteps.findIndex(({ kind }) => kind === 'delegate');
  const before = buildLines(rootSteps.slice(0, Math.max(0, delegate)), root, root);
  if (before.length === 0) return projects;
  return projects.map((project) => ({ ...project, settings: { ...project.settings, shared: { dir: root, before } } }));
}
