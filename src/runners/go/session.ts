import os from 'node:os';
import pLimit from 'p-limit';
import { timeLimit } from '../launch.ts';
import type { UnitResult } from '../result-types.ts';
import type { Listing, RunRequest, Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { seedBuildCache } from './build-cache.ts';
import { runPackage } from './package-run.ts';
import { builtFrom, listPackages, type Package } from './packages.ts';
import { toolchainFor } from './toolchain.ts';
import { type GoProject, TEST_FILE } from './types.ts';
import { buildUntested } from './untested.ts';

/** Each names code in the checkout that `./...` may not match. */
const MODULE_LIST = /^(?:go\.mod|modules\.txt)$/;

/** Nothing stays warm but Go's own build cache. */
export async function startSession(project: GoProject, workspace: Workspace): Promise<Session> {
  const listed = async (patterns: readonly string[]): Promise<Package[]> =>
    listPackages(project, patterns, await toolchainFor(project, workspace), workspace);
  let own: Promise<Package[]> | undefined;
  const ownPackages = (): Promise<Package[]> => (own ??= listed(project.settings.patterns));

  /** The module's packages, and those that they import from other folders of the checkout. */
  const allPackages = async (): Promise<Map<string, Package>> => {
    const known = new Map((await ownPackages()).map((one) => [one.importPath, one]));
    const asked = new Set(known.keys());
    const isAlone = project.settings.patterns.join() === './...' && workspace.tree.find(MODULE_LIST).length === 1;
    const mayBeLocal = (name: string): boolean => !isAlone || /\/(?:testdata|_)/.test(name);
    for (;;) {
      const imports = [...known.values()].flatMap((one) => [...one.imports, ...one.testImports]);
      const wanted = imports.filter((name) => mayBeLocal(name) && !asked.has(name) && asked.add(name));
      if (wanted.length === 0) break;
      for (const one of await listed(wanted)) known.set(one.importPath, one);
    }
    return known;
  };

  return {
    async update() {
      own = undefined;
      return true;
    },

    async list(): Promise<Listing> {
      const packages = await ownPackages();
      const units = packages.flatMap(({ dir, testFiles }) =>
        testFiles.length > 0 ? { id: dir, files: testFiles } : [],
      );
      // A build tag in a test file decides whether it is listed.
      const reads = workspace.tree.find(TEST_FILE);
      const serial = project.settings.testFlags.includes('-p=1');
      const hasUntested = packages.some(isUntested);
      return { units, harness: [], serial, hasUntested, trace: { loads: [], reads, lists: [], beyond: 'nothing' } };
    },

    async run(request: RunRequest): Promise<UnitResult[]> {
      const [known, toolchain] = await Promise.all([allPackages(), toolchainFor(project, workspace)]);
      await seedBuildCache(project, toolchain, workspace);
      const context = {
        project,
        workspace,
        toolchain,
        request,
        limit: timeLimit(request.timeoutSeconds),
      };
      const inTurn = pLimit(project.settings.testFlags.includes('-p=1') ? 1 : Math.min(os.availableParallelism(), 4));
      const wanted = [...known.values()].filter(({ dir }) => request.units.includes(dir));
      const settled = await Promise.allSettled(
        wanted.map((tested) => inTurn(() => runPackage(tested, builtFrom(tested, known), context))),
      );
      return settled.map((one) => {
        if (one.status === 'rejected') throw one.reason;
        return one.value;
      });
    },

    async buildUntested() {
      const untested = (await ownPackages()).filter(isUntested);
      const toolchain = await toolchainFor(project, workspace);
      await seedBuildCache(project, toolchain, workspace);
      return untested.length > 0 ? buildUntested(project, untested, toolchain, workspace) : [];
    },

    close: async () => {},
  };
}

function isUntested({ testFiles }: Package): boolean {
  return testFiles.length === 0;
}
