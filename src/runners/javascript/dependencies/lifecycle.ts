import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Tree } from '../../../git/tree.ts';
import { isWithin } from '../../../system/folders.ts';
import { objectIn } from '../../../system/json.ts';
import { buildLines } from '../detect/from-script.ts';
import { scriptSteps, type ScriptStep } from '../detect/steps.ts';
import type { Package } from '../packages.ts';
import type { Needs } from './needs.ts';
import { testsLackOutput, testsUseOutput } from './own-output.ts';

/** A line for the shell, with the folder and the script that it belongs to. */
export interface Build {
  readonly dir: string;
  readonly event: string;
  readonly line: string;
  /** The project's own test command does not run it. See `BuildStep.mayFail`. */
  readonly mayFail?: boolean;
}

/** Steps that set up a developer's machine or git hooks. No test needs them. */
const SETS_UP_MACHINE =
  /\b(husky|lefthook|simple-git-hooks|git-?hooks|ghooks|is-ci|only-allow|opencollective|manypkg|sherif|pinst|git config|pre-commit install|playwright install|pod[ -]install)\b/;
/** Steps that rewrite installed packages. Through the links, they would write into the user's own. */
const REWRITES_PACKAGES =
  /patch-package|node_modules(?!\/\.bin)|\b(rebuild|install-app-deps|ts-patch|ngcc|(npm|pnpm|yarn) (.* )?(i|install|ci))\b/;
/** Tools whose output the source imports, or its tsconfig extends. */
const GENERATES = /\b(prepare|sync|generate|codegen|typegen)\b/;

/**
 * What an install and the task runner would run for the project in `dir`, dependencies first. Their output comes from
 * the source, so they run on each tree, and only where tests may need them. `hasOwnBuild`: the test script or the
 * policy says how to build it.
 */
export async function lifecycleBuilds(tree: Tree, needs: Needs, dir: string, hasOwnBuild: boolean): Promise<Build[]> {
  const own = needs.packages.filter((found) => isWithin(dir, found.dir) || isWithin(found.dir, dir));
  const ordered = new Set<Package>();
  const imported = new Set<Package>();
  const visit = (found: Package): void => {
    for (const { from, to, hoisted } of needs.links) {
      if (from !== found.dir || hoisted || imported.has(to)) continue;
      imported.add(to);
      visit(to);
    }
    ordered.add(found);
  };
  own.forEach(visit);

  const tasks = await tasksBeforeTest(tree, needs.root);
  const builds: Build[] = [];
  for (const found of ordered) {
    const stepsOf = (event: string): ScriptStep[] =>
      scriptSteps(found.manifest, event).filter(({ kind }) => kind === 'build');
    const prepare = stepsOf('prepare').filter(({ line }) => !SETS_UP_MACHINE.test(line));
    const needsOutput = prepare.length > 0 && (imported.has(found) || (await testsUseOutput(tree, found)));
    const isBuilt = imported.has(found)
      ? tasks.includes('^build')
      : found.dir === dir && dir !== needs.root && tasks.includes('build');
    const mayBeUnbuilt = found.dir === dir && !hasOwnBuild && !needsOutput && !isBuilt && stepsOf('build').length > 0;
    const isUnbuilt = mayBeUnbuilt && (await testsLackOutput(tree, found));
    const scripts = {
      postinstall: stepsOf('postinstall').filter(({ line }) => !SETS_UP_MACHINE.test(line)),
      prepare: prepare.filter(({ line }) => needsOutput || GENERATES.test(line)),
      build: isBuilt || isUnbuilt ? stepsOf('build') : [],
    };
    for (const [event, steps] of Object.entries(scripts)) {
      for (const step of steps) {
        if (event !== 'build' && (await rewritesPackages(tree, found.dir, step))) continue;
        const mayFail = event === 'prepare' || (event === 'build' && isUnbuilt);
        builds.push(
          ...buildLines([step], found.dir, found.dir).map((line) => ({ dir: found.dir, event, line, mayFail })),
        );
      }
    }
  }
  return builds;
}

/** What the `test` task depends on, in Turborepo or Nx. */
async function tasksBeforeTest(tree: Tree, root: string): Promise<unknown[]> {
  const text = (await tree.text(posix.join(root, 'turbo.json'))) ?? (await tree.text(posix.join(root, 'nx.json')));
  if (text === undefined) return [];
  const { tasks, pipeline, targetDefaults } = objectIn(parse(text));
  const wanted = [objectIn(objectIn(tasks ?? pipeline ?? targetDefaults).test).dependsOn].flat();
  return wanted.includes('build') ? [...wanted, '^build'] : wanted;
}

async function rewritesPackages(tree: Tree, dir: string, { line, argv, cwd }: ScriptStep): Promise<boolean> {
  if (REWRITES_PACKAGES.test(line)) return true;
  const scripts = await Promise.all(argv.map((word) => tree.text(posix.join(dir, cwd, word))));
  return scripts.some((text) => text !== undefined && /node_modules(?!\/\.bin)/.test(text));
}
