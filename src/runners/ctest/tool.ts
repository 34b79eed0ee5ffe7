import fs from 'node:fs';
import path from 'node:path';
import { looksLikeTest } from '../../model/paths.ts';
import { readInside } from '../../sandbox/files.ts';
import type { ColdProject } from '../cold/project.ts';
import { coldSession } from '../cold/session.ts';
import { runnerCrashed } from '../failures.ts';
import { cleanMessage } from '../messages.ts';
import { parseJunit } from '../reports/junit.ts';
import type { ReportedCase } from '../reports/types.ts';
import type { Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { build, INSTALL } from './build.ts';
import { fileResults, type Registered } from './results.ts';

export function startSession(project: ColdProject, workspace: Workspace): Session {
  const built = fs.mkdtempSync(path.join(workspace.temp, 'cmake-'));
  const tests = (): string[] =>
    workspace.tree.paths(project.dir).filter((file) => /\.(c|cc|cpp|cxx)$/.test(file) && looksLikeTest(file));
  return coldSession(project, workspace, {
    install: INSTALL,
    list: async () => ({ files: tests() }),

    update(changes) {
      // The cache would keep an earlier tree's defaults for options.
      if (changes.some((change) => /CMakeLists\.txt$|\.cmake$/.test(change.path)))
        fs.rmSync(path.join(built, 'CMakeCache.txt'), { force: true });
    },

    async attempt({ launch, folder }) {
      const programs = await build(built, launch, project, workspace);
      if (!Array.isArray(programs)) return { files: tests().map((file) => ({ file, tests: [], failure: programs })) };

      const ctest = ['ctest', ...project.settings.args, '--test-dir', built];
      const shown = await launch([...ctest, '--show-only=json-v1'], workspace.env);
      if (shown.code !== 0) throw runnerCrashed(project, cleanMessage(shown.output, workspace.root));
      const registered = (JSON.parse(shown.output.slice(shown.output.search(/^\{/m))) as { tests: Registered[] }).tests;

      const [junit, inner] = [path.join(folder, 'junit.xml'), path.join(folder, 'gtest')];
      fs.mkdirSync(inner);
      const { output } = await launch([...ctest, '--output-junit', junit], {
        ...workspace.env,
        GTEST_OUTPUT: `xml:${inner}/`,
      });
      const cases = casesIn(junit);
      if (cases.length !== registered.length) throw runnerCrashed(project, cleanMessage(output, workspace.root));
      const googleTests = fs.readdirSync(inner).flatMap((name) => casesIn(path.join(inner, name)));
      return { files: await fileResults({ programs, registered, cases, googleTests }, project, workspace) };
    },
  });
}

function casesIn(file: string): readonly ReportedCase[] {
  return parseJunit(readInside(file) ?? '')?.cases ?? [];
}
