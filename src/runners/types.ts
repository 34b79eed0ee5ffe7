import type { AppSettings } from '../config/app-schema.ts';
import type { ProjectSettings } from '../config/schema.ts';
import type { Change, Tree } from '../git/tree.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Span } from '../syntax/types.ts';
import type { Command } from '../system/process.ts';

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
  /** The policy's app, for a runner that tests it. */
  readonly app?: AppSettings | undefined;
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
  run(): Promise<void>;
}

/** A runner in a checkout, warm where it can be. Calls never overlap. */
export interface Session {
  /**
   * Another tree has been laid. Resolves false where the session cannot go on, as after a change to the runner's
   * config; the engine then starts a new one.
   */
  update(changes: readonly Change[]): Promise<boolean>;
  list(): Promise<Listing>;
  /** One result for each unit. Throws a `TddError` where the runner crashes, or a `RunTimeout`. */
  run(request: RunRequest): Promise<UnitResult[]>;
  /**
   * Builds the code that the project's own command builds and no test needs, such as a program or an example. It gives
   * a failed file for each part that does not compile.
   */
  buildUntested?(): Promise<FileResult[]>;
  /** The units that reach these files by the import graph. Only hooks use it, until there are traces. */
  related?(paths: readonly string[]): Promise<string[]>;
  /**
   * Tries many faults in one warm worker. It gives the name of a test that surely notices each, and null for any that
   * needs a run of its own.
   */
  screen?(request: ScreenRequest): Promise<(TestName | null)[]>;
  /** Also after a failure. It never throws. */
  close(): Promise<void>;
}

export interface Listing {
  /** A unit is the least that the runner runs: a test file, a package, or `'.'` for everything. */
  readonly units: readonly Unit[];
  /** Setup files and what the config imports. */
  readonly harness: readonly string[];
  /** The project runs one unit at a time, so two checkouts must not run it at once. */
  readonly serial: boolean;
  /**
   * The project's own command runs several units in one process, while an ordinary run keeps them apart. Only then is
   * a run ever asked to be `whole`.
   */
  readonly sharesProcess?: boolean;
  /** There is code for `Session.buildUntested` to build. */
  readonly hasUntested?: boolean;
  /** A run keeps to one core, so a long one is better shared among checkouts. */
  readonly oneCore?: boolean;
  /** What the listing depends on, besides the names of the files in the tree. */
  readonly trace: Trace;
}

export interface Unit {
  readonly id: string;
  /** The files that hold its tests, as far as is known before a run. */
  readonly files: readonly string[];
}

export interface RunRequest {
  readonly units: readonly string[];
  /** Source files whose coverage is wanted. */
  readonly cover: ReadonlySet<string>;
  /** The run may stop at the first failure, and leave out the results of later units. */
  readonly bail: boolean;
  /**
   * `units` are all that were listed. Run them as the project's own command does: in the same processes and the same
   * order. The results serve this tree alone, so they need no coverage, and `WHOLE_TREE` will do for a trace.
   */
  readonly whole?: boolean;
  readonly timeoutSeconds: number;
}

export interface ScreenRequest {
  /** It passes on the tree that is laid. */
  readonly unit: string;
  readonly file: string;
  /** Versions of the file, with one fault each. */
  readonly texts: readonly string[];
}

export interface UnitResult {
  readonly unit: string;
  readonly files: readonly FileResult[];
  readonly trace: Trace;
  /** For each file of `cover` that the unit loaded. Undefined where the runner cannot measure it. */
  readonly coverage?: Readonly<Record<string, Coverage>>;
  /** From a runner that compiles: the files of `cover` that compiled, in the form in which other units use them. */
  readonly compiled?: readonly string[];
  readonly milliseconds: number;
}

export interface FileResult {
  readonly file: string;
  /** In the order of the source. Tests that a failure of the file kept from running are left out. */
  readonly tests: readonly TestResult[];
  /** The file did not load, a hook around its tests failed, the run was cut short, or an error went unhandled. */
  readonly failure?: Failure;
}

/** The titles of the enclosing suites, then the test's own. */
export type TestName = readonly string[];

export interface TestResult {
  readonly name: TestName;
  /** As the runner counts it: an expected failure that fails has passed. */
  readonly status: 'passed' | 'failed' | 'skipped';
  readonly failure?: Failure;
  /** Skipped, and in none of the runner's own counts: only the source shows it, since the build leaves it out. */
  readonly leftOut?: boolean;
  /** Why it was skipped, where the runner says. */
  readonly skipReason?: string;
  /** It passed only on one of the runner's own retries. */
  readonly retried?: boolean;
}

export interface Failure {
  /**
   * `missing`: a module, export, function or other symbol does not exist, at compile time or at run time.
   * `syntax`: a file does not parse. `exception`: anything else that was thrown, other compile errors included.
   */
  readonly kind: 'assertion' | 'exception' | 'missing' | 'syntax' | 'timeout';
  /** The runner's own words, without colour, stack frames or scratch paths. */
  readonly message: string;
  /** Of a file: its tests ran to their end, and the error came from work that one of them left running. */
  readonly unhandled?: boolean;
  /** The runner's diff or code frame, if the message lacks it. */
  readonly detail?: string;
  /** Where it was thrown, or the file that does not parse: the nearest place in the tree. */
  readonly file?: string;
  readonly line?: number;
}

/** What a result depends on. It holds for any tree in which these paths are the same. */
export interface Trace {
  /** Modules that were run. With coverage, a change inside a function that was never entered does not count. */
  readonly loads: readonly string[];
  /** Files that were read, compiled or looked for, found or not. The runner's config and snapshots belong here. */
  readonly reads: readonly string[];
  /**
   * Folders that were listed: a file added or deleted at any depth counts. The root is `'.'`. And modules whose members
   * a library may have listed: a function added or deleted counts.
   */
  readonly lists: readonly string[];
  /** The installed packages that were loaded or looked for, by name. With `*` among them, or no list, any may have been. */
  readonly packages?: readonly string[];
  /**
   * What else it may have read unseen. `data`: any file but code and prose, through a plugin. `tree`: any file, as when
   * it did not load or the runner cannot be traced. `subprocess`: the same, and coverage misses what the child ran.
   */
  readonly beyond: 'nothing' | 'data' | 'tree' | 'subprocess';
  /** Files and folders that the file system shows no program to have read. `beyond` leaves out edits to them. */
  readonly unread?: readonly string[];
}

/** Sorted spans of a file's text, as `Tree.text` gives it. Text in neither list is unknown. */
export interface Coverage {
  readonly ran: readonly Span[];
  readonly unrun: readonly Span[];
}
