import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Tree } from '../git/tree.ts';
import type { UnitOutcome } from '../replay/outcomes.ts';
import type { Replay } from '../replay/replay.ts';
import type { Workspace } from '../runners/types.ts';
import { readInside } from '../sandbox/files.ts';
import type { Adapter, Edit, HostFile, Instrumented, Probe, Root } from './adapter.ts';
import type { SourceFile } from './source.ts';
import type { Job, Recorded, Reply } from './values.ts';

/** The calls stop themselves long before this. It ends a run that they could not stop. */
const SPARE_SECONDS = 40;
const LARGEST_FILE = 64 * 1024 * 1024;

/** One for each call. A call that the run did not get to has none. */
export type Replies = (Reply | undefined)[];

/** One version of the source, with the files of it that take part. */
export interface Version {
  readonly tree: Tree;
  readonly sources: readonly SourceFile[];
  /** See `Probe.loaded`. */
  readonly loaded: readonly string[];
  /** The runs of the tests that use it, where those are known. */
  readonly runs?: readonly UnitOutcome[] | undefined;
  readonly moved: Job['moved'];
  rootsOf(source: SourceFile): (Root & { isWanted: boolean })[];
}

/** The runs of a comparison, in the project's own runner. */
export class Runs {
  /** A run was cut short or left nothing, as a busy machine may cause. */
  wasDisturbed = false;
  private readonly replay: Replay;
  private readonly adapter: Adapter;

  constructor(replay: Replay, adapter: Adapter) {
    this.replay = replay;
    this.adapter = adapter;
  }

  /** The version, with its own runs of these units. Only a commit is sure to have had them. */
  async withOwnRuns(version: Version, units: readonly UnitOutcome[]): Promise<Version> {
    if (version.tree.recipe.edits.length > 0) return version;
    const files = units.flatMap((unit) => unit.files.map(({ file }) => file));
    const own = (await this.replay.outcomes(version.tree, { files })).units;
    return own.length === units.length ? { ...version, runs: own } : version;
  }

  /** The calls that the tests of these units make, each with the `watched` regions that it enters. */
  record(
    version: Version,
    units: readonly [UnitOutcome, ...UnitOutcome[]],
    watched: ReadonlySet<number>,
  ): Promise<Recorded[]> {
    const files = instrumented(version, (mark) => watched.has(mark));
    return this.run<Recorded>(version, units, (probe) => this.adapter.record({ ...probe, files }));
  }

  /** What a version answers to each call. `unit` lends its place in the runner, and `host` is its test file. */
  async answer(version: Version, asked: Omit<Job, 'moved'>, unit: UnitOutcome, host: HostFile): Promise<Replies> {
    const job = { ...asked, moved: version.moved };
    const files = instrumented(version, () => true);
    const ask = (): Promise<Reply[]> =>
      this.run<Reply>(version, [unit], (probe) => this.adapter.answer({ ...probe, files }, job, host));
    let replies = await ask();
    if (replies.length === 0 || replies.some(isStoppedByClock)) {
      const both = [...replies, ...(await ask())];
      // Of two replies to one call, the later in this list is kept.
      replies = [...both.filter(isStoppedByClock), ...both.filter((reply) => !isStoppedByClock(reply))];
    }
    const byIndex = new Map(replies.map((reply) => [reply.index, reply]));
    if (byIndex.size === 0 || [...byIndex.values()].some(isStoppedByClock)) this.wasDisturbed = true;
    return job.calls.map((_, index) => byIndex.get(index));
  }

  private async run<T>(
    version: Version,
    units: readonly [UnitOutcome, ...UnitOutcome[]],
    editsFor: (probe: Omit<Probe, 'files'>) => Promise<Edit[]>,
  ): Promise<T[]> {
    const { tree, loaded } = version;
    const later = units[0].project;
    const projects = await this.replay.projects(tree);
    const project = projects.find(({ runner, dir }) => runner === later.runner && dir === later.dir) ?? later;
    // A warm runner may still hold the runtime of an earlier run, so each run has a name of its own.
    const session = `tdd_${randomBytes(6).toString('hex')}`;
    const edits = await editsFor({ tree, project, session, loaded });
    const usualSeconds = units.reduce((sum, { milliseconds }) => sum + milliseconds / 1000, 0);
    const request = {
      units: units.map(({ unit }) => unit),
      timeoutSeconds: Math.ceil(SPARE_SECONDS + 3 * usualSeconds),
      like: version.runs,
    };
    return this.replay.collect(tree.with(edits), project, request, (workspace) => readLines<T>(workspace, session));
  }
}

function isStoppedByClock({ answer }: Reply): boolean {
  return answer.kind === 'none' && answer.isByClock === true;
}

/** The number of the first region of each file. Regions are numbered through all the files of a version. */
export function firstMarks(sources: readonly SourceFile[]): number[] {
  let next = 0;
  return sources.map(({ regions }) => (next += regions.length) - regions.length);
}

function instrumented(version: Version, isMarked: (mark: number) => boolean): Instrumented[] {
  const firsts = firstMarks(version.sources);
  return version.sources.map((source, at) => ({
    ...source,
    roots: version.rootsOf(source),
    marks: source.regions.flatMap((region, index) => {
      const mark = (firsts[at] ?? 0) + index;
      return isMarked(mark) ? region.mark(mark) : [];
    }),
  }));
}

/** The lines of JSON that a run wrote under `$TMPDIR/<session>/`, without the paths of its checkout. */
function readLines<T>({ root, env }: Workspace, session: string): T[] {
  const temp = env['TMPDIR'] ?? '/tmp';
  const folder = path.join(temp, session);
  if (!fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const files = fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => path.join(folder, name))
    .filter((file) => fs.statSync(file).size <= LARGEST_FILE);
  return files.flatMap((file) => {
    const text = (readInside(file) ?? '').replaceAll(temp, '/tmp').replaceAll(path.dirname(root), '/scratch');
    // What follows the last line break was cut off by a crash.
    const lines = text.split('\n').slice(0, -1);
    return lines.map((line) => JSON.parse(line) as T);
  });
}
