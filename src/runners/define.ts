import type { ProjectSettings } from '../config/schema.ts';
import type { Change, Tree } from '../git/tree.ts';
import { isProse } from '../model/paths.ts';
import type { Command } from '../system/process.ts';
import type { TestName, Trace } from './result-types.ts';
import type { Session } from './session-types.ts';
import type { Booted, Host, Placed, Project, Runner, Workspace } from './types.ts';

/** The members of `Runner` that deal in projects, with this runner's own kind of project. */
interface OwnProjects<P extends Project> {
  detect(tree: Tree, hasApp?: boolean): P[] | Promise<P[]>;
  configure(settings: ProjectSettings, tree: Tree): P | undefined | Promise<P | undefined>;
  fingerprint(project: P, host: Host): Promise<string>;
  command(project: P, units?: readonly string[], only?: TestName): Command;
  start(project: P, workspace: Workspace): Promise<Session>;
  /** Without it, no file is harness. */
  isHarness?(path: string): boolean;
  /** Without it, every change but one to prose runs the tests again. */
  reaches?(change: Change, trace: Trace, project: P): boolean;
  harmless?(
    changes: readonly Change[],
    trace: Trace,
    project: P,
    earlier: Tree,
    later: Tree,
  ): Promise<readonly Change[]>;
  /** Without it, the runner's own command fetches what it needs. */
  provide?(project: P, workspace: Workspace): Promise<void>;
  prepareForCommands?(project: P, workspace: Workspace): Promise<void>;
  place?(project: P, command: Command, workspace: Workspace): Promise<Placed>;
  boot?(project: P, workspace: Workspace): Booted | undefined;
}

export type RunnerSpec<P extends Project> = OwnProjects<P> & Omit<Runner, keyof OwnProjects<P>>;

/** Makes a runner. The engine hands a runner only its own projects, so a spec may take them as its own type. */
export function defineRunner<P extends Project>(spec: RunnerSpec<P>): Runner {
  return {
    isHarness: () => false,
    reaches: ({ path }) => !isProse(path),
    provide: async () => {},
    ...spec,
    detect: async (tree, hasApp) => spec.detect(tree, hasApp),
    configure: async (settings, tree) => spec.configure(settings, tree),
  };
}
