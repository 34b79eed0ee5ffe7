import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { writeInside } from '../../sandbox/files.ts';
import { entryFile } from '../../system/package.ts';
import { inTree, nothingLoaded } from '../cold/failure.ts';
import { expandedArguments } from '../javascript/arguments.ts';
import { coldSession, type Launch } from '../cold/session.ts';
import { runnerCrashed } from '../failures.ts';
import { ownTestFiles } from '../javascript/detect/layout.ts';
import { projectEnv } from '../javascript/environment.ts';
import { findProgram, nodeProgram } from '../javascript/node.ts';
import { joinTraces } from '../javascript/traces.ts';
import type { JavaScriptProject } from '../javascript/types.ts';
import { cleanMessage } from '../messages.ts';
import { sourceOf } from '../node-test/built.ts';
import { dependenciesOf } from '../node-test/dependencies.ts';
import type { Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { type Report, type Task, TASK_VARIABLE } from './protocol.ts';
import { failureOf, fileResult } from './results.ts';

const INSTALL = 'Add mocha to devDependencies, and install it.';
const NO_FILES = /^(Error: )?No test files found|cannot resolve path \(or pattern\)/m;
const NOT_INSTALLED = /^Cannot find (package |module '[^./])|[\\/]mocha[\\/]lib[\\/].*\.js$/;
/** These outrank the script and the config, so that every test reports and the process ends. */
const OVERRIDES = '--no-bail --no-parallel --no-forbid-only --no-forbid-pending --no-color --full-trace --exit';

/** Mocha's files share root hooks, globals and `.only`, so they run in one process here too. */
export function startSession(project: JavaScriptProject, workspace: Workspace): Session {
  const { root } = workspace;
  const guessed = (): string[] => ownTestFiles(workspace.tree, project.dir);
  return coldSession(project, workspace, {
    install: INSTALL,

    async list(launch) {
      const { collected, required, setupError, trace } = await runMocha(project, workspace, launch, workspace.temp);
      if (!collected) return { files: setupError ? guessed() : [] };
      return {
        files: collected.map((file) => sourceOf(path.relative(root, file), workspace.tree)),
        harness: required.flatMap((name) =>
          ['', '.js', '.cjs', '.ts'].flatMap((ending) => inTree(name + ending, project, workspace) ?? []),
        ),
        trace,
      };
    },

    async attempt({ launch, folder, aside, request: { cover: wanted } }) {
      const cover = path.join(folder, 'cover.json');
      writeInside(cover, JSON.stringify([...wanted].map((file) => path.join(root, file))));
      const report = await runMocha(project, workspace, launch, folder, cover);
      if (report.setupError && !report.collected) {
        const failure = await failureOf(report.setupError, report.trace.loads, project, workspace);
        const remaining = guessed().filter((file) => !aside.includes(file));
        return nothingLoaded(remaining, failure, project);
      }
      if (!report.collected) return { files: [] };

      const files = await Promise.all(report.files.map((file) => fileResult(file, report.trace, project, workspace)));
      const { trace, coverage } = dependenciesOf(report, files, root);
      const isBuilt = report.collected.some((file) => !workspace.tree.has(path.relative(root, file)));
      return {
        files,
        stopped: report.stopped,
        loaded: report.files.map(({ file }) => path.relative(root, file)),
        // Any new file may match one of Mocha's globs.
        trace: joinTraces([trace, { lists: ['.'], beyond: isBuilt ? 'subprocess' : 'nothing' }]),
        ...(wanted.size > 0 && { coverage }),
      };
    },
  });
}

/** Without `cover`, it stops once Mocha has collected the files. */
async function runMocha(
  project: JavaScriptProject,
  workspace: Workspace,
  launch: Launch,
  folder: string,
  cover?: string,
): Promise<Report> {
  const { root } = workspace;
  const { folder: mocha, major, script } = findProgram('mocha', project, root);
  const task: Task = { root, mocha, report: path.join(folder, 'mocha.json'), cover };
  writeInside(task.report, '');
  const env = { ...projectEnv(project, workspace), [TASK_VARIABLE]: JSON.stringify(task) };
  const given = await expandedArguments(project, workspace);
  // Mocha before 6 refuses an option that it does not know, and would load the project's compilers before the preload.
  const preload = ['--require', entryFile('mocha-preload.cjs')];
  // Mocha 6 takes `watch` for an option of Node's, so it can neither watch nor be told not to.
  const overrides = [...OVERRIDES.split(' '), ...(major > 6 ? ['--no-watch'] : [])];
  const args =
    major < 6
      ? [...preload, path.join(mocha, 'bin', '_mocha'), ...given, ...(major >= 4 ? ['--exit'] : [])]
      : [script, `--require=${entryFile('mocha-start.cjs')}`, ...given, ...overrides];
  const { output } = await launch([nodeProgram(env), ...project.settings.nodeArgs, ...args], env);

  const text = fs.readFileSync(task.report, 'utf8');
  const report = text === '' ? undefined : (JSON.parse(text) as Report);
  // A missing package, or a file that Mocha itself looked for, is the fault of the install or the config.
  const failedInTree = report?.setupError && !NOT_INSTALLED.test(report.setupError.message);
  if (report && (report.collected || failedInTree || NO_FILES.test(stripVTControlCharacters(output)))) return report;
  throw runnerCrashed(project, cleanMessage(output, root));
}
