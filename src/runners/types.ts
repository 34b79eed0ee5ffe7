import type { AppSettings } from '../config/app-schema.ts';
import type { ProjectSettings } from '../config/schema.ts';
import type { Change, Tree } from '../git/tree.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Command } from '../system/process.ts';
import type { TestName, Trace } from './result-types.ts';
import type { Session } from './session-types.ts';

// Every path here is relative to the root of the repository, with forward slashes, unless it says otherwise.

/** A test runner. `runners/<name>/runner.ts` exports one as `runner`. */
export interface Runner {
  readonly name: string;
  /** The projects that use this runner. It is asked about every tree, so it reads little: see `Tree.find`. */
  detect(tree: Tree, hasApp?: boolean): Promise<Project[]>;
  /** The project that the policy describes. Undefined where the settings do not name or imply this runner. */
  configure(settings: ProjectSettings, tree: Tree): Promise<Project | undefined>;
  /** Whether a file configures how tests are found or run. Manifests are not: see `manifest`. */
  isHarness(path: string): boolean;
  /** For files that declare dependencies, and may hold some harness too. */
  readonly manifest?: Manifest;
  /**
   * Whether a change can alter a result although its trace does not name the path: a config, a lockfile, a new file
   * that an import would now resolve to. It is called often.
   */
  reaches(change: Change, trace: Trace, project: Project): boolean;
  /** The same, where only the file's later text can tell. */
  reachesByText?(file: string, trace: Trace, later: Tree): Promise<boolean>;
  /**
   * Those of the changes to manifests and lockfiles that cannot alter a result with this trace, such as a new version
   * number, or a bump of a package that it never loaded. They count for nothing, even where the trace names them.
   */
  harmless?(
    changes: readonly Change[],
    trace: Trace,
    project: Project,
    earlier: Tree,
    later: Tree,
  ): Promise<readonly Change[]>;
  /** Its coverage counts offsets in the files on disk, whose line ends a checkout may have converted. */
  readonly measuresOnDisk?: boolean;
  /** What results depend on outside the tree: the toolchain and the installed dependencies. It is quick. */
  fingerprint(project: Project, host: Host): Promise<string>;
  /** The runner's own command line for these units, or for all, run in `project.dir`. `only` names one test. */
  command(project: Project, units?: readonly string[], only?: TestName): Command;
  /** That command as it must run in a checkout, where the user's own shell would not find the tree's code. */
  place?(project: Project, command: Command, workspace: Workspace): Promise<Placed>;
  /**
   * Makes a checkout ready to run: dependencies, links, builds. The engine calls it before `start` and after each
   * change of tree, so it returns at once where nothing is to do.
   */
  provide(project: Project, workspace: Workspace): Promise<void>;
  /** `provide` may have given the checkout only what traced tests need. This is called before any other command runs. */
  prepareForCommands?(project: Project, workspace: Workspace): Promise<void>;
  /** Throws a `TddError` where the runner is missing or its config is invalid. */
  start(project: Project, workspace: Workspace): Promise<Session>;
  /** Starts what needs no file of the project, while a checkout is filled for the first time. */
  boot?(project: Project, workspace: Workspace): Booted | undefined;
}

/** One of these is called, and it stands for `Runner.start`. */
export interface Booted {
  start(): Promise<Session>;
  abandon(): Promise<void>;
}

export interface Placed {
  readonly command: Command;
  readonly env: Record<string, string>;
}

export interface Manifest {
  /** Matches the file's own name. Lockfiles match too. */
  readonly name: RegExp;
  /** It lists source files too, so it goes with its tree's source, and is taken apart even in a test folder. */
  readonly namesSource?: boolean;
  /** `later`, with its test script and runner settings as in `earlier`. The very same text where those agree. */
  restoreHarness(path: string, earlier: string, later: string): string;
}

/** One runner in one folder. It is plain data: projects that are equal as JSON share sessions and results. */
export interface Project {
  readonly runner: string;
  /** `'.'` for the root. */
  readonly dir: string;
  /** The runner's own: arguments from the test script, and so on. */
  readonly settings: unknown;
}

/** The machine, and the user's own checkout. Nothing in that may be written. */
export interface Host {
  /** The absolute path of the user's working tree. */
  readonly userRoot: string;
  /** The tree that the branch starts from. Only registries that it names, or the user does, get credentials. */
  readonly base: Tree;
  /** The tree that the branch ends in. */
  readonly head: Tree;
  /**
   * An absolute folder of installs that lasts between audits. All branches share it, so only an install may write to
   * it, in a folder that is named by all of that install's inputs: see `fillOnce` and `Sandbox.forInstall`.
   */
  readonly store: string;
  /** An absolute folder that lasts between audits of one branch, for whatever builds and tests write to go faster. */
  readonly buildCache: string;
  /** Confines what a branch can make us run. Pass it to `start` or `run`. */
  readonly sandbox: Sandbox;
  /** The environment for tests: `CI=true`, a throwaway `HOME` and temp folder, no secrets. */
  readonly env: Record<string, string>;
  readonly timeouts: { readonly run: number; readonly install: number };
  /** The policy has a `prepare` command. */
  readonly hasPrepare: boolean;
  /** The policy's app, for a runner that tests it. */
  readonly app?: AppSettings | undefined;
  /** The version in the latest tag that the head contains: `2.3.0` for `v2.3.0`. */
  taggedVersion(): Promise<string | undefined>;
  /** Tells the user of slow work, such as an install. */
  note(message: string): void;
}

/** A scratch checkout. The engine lays one tree after another in it, with current modification times. */
export interface Workspace extends Host {
  /** The absolute path of the checkout. */
  readonly root: string;
  /** An absolute folder outside the checkout, for reports and the like. It goes with the checkout. */
  readonly temp: string;
  /** The tree that is laid now. */
  readonly tree: Tree;
  /** Spares a path that is not in the tree, such as `node_modules`, when the engine clears what tests left behind. */
  keep(path: string): void;
  /** Runs a step of a build, unless the checkout still holds what the same steps made from the same files. */
  build(step: BuildStep): Promise<void>;
}

export interface BuildStep {
  /** Says what it does, and all that it depends on besides the files that it reads. */
  readonly name: string;
  /** It only clears the way for the other steps. */
  readonly onlyTidies?: boolean;
  /** The project's own test command does not run it. So its failure counts only where a test then fails too. */
  readonly mayFail?: boolean;
  /**
   * Whether a change to `file` may alter what it writes at `output`. Tests that use no such output then need no new
   * build. A step without this may write where no trace looks, so it runs after any change to what it read.
   */
  readonly mayChange?: ((file: string, output: string) => boolean) | undefined;
  run(): Promise<void>;
}
