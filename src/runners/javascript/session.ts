import { TddError } from '../../system/errors.ts';
import { emptyFolder } from '../../system/scratch.ts';
import type { FileResult, Trace, UnitResult } from '../result-types.ts';
import type { Session } from '../session-types.ts';
import type { Workspace } from '../types.ts';
import { wasRefusedWrite } from './dependencies/provide.ts';
import { layoutOf, makeWritable, requireOwnInstall, standIns } from './dependencies/provided.ts';
import { loadsAlike } from './dependencies/source.ts';
import type { JavaScriptProject } from './types.ts';

/** What some work shows of the packages that it ran on. */
interface Evidence {
  /** Undefined where the runner crashed. */
  readonly traces: readonly Trace[] | undefined;
  readonly errors: string;
}

/**
 * Starts a runner, and repeats any work for which the checkout's packages turn out to be the wrong ones: a test wrote
 * into one, or loaded one that only stood in for the tree's own. `restart` provides them anew, and starts the runner.
 */
export async function openSession(
  project: JavaScriptProject,
  workspace: Workspace,
  start: () => Promise<Session>,
  restart: () => Promise<Session>,
): Promise<Session> {
  let session: Session | undefined;
  let layout = layoutOf(workspace);

  const needsOtherPackages = async ({ traces, errors }: Evidence): Promise<boolean> => {
    if (wasRefusedWrite(errors) && makeWritable(workspace)) return true;
    for (const other of standIns(workspace)) {
      const alike = await Promise.all((traces ?? []).map((trace) => loadsAlike(trace, project, other, workspace.tree)));
      if (!traces || alike.includes(false)) return requireOwnInstall(workspace);
    }
    return false;
  };

  const checked = async <T>(work: (ready: Session) => Promise<T>, evidenceOf: (done: T) => Evidence): Promise<T> => {
    try {
      const done = await work((session ??= await start()));
      if (!(await needsOtherPackages(evidenceOf(done)))) return done;
    } catch (error) {
      const isMendable =
        error instanceof TddError && (await needsOtherPackages({ traces: undefined, errors: error.output ?? '' }));
      if (!isMendable) throw error;
    }
    await session?.close();
    // The first attempt must leave nothing there for the second to find.
    if (workspace.env.TMPDIR) emptyFolder(workspace.env.TMPDIR);
    session = await restart();
    layout = layoutOf(workspace);
    return checked(work, evidenceOf);
  };

  const first = await checked(
    async (ready) => ready,
    () => ({ traces: [], errors: '' }),
  );
  return {
    update: async (changes) => layout === layoutOf(workspace) && ((await session?.update(changes)) ?? false),
    list: () =>
      checked(
        (ready) => ready.list(),
        ({ trace }) => ({ traces: [trace], errors: '' }),
      ),
    async run(request) {
      const results = await checked((ready) => ready.run(request), evidenceOfRun);
      return results.map((result) => ({
        ...result,
        files: result.files.map((file) => withLastingNames(file, workspace)),
      }));
    },
    close: async () => session?.close(),
    ...(first.related && { related: async (paths) => (await session?.related?.(paths)) ?? [] }),
    ...(first.screen && { screen: async (request) => (await session?.screen?.(request)) ?? [] }),
  };
}

function evidenceOfRun(results: readonly UnitResult[]): Evidence {
  const files = results.flatMap((result) => result.files);
  const failures = files.flatMap((file) => [file, ...file.tests].flatMap(({ failure }) => failure ?? []));
  return { traces: results.map(({ trace }) => trace), errors: JSON.stringify(failures) };
}

/** A title such as `describe(__filename)` names the checkout, which differs from one run to the next. */
function withLastingNames(result: FileResult, { root }: Workspace): FileResult {
  const lasting = (title: string): string => title.replaceAll(`${root}/`, '');
  return { ...result, tests: result.tests.map((test) => ({ ...test, name: test.name.map(lasting) })) };
}
