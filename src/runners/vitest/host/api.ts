// The parts of Vitest's Node API that the host uses, in versions 1 to 5. Optional members are not in every version.

export interface NodeApi {
  parseCLI(argv: string[]): { filter: string[]; options: Record<string, unknown> };
  createVitest(mode: 'test', options: object, viteOverrides: object): Promise<Vitest>;
}

export interface Vitest {
  /** Workers forget these files before the next run. */
  readonly watcher?: { readonly invalidates: Set<string> };
  readonly config: Config;
  readonly projects: readonly Project[];
  readonly state: {
    readonly filesMap: Map<string, FileTask[]>;
    readonly idMap: Map<string, Task>;
    getUnhandledErrors(): { VITEST_TEST_PATH?: string }[];
    updateUserLog(): void;
  };
  pool: { close?(): Promise<void> } | undefined;
  getRootProject?(): Project;
  getCoreWorkspaceProject?(): Project;
  globTestSpecifications?(filters: string[]): Promise<RawSpec[]>;
  globTestFiles?(filters: string[]): Promise<RawSpec[]>;
  initializeGlobalSetup(specs: RawSpec[]): Promise<void>;
  runFiles(specs: RawSpec[], all: boolean): Promise<unknown>;
  close(): Promise<void>;
}

export type RawSpec = { readonly project: Project; readonly moduleId: string } | readonly [Project, string];

export interface Project {
  readonly config: Config;
  readonly vite?: Server;
  readonly server?: Server;
  testFilesList: unknown;
  typecheckFilesList: unknown;
  typechecker?: unknown;
}

export interface Config {
  readonly deps?: { readonly optimizer?: Record<string, { readonly enabled?: boolean } | undefined> };
  readonly name?: string;
  readonly root: string;
  readonly pool: string;
  readonly setupFiles: readonly string[];
  readonly globalSetup: readonly string[];
  readonly snapshotSerializers?: readonly string[];
  readonly includeSource?: readonly string[];
  readonly isolate?: boolean;
  readonly fileParallelism?: boolean;
  readonly dangerouslyIgnoreUnhandledErrors?: boolean;
  readonly browser?: { readonly enabled?: boolean };
  readonly typecheck?: { enabled?: boolean; ignoreSourceErrors?: boolean };
  readonly snapshotOptions: { updateSnapshot: string };
  readonly coverage: { enabled: boolean };
  maxWorkers?: number;
  /** From Vitest 5, which fills in a default for `maxWorkers`. */
  readonly providedOptions?: { readonly maxWorkers?: boolean };
  allowOnly: boolean;
  bail?: number;
  /** From Vitest 4. */
  execArgv?: string[];
  /** Before Vitest 4. */
  poolOptions?: Record<string, PoolOptions | undefined>;
}

export interface PoolOptions {
  readonly isolate?: boolean;
  readonly singleFork?: boolean;
  readonly singleThread?: boolean;
  readonly maxForks?: number;
  readonly maxThreads?: number;
  readonly execArgv?: readonly string[];
}

export interface Server {
  readonly config: {
    readonly root: string;
    readonly configFile?: string;
    readonly configFileDependencies: readonly string[];
    readonly plugins: readonly { readonly name?: string }[];
  };
  /** From Vite 6. */
  readonly environments?: Record<string, { readonly moduleGraph: ModuleGraph }>;
  readonly moduleGraph: ModuleGraph;
  readonly pluginContainer: {
    resolveId(id: string, importer: string, options: { ssr: boolean }): Promise<{ id: string } | null>;
  };
}

export interface ModuleGraph {
  readonly idToModuleMap: Map<string, ModuleNode>;
  readonly urlToModuleMap: Map<string, ModuleNode>;
  readonly fileToModulesMap: Map<string, Set<ModuleNode>>;
  readonly _unresolvedUrlToModuleMap?: Map<string, unknown>;
  invalidateModule(node: ModuleNode): void;
}

export interface ModuleNode {
  readonly id: string | null;
  readonly file: string | null;
  readonly importers: ReadonlySet<ModuleNode>;
  readonly importedModules: ReadonlySet<ModuleNode>;
}

export interface Task {
  readonly type: string;
  readonly name: string;
  readonly mode: string;
  readonly tasks?: readonly Task[];
  readonly result?: {
    readonly state: string;
    readonly errors?: readonly unknown[];
    readonly duration?: number;
    readonly retryCount?: number;
  };
}

export interface FileTask extends Task {
  readonly filepath: string;
  readonly projectName?: string;
  readonly collectDuration?: number;
  readonly setupDuration?: number;
}
