import fs from 'node:fs';
import path from 'node:path';
import type { Change } from '../../git/tree.ts';
import { requireNoLinkAbove } from '../../sandbox/files.ts';
import { runnerCrashed, WHOLE_TREE } from '../failures.ts';
import { launch as launchProgram, requireNotKilled, runnerKilled, timeLimit } from '../launch.ts';
import type { FileResult, UnitResult } from '../result-types.ts';
import type { Listing, RunRequest, Session } from '../session-types.ts';
import type { Project, Workspace } from '../types.ts';

/** A runner that is started afresh for each run, and runs the whole project as its own command would. */
export interface ColdTool {
  /** The remedy where its program is missing. */
  readonly install: string;
  /** The files that may hold tests. */
  list(launch: Launch): Promise<Partial<Pick<Listing, 'harness' | 'trace'>> & { files: readonly string[] }>;
  /** Throws where the runner crashed. */
  attempt(options: AttemptOptions): Promise<Attempt>;
  update?(changes: readonly Change[]): void;
}

/** Runs a program in the project's folder. Throws where it is missing, is killed, or passes the time limit. */
export type Launch = (command: readonly string[], env: Record<string, string | undefined>) => Promise<Ended>;

export interface Ended {
  readonly code: number;
  readonly output: string;
}

export interface AttemptOptions {
  readonly launch: Launch;
  /** The files that stopped earlier attempts, and are out of the checkout for this one. */
  readonly aside: readonly string[];
  /** An empty folder for reports. */
  readonly folder: string;
  readonly request: RunRequest;
}

export interface Attempt extends Partial<Pick<UnitResult, 'trace' | 'coverage'>> {
  readonly files: readonly FileResult[];
  /** `files` holds only those that stopped the run. The others are run again without them. */
  readonly stopped?: boolean;
  /** For each of `files`, the one that the runner loads, where a build makes one of the other. */
  readonly loaded?: readonly string[];
}

export function coldSession(project: Project, workspace: Workspace, tool: ColdTool): Session {
  return {
    async update(changes) {
      tool.update?.(changes);
      return true;
    },
    async list() {
      const launch = launcher(project, workspace, tool, workspace.timeouts.run);
      const { files, harness = [], trace = WHOLE_TREE } = await tool.list(launch);
      return { units: files.length > 0 ? [{ id: '.', files }] : [], harness, serial: false, trace };
    },
    async run(request) {
      if (request.units.length === 0) return [];
      const started = performance.now();
      const { files, trace = WHOLE_TREE, coverage } = await runSkippingBrokenFiles(project, workspace, tool, request);
      return [{ unit: '.', files, trace, ...(coverage && { coverage }), milliseconds: performance.now() - started }];
    },
    close: async () => {},
  };
}

/** Most runners run nothing once one file fails to load. Such a file is moved out of the way while the others run. */
async function runSkippingBrokenFiles(
  project: Project,
  workspace: Workspace,
  tool: ColdTool,
  request: RunRequest,
): Promise<Attempt> {
  const { root, temp } = workspace;
  const start = launcher(project, workspace, tool, request.timeoutSeconds);
  let last: Ended = { code: 0, output: '' };
  const launch: Launch = async (command, env) => (last = await start(command, env));
  const scratch = fs.mkdtempSync(path.join(temp, 'run-'));
  const aside: FileResult[] = [];
  const moved: string[] = [];
  try {
    for (;;) {
      const folder = fs.mkdtempSync(path.join(scratch, 'attempt-'));
      const skipped = aside.map(({ file }) => file);
      const attempt = await tool.attempt({ launch, folder, request, aside: skipped });
      if (!attempt.stopped) {
        return { ...attempt, files: [...aside, ...attempt.files], ...(aside.length > 0 && { trace: undefined }) };
      }
      // Only now: the exit code of a run that finished may be its count of failures.
      requireNotKilled(last, { project, workspace });
      const culprits = attempt.loaded ?? attempt.files.map(({ file }) => file);
      if (culprits.length === 0 || !culprits.every((file) => fs.existsSync(path.join(root, file)))) {
        throw runnerCrashed(project, attempt.files[0]?.failure?.message ?? '');
      }
      aside.push(...attempt.files);
      for (const file of culprits) {
        move(path.join(root, file), path.join(scratch, String(moved.length)));
        moved.push(file);
      }
    }
  } finally {
    for (const [at, file] of moved.entries()) move(path.join(scratch, String(at)), path.join(root, file));
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

function move(from: string, to: string): void {
  for (const file of [from, to]) requireNoLinkAbove(file);
  fs.renameSync(from, to);
}

/** The programs that it starts share one time limit. */
function launcher(project: Project, workspace: Workspace, { install }: ColdTool, seconds: number): Launch {
  const job = { project, workspace, install, limit: timeLimit(seconds) };
  return async (command, env) => {
    const { code, output } = await launchProgram(command, { ...job, env });
    if (code === undefined) throw runnerKilled(job, output);
    return { code, output };
  };
}
