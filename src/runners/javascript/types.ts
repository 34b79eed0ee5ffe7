import type { Command } from '../../system/process.ts';
import type { TestName } from '../result-types.ts';
import type { Session } from '../session-types.ts';
import type { Booted, Project, Workspace } from '../types.ts';

/** What is particular to one JavaScript runner. `javascriptRunner` adds detection, dependencies and the rest. */
export interface JavaScriptRunnerSpec {
  readonly name: string;
  /** Its npm package. Undefined for a runner that is part of the runtime. */
  readonly packageName: string | undefined;
  /** Test files of this runner import this module, which tells it apart where no manifest does. */
  readonly testModule: string | undefined;
  /**
   * The runner's arguments, where `argv` starts it; else undefined. Wrappers such as `npx` and `cross-env` are gone, and
   * a path to a package's program is its name: `['vitest', 'run']`, `['node', '--test', 'test/']`.
   */
  argumentsIn(argv: readonly string[]): string[] | undefined;
  /** Its traces name the packages that tests load. */
  readonly isTraced?: boolean;
  /** Commands of other packages that start it, such as `react-scripts test`. */
  readonly launchers?: readonly string[];
  /** Matches the own name of its config files. */
  readonly configFile: RegExp;
  /** The keys of package.json that configure it. */
  readonly manifestKeys: readonly string[];
  command(project: JavaScriptProject, units?: readonly string[], only?: TestName): Command;
  start(project: JavaScriptProject, workspace: Workspace): Promise<Session>;
  boot?(project: JavaScriptProject, workspace: Workspace): Booted | undefined;
}

export interface JavaScriptProject extends Project {
  readonly settings: {
    /** What the test script passes to the runner. Globs are not expanded. */
    readonly args: readonly string[];
    /** The one of `JavaScriptRunnerSpec.launchers` that the script calls in its place. */
    readonly launcher?: string;
    /** What it passes to Node before a package's program, such as `--experimental-vm-modules`. */
    readonly nodeArgs: readonly string[];
    /** The variables that it sets. */
    readonly env: Readonly<Record<string, string>>;
    /** The files that it loads variables from, through a wrapper such as `dotenv`, from `dir`. */
    readonly envFiles?: readonly string[];
    /** Shell lines that come before the runner: `pretest`, and the earlier parts of the script. */
    readonly before: readonly string[];
    /** The same for the root of its workspace, which runs them for all its packages. */
    readonly shared?: { readonly dir: string; readonly before: readonly string[] };
  };
}
